package workflow_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

// TestAllAgreeOnWhatIsReady walks as the model test does, with locks and dates too. After
// each step the ready list, the next task, a claim, the board and why must tell one story.
func TestAllAgreeOnWhatIsReady(t *testing.T) {
	defaultFlag(t, "rapid.seed", "1")
	defaultFlag(t, "rapid.checks", "6")
	defaultFlag(t, "rapid.steps", "80")
	defaultFlag(t, "rapid.nofailfile", "true")
	root := t.TempDir()
	reached := map[record.ObstacleKind]int{}
	rapid.Check(t, func(t *rapid.T) {
		r := newModelRun(t, root)
		actions := r.actions()
		actions[""] = func(*rapid.T) { r.checkWithLocksAndDates(reached) }
		t.Repeat(actions)
		r.checkCatalogs()
	})
	for _, kind := range []record.ObstacleKind{record.WhyLock, record.WhyDeferred, record.WhyDependency, record.WhyPlan, record.WhyUnclaimed} {
		if reached[kind] == 0 {
			t.Errorf("no task was ever held back by %q", kind)
		}
	}
}

// checkWithLocksAndDates gives them out in a preview, since the model knows of neither.
func (r *modelRun) checkWithLocksAndDates(reached map[record.ObstacleKind]int) {
	locks := rapid.SliceOfN(rapid.SampledFrom([][]string{{}, {"db"}, {"db", "port"}, {"port"}}), 5, 5).Draw(r.t, "locks")
	delays := rapid.SliceOfN(rapid.SampledFrom([]time.Duration{-time.Hour, -time.Hour, 0, time.Hour}), 7, 7).Draw(r.t, "delays")
	r.must(r.tracker.Preview("planner", func(tx *workflow.Tx) error {
		rows := slices.Collect(tx.Tasks(record.TaskFilter{}))
		for i, row := range rows {
			edit := record.TaskEdit{Locks: &locks[i%len(locks)], DeferUntil: new(r.now.Add(delays[i%len(delays)]))}
			if _, err := tx.UpdateTask(row.ID, edit); err != nil {
				return err
			}
		}
		r.checkReadiness(tx, rows, reached)
		return nil
	}))
}

func (r *modelRun) checkReadiness(tx *workflow.Tx, rows []record.TaskRow, reached map[record.ObstacleKind]int) {
	var ready, onBoard []record.TaskID
	for row := range schedule.Ready(tx.View, record.TaskFilter{}) { // from the index's queue
		ready = append(ready, row.ID)
	}

	board, err := insight.BoardOf(tx.View, record.TaskFilter{}, 0)
	r.must(err)
	for _, column := range board.Columns {
		for _, card := range column.Tasks {
			if column.Name == insight.ReadyLane {
				onBoard = append(onBoard, card.ID)
			}
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(ready)), slices.Sorted(slices.Values(onBoard))) {
		r.t.Fatalf("ready are %v, and on the board %v", ready, onBoard)
	}

	next, err := schedule.NextFor(tx.View, record.TaskFilter{}, "newcomer")
	if (err == nil) != (len(ready) > 0) || err == nil && next != ready[0] {
		r.t.Fatalf("ready are %v, and next is %d, %v", ready, next, err)
	}

	var waiting []record.TaskID
	for _, row := range rows {
		why, err := insight.Explain(tx.View, row.ID) // from the record
		r.must(err)
		if why.Ready != slices.Contains(ready, row.ID) {
			r.t.Fatalf("ready are %v, and why says %t of task %d", ready, why.Ready, row.ID)
		}
		if row.Status != record.Todo {
			continue
		}
		first := why.Obstacles[0].Kind
		if why.Ready != (first == record.WhyUnclaimed) {
			r.t.Fatalf("why says ready is %t of task %d, and its first obstacle is %q", why.Ready, row.ID, first)
		}
		reached[first]++
		if !why.Ready && first != record.WhyLock && first != record.WhyDeferred { // a claim by id overrides those two
			waiting = append(waiting, row.ID)
		}
	}

	for _, id := range waiting {
		if _, err := tx.Claim(id, "newcomer"); err == nil {
			r.t.Fatalf("task %d waits, and was claimed", id)
		}
	}
	if len(ready) > 0 {
		_, err := tx.Claim(rapid.SampledFrom(ready).Draw(r.t, "claimed"), "newcomer")
		r.must(err)
	}
}
