package query_test

import (
	"iter"
	"os/exec"
	"slices"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// A tester is a test of package testing or of package rapid.
type tester interface {
	Helper()
	Fatal(...any)
	Cleanup(func())
}

// A store has a clock, the person Ann, and the plan "main" with phases 1 and 2 and a task in each.
type store struct {
	t       tester
	tracker *workflow.Tracker
	now     time.Time
}

func me() string { return "ann@example.com" }

func newStore(t tester, dir string) *store {
	s := &store{t: t, now: time.Date(2030, 3, 13, 12, 0, 0, 0, time.Local)}
	s.must(exec.Command("git", "init", "--quiet", dir).Run())
	repo, err := gitstore.Discover(dir)
	s.must(err)
	s.tracker = workflow.Open(repo, workflow.Options{Now: func() time.Time { return s.now }})
	t.Cleanup(func() { _ = s.tracker.Close() })
	_, _, err = s.tracker.Init("lead", "demo", "")
	s.must(err)
	s.importPlan("Main", 1)
	s.update(func(tx *workflow.Tx) error {
		return tx.State(state.Key{}).Put(&record.Agent{ID: "Ann", Role: record.Person, Email: me()})
	})
	return s
}

// importPlan adds an approved plan with two phases.
func (s *store) importPlan(title string, perPhase int) {
	tasks := slices.Repeat([]transfer.TaskSpec{{Title: "Plain"}}, perPhase)
	s.update(func(tx *workflow.Tx) error {
		phases := []transfer.PhaseSpec{{Title: "One", Tasks: slices.Clone(tasks)}, {Title: "Two", Tasks: slices.Clone(tasks)}}
		imported, err := transfer.ImportPlan(tx, &transfer.PlanSpec{Title: title, Phases: phases}, false)
		if err != nil {
			return err
		}
		_, err = tx.SubmitPlan(imported.Plan.ID)
		return err
	})
}

func (s *store) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *store) update(fn func(*workflow.Tx) error) {
	s.t.Helper()
	s.must(s.tracker.Update("lead", fn))
}

func (s *store) view(fn func(*workflow.View)) {
	s.must(s.tracker.View(func(v *workflow.View) error {
		fn(v)
		return nil
	}))
}

func idsOf(rows iter.Seq[record.TaskRow]) (ids []record.TaskID) {
	for row := range rows {
		ids = append(ids, row.ID)
	}
	return ids
}
