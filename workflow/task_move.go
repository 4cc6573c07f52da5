package workflow

import (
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
