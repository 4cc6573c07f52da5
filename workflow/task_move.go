package workflow

import "cmp"

// MoveTask puts a task at the end of another phase.
func (tx *Tx) MoveTask(id TaskID, to PhaseID) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil || t.PhaseID == to {
		return t, err
	}
	phase, err := tx.PhaseRow(to)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(tx.checkPlanChange(t, phase.PlanID), tx.checkPhaseChange(t, to)); err != nil {
		return nil, err
	}
	from := t.PhaseID
	t.PlanID, t.PhaseID, t.Seq = phase.PlanID, to, tx.nextSeq(to)
	if t.Follows == to {
		t.Follows = 0
	}
	tx.describeTask("move", t)
	if err := tx.saveTask(t, Updated, "phase_id"); err != nil {
		return nil, err
	}
	if err := tx.settleIn(t); err != nil {
		return nil, err
	}
	if t.ClaimedBy != "" {
		if err := tx.startPhase(to); err != nil {
			return nil, err
		}
	}
	return t, cmp.Or(tx.rollUp(from, 0), tx.rollUp(to, 0))
}

// checkPhaseChange keeps work that has begun under the review of its phase.
func (v *View) checkPhaseChange(t *Task, to PhaseID) error {
	if t.ClaimedBy == "" || t.Status == Abandoned {
		return nil
	}
	phases, err := loadEach([]PhaseID{t.PhaseID, to}, v.Phase)
	if err != nil {
		return err
	}
	if source, target := phases[0], phases[1]; source.NeedsReview() && source.Status != PhaseDone && !target.NeedsReview() {
		return Invalid.Errorf("work on task %d has begun under the review of phase %d, and phase %d has no review", t.ID, source.ID, to).
			WithHint("stint phase update %d --acceptance TEXT", to)
	}
	return v.checkNotCapped(t.PhaseID)
}

// checkPlanChange keeps a move between plans from being a way round a gate.
func (v *View) checkPlanChange(t *Task, to PlanID) error {
	if to == t.PlanID {
		return nil
	}
	plans, err := loadEach([]PlanID{t.PlanID, to}, v.Plan)
	if err != nil {
		return err
	}
	switch source, target := plans[0], plans[1]; {
	case t.Status != Todo:
		return Invalid.Errorf("task %d is %s; only a task in todo moves to another plan", t.ID, t.Status)
	case source.ApprovedAt == nil && target.ApprovedAt != nil:
		return Invalid.Errorf("plan %s is not approved, so its tasks cannot move to one that is", source.Slug).WithHint("stint plan submit %s", source.Slug)
	case source.Strict() && !target.Strict() || source.Review != ReviewNone && target.Review == ReviewNone:
		return Invalid.Errorf("plan %s asks for less review than plan %s, so task %d cannot move there", target.Slug, source.Slug, t.ID)
	}
	return nil
}
