package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// MoveTask puts a task at the end of another phase.
func (tx *Tx) MoveTask(id record.TaskID, to record.PhaseID) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil || t.PhaseID == to {
		return t, err
	}
	phase, err := tx.PhaseRow(to)
	if err != nil {
		return nil, err
	}
	if err := judge.CheckPlanChange(tx.View, t, phase.PlanID); err != nil {
		return nil, err
	}
	if err := checkPhaseChange(tx.View, t, to); err != nil {
		return nil, err
	}
	if phase.PlanID != t.PlanID {
		if err := rollup.Leave(tx.raw, t.Row()); err != nil {
			return nil, err
		}
	}
	from := t.PhaseID
	t.PlanID = phase.PlanID
	t.PhaseID = to
	t.Seq = tx.NextSeq(to)
	if t.Follows == to {
		t.Follows = 0
	}
	tx.raw.DescribeTask("move", t)
	if err := tx.raw.SaveTask(t, event.Updated, event.Edited("phase_id")); err != nil {
		return nil, err
	}
	return t, tx.afterBatch(func() error { return tx.settleMove(t, from) })
}

// settleMove brings the phase that a task has left, and its new one, up to date.
func (tx *Tx) settleMove(t *record.Task, from record.PhaseID) error {
	if err := rollup.SettleIn(tx.raw, t); err != nil {
		return err
	}
	if t.ClaimedBy != "" {
		if err := rollup.StartPhase(tx.raw, t.PhaseID); err != nil {
			return err
		}
	}
	if err := rollup.Phase(tx.raw, from, 0); err != nil {
		return err
	}
	return rollup.Phase(tx.raw, t.PhaseID, 0)
}

// checkPhaseChange keeps work that has begun under the review of its phase.
func checkPhaseChange(v *View, t *record.Task, to record.PhaseID) error {
	if t.ClaimedBy == "" && t.Work == nil || t.Status == record.Abandoned {
		return nil
	}
	phases, err := lists.MapErr([]record.PhaseID{t.PhaseID, to}, v.Phase)
	if err != nil {
		return err
	}
	if source, target := phases[0], phases[1]; source.NeedsReview() && source.Status != record.PhaseDone &&
		!target.NeedsReview() {
		return record.Invalid.Errorf(
			"work on task %d has begun under the review of phase %d, and phase %d has no review",
			t.ID, source.ID, to).
			WithRemedy(remedy.SetPhaseAcceptance(to))
	}
	return judge.CheckNotCapped(v, t.PhaseID)
}

// A Place is just before a task of a phase, or just after it.
type Place struct {
	Task  record.TaskID
	After bool
}

// Reorder puts tasks at a place in their phase, in the order that they have. The tasks of the phase trade the
// seqs that they have, so only those between the old place and the new one change.
func (tx *Tx) Reorder(ids []record.TaskID, place Place) error {
	anchor, err := tx.TaskRow(place.Task)
	if err != nil {
		return err
	}
	ids = lists.SortedSet(ids)
	if slices.Contains(ids, anchor.ID) {
		return record.Invalid.Errorf("task %d cannot be put beside itself", anchor.ID)
	}
	rows := slices.Collect(tx.TasksIn(anchor.PhaseID))
	var moving, staying []record.TaskRow
	for _, row := range rows {
		if _, moves := slices.BinarySearch(ids, row.ID); moves {
			moving = append(moving, row)
		} else {
			staying = append(staying, row)
		}
	}
	if len(moving) < len(ids) {
		return record.Invalid.Errorf("task %d is in phase %d, and only the tasks of that phase can be put beside it",
			anchor.ID, anchor.PhaseID)
	}
	at := slices.IndexFunc(staying, func(row record.TaskRow) bool { return row.ID == anchor.ID })
	if place.After {
		at++
	}
	tx.raw.Describe("reorder tasks: %s", record.List(ids))
	seq := -1
	for i, row := range slices.Insert(staying, at, moving...) {
		seq = max(rows[i].Seq, seq+1) // two tasks may have had the same
		if seq == row.Seq {
			continue
		}
		if err := tx.raw.EditTask(row.ID, func(t *record.Task) { t.Seq = seq }); err != nil {
			return err
		}
	}
	return nil
}
