package rollup

import (
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// Phase finishes a phase whose tasks are finished, and then perhaps its plan.
// It only ever promotes. If open blockers hold it, the log says so on the task
// that was the cause.
func Phase(tx *state.Writer, id record.PhaseID, cause record.TaskID) error {
	p, err := tx.Phase(id)
	if err != nil {
		return err
	}
	if !Worked(tx.View, p) || tx.PhaseCounts(id).Done == 0 || p.Capped() {
		return nil
	}
	to := record.PhaseDone
	if p.NeedsReview() {
		to = record.PhaseInReview
	}
	if p.Status != record.PhaseDone && p.Status != to {
		if heldByBlockers(tx, p.PlanID, id, cause) {
			return nil
		}
		if err := tx.MovePhase(p, to); err != nil {
			return err
		}
	}
	return Plan(tx, p.PlanID, cause)
}

// Worked reports whether no task holds back a phase's next status.
func Worked(v *state.View, p *record.Phase) bool {
	if p.NeedsReview() {
		return len(v.Lagging(p.ID)) == 0
	}
	return v.PhaseCounts(p.ID).Unfinished() == 0
}

// Plan archives an approved plan once every phase is done. A strict plan
// waits to be closed, and a backlog stays open for more.
func Plan(tx *state.Writer, id record.PlanID, cause record.TaskID) error {
	if tx.PlanCounts(id, "").Unfinished() > 0 {
		return nil
	}
	for phase := range tx.Phases(id) {
		if phase.Status != record.PhaseDone {
			return nil
		}
	}
	p, err := tx.Plan(id)
	if err != nil || p.Status != record.PlanApproved || p.Strict() || p.IsBacklog() ||
		heldByBlockers(tx, id, 0, cause) {
		return err
	}
	p.Outcome = record.Completed
	return tx.MovePlan(p, record.PlanArchived)
}

func heldByBlockers(tx *state.Writer, plan record.PlanID, phase record.PhaseID, cause record.TaskID) bool {
	blockers := tx.Blockers(plan, phase)
	if len(blockers) > 0 && cause != 0 {
		payload := event.RollupBlocked{Issues: blockers}
		tx.Emit(event.New(event.Updated, record.Owner{Task: cause}, payload))
	}
	return len(blockers) > 0
}

// StartPhase marks that work on a phase has begun.
func StartPhase(tx *state.Writer, id record.PhaseID) error {
	if row, _ := tx.LookupPhase(id); row.Status != record.PhaseTodo {
		return nil
	}
	p, err := tx.Phase(id)
	if err != nil {
		return err
	}
	return tx.MovePhase(p, record.PhaseInProgress)
}

// VoidPhaseEvidence drops evidence that predates a change to the phase's code.
func VoidPhaseEvidence(tx *state.Writer, id record.PhaseID) error {
	p, err := tx.Phase(id)
	if err != nil || len(p.Evidence) == 0 {
		return err
	}
	p.Evidence = nil
	return tx.SavePhase(p, event.PhaseUpdated, event.Edited("evidence"))
}

// AfterIssue runs the rollup that a blocker may have held.
func AfterIssue(tx *state.Writer, n *record.Note) error {
	if row, ok := tx.LookupTask(n.TaskID); ok && n.Severity == record.Blocker {
		return Phase(tx, row.PhaseID, row.ID)
	}
	return nil
}
