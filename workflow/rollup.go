package workflow

import "fmt"

// rollUp finishes a phase whose tasks are finished, and then perhaps its plan.
// It only ever promotes. If open blockers hold it, the log says so on the task
// that was the cause.
func (tx *Tx) rollUp(id PhaseID, cause TaskID) error {
	p, err := tx.Phase(id)
	if err != nil {
		return err
	}
	if !tx.worked(p) || tx.PhaseCounts(id).Done == 0 || p.Capped() {
		return nil
	}
	to := PhaseDone
	if p.NeedsReview() {
		to = PhaseInReview
	}
	if p.Status != PhaseDone && p.Status != to {
		if tx.heldByBlockers(p.PlanID, id, cause) {
			return nil
		}
		if err := tx.movePhase(p, to); err != nil {
			return err
		}
	}
	return tx.rollUpPlan(p.PlanID, cause)
}

// worked reports whether no task holds back a phase's next status.
func (v *View) worked(p *Phase) bool {
	if p.NeedsReview() {
		return len(v.Lagging(p.ID)) == 0
	}
	return v.PhaseCounts(p.ID).Unfinished() == 0
}

// rollUpPlan archives an approved plan once every phase is done. A strict plan
// waits to be closed.
func (tx *Tx) rollUpPlan(id PlanID, cause TaskID) error {
	if tx.PlanCounts(id, "").Unfinished() > 0 {
		return nil
	}
	for phase := range tx.Phases(id) {
		if phase.Status != PhaseDone {
			return nil
		}
	}
	p, err := tx.Plan(id)
	if err != nil || p.Status != PlanApproved || p.Strict() || tx.heldByBlockers(id, 0, cause) {
		return err
	}
	p.Outcome = Completed
	return tx.movePlan(p, PlanArchived)
}

func (tx *Tx) heldByBlockers(plan PlanID, phase PhaseID, cause TaskID) bool {
	blockers := tx.Blockers(plan, phase)
	if len(blockers) > 0 && cause != 0 {
		payload := fmt.Sprintf("rollup_blocked:%s", joinSome(blockers, ",", len(blockers)))
		tx.emit(storedEvent{Kind: Updated, Task: cause, Payload: payload})
	}
	return len(blockers) > 0
}

// startPhase marks that work on a phase has begun.
func (tx *Tx) startPhase(id PhaseID) error {
	if row, _ := tx.catalog.phase(id); row.Status != PhaseTodo {
		return nil
	}
	p, err := tx.Phase(id)
	if err != nil {
		return err
	}
	return tx.movePhase(p, PhaseInProgress)
}

// resume makes room for a task that is new in a phase, or reopened: a finished
// plan is approved again, and the phase's acceptance review is void. Without
// such a review, a reopened task leaves its phase done, since rollup is one-way.
func (tx *Tx) resume(t *Task, reopened bool) error {
	if err := tx.resumePlan(t.PlanID); err != nil {
		return err
	}
	if row, _ := tx.catalog.phase(t.PhaseID); row.Status == PhaseTodo {
		return nil
	}
	p, err := tx.Phase(t.PhaseID)
	if err != nil {
		return err
	}
	if p.NeedsReview() && t.Role == Committer || !p.NeedsReview() && reopened {
		return nil
	}
	stale := len(p.Evidence) > 0
	p.Evidence, p.ReviewedBy = nil, ""
	if p.Status != PhaseInProgress {
		return tx.movePhase(p, PhaseInProgress)
	}
	if stale {
		return tx.savePhase(p, PhaseUpdated, "evidence")
	}
	return nil
}
