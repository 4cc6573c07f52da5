package workflow

import (
	"cmp"
	"slices"
)

// A PhaseEdit holds the fields to set on a phase. A nil field stays as it is.
type PhaseEdit struct {
	Title           *string
	Description     *string
	Seq             *int
	Acceptance      *[]string
	DependsOn       *[]PhaseID
	MaxReviewRounds *int
	Gates           GateEdit
}

func (tx *Tx) applyPhaseEdit(p *Phase, e PhaseEdit) (err error) {
	assign(&p.Title, e.Title)
	assign(&p.Description, e.Description)
	assign(&p.Seq, e.Seq)
	assignTokens(&p.Acceptance, e.Acceptance)
	assign(&p.MaxReviewRounds, e.MaxReviewRounds)
	if e.DependsOn != nil {
		p.DependsOn = sortedSet(*e.DependsOn)
		if _, err := loadEach(p.DependsOn, tx.PhaseRow); err != nil {
			return err
		}
	}
	p.Gates, err = tx.editGates(p.Gates, e.Gates)
	return err
}

// draftPhase builds a phase that has no id yet.
func (tx *Tx) draftPhase(plan PlanID, seq int, edit PhaseEdit) (*Phase, error) {
	p := &Phase{
		UID: newToken(), PlanID: plan, Seq: seq, Status: PhaseTodo, DependsOn: []PhaseID{}, Acceptance: []string{},
		MaxReviewRounds: defaultPhaseRounds, CreatedAt: tx.now,
	}
	return p, tx.applyPhaseEdit(p, edit)
}

// HasDefaultCap reports whether the phase allows as many rounds of review as a new one.
func (p *Phase) HasDefaultCap() bool { return p.MaxReviewRounds == defaultPhaseRounds }

// CreatePhase adds a phase to a plan, at the end unless edit gives a seq.
func (tx *Tx) CreatePhase(plan PlanID, edit PhaseEdit) (*Phase, error) {
	owner, err := tx.Plan(plan)
	if err != nil {
		return nil, err
	}
	if err := owner.checkTakesWork(); err != nil {
		return nil, err
	}
	p, err := tx.draftPhase(plan, last(tx.Phases(plan)).Seq+1, edit)
	if err != nil {
		return nil, err
	}
	if p.ID, err = nextID[PhaseID](tx, "phase"); err != nil {
		return nil, err
	}
	tx.describe("create phase %d: %s", p.ID, p.Title)
	return p, tx.savePhase(p, PhaseCreated, "")
}

// UpdatePhase changes a phase, and its status if one is given. It cannot take a
// phase round its review.
func (tx *Tx) UpdatePhase(id PhaseID, edit PhaseEdit, status *PhaseStatus) (*Phase, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, err
	}
	before := *p
	if err := tx.applyPhaseEdit(p, edit); err != nil {
		return nil, err
	}
	if !sameJSON(&before, p) {
		if err := tx.savePhaseEdit(&before, p, edit.Gates.Reason); err != nil {
			return nil, err
		}
	}
	if status != nil && *status != p.Status {
		err = tx.setPhaseStatus(p, *status)
	}
	tx.describe("update phase %d: %s", p.ID, p.Title)
	return p, err
}

func (tx *Tx) savePhaseEdit(before, p *Phase, reason string) error {
	if before.NeedsReview() && !p.NeedsReview() && p.Status != PhaseTodo {
		return Invalid.Errorf("work on phase %d has begun, so its review cannot be dropped", p.ID).WithHint("%s", tx.phaseStep(before))
	}
	if err := tx.savePhase(p, PhaseUpdated, withReason(changedFields(before, p), reason)); err != nil {
		return err
	}
	if !slices.Equal(before.DependsOn, p.DependsOn) {
		if err := tx.checkAcyclic(node{phase: p.ID}); err != nil {
			return err
		}
	}
	termsChanged := !slices.Equal(before.Acceptance, p.Acceptance) || !slices.Equal(before.Gates, p.Gates)
	if termsChanged && p.Status == PhaseDone { // it was never reviewed on these terms
		p.ReviewedBy = ""
		return cmp.Or(tx.resumePlan(p.PlanID), tx.movePhase(p, PhaseInReview))
	}
	return nil
}

func withReason(payload, reason string) string {
	if reason == "" {
		return payload
	}
	return payload + ":" + reason
}

func (tx *Tx) setPhaseStatus(p *Phase, to PhaseStatus) error {
	switch {
	case p.NeedsReview() && to == PhaseInReview:
		return tx.submitPhase(p)
	case p.NeedsReview() && (to == PhaseDone || p.Status == PhaseInReview):
		return Invalid.Errorf("phase %d has acceptance criteria or gates, so a review decides its status", p.ID).WithHint("%s", tx.phaseStep(p))
	case to == PhaseTodo && p.NeedsReview():
		return Invalid.Errorf("work on phase %d has begun, and its review stands", p.ID)
	case to == PhaseDone:
		if err := refuse(tx.blockerObstacles(p)); err != nil {
			return err
		}
		if err := tx.movePhase(p, to); err != nil {
			return err
		}
		return tx.rollUpPlan(p.PlanID, 0)
	}
	return tx.movePhase(p, to)
}

// DeletePhase removes a phase and its tasks. If its plan waited only for this
// phase, the plan rolls up.
func (tx *Tx) DeletePhase(id PhaseID) (*Phase, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, err
	}
	if err := tx.checkIssuesDeletable(IssueFilter{Phase: id}); err != nil {
		return nil, err
	}
	tx.describe("delete phase %d: %s", p.ID, p.Title)
	if err := tx.removePhases([]PhaseRow{p.Row()}); err != nil || tx.PlanCounts(p.PlanID, "").Done == 0 {
		return p, err
	}
	return p, tx.rollUpPlan(p.PlanID, 0)
}

func (tx *Tx) removePhases(rows []PhaseRow) error {
	var tasks []TaskID
	gone := map[PhaseID]bool{}
	for _, row := range rows {
		gone[row.ID] = true
		tasks = slices.AppendSeq(tasks, tx.catalog.taskIDsOf(row.ID))
	}
	if err := tx.removeTasks(tasks); err != nil {
		return err
	}
	for _, row := range rows {
		p, err := tx.Phase(row.ID)
		if err := cmp.Or(err, tx.removeArtifacts(Owner{Phase: row.ID}), tx.dropFollowers(row.ID)); err != nil {
			return err
		}
		tx.remove(p)
		tx.emit(storedEvent{Kind: PhaseDeleted, Phase: p.ID})
	}
	return tx.dropPhaseDeps(func(id PhaseID) bool { return gone[id] })
}

func (tx *Tx) dropPhaseDeps(gone func(PhaseID) bool) error {
	for _, row := range collect(tx.Phases(0)) {
		if !slices.ContainsFunc(row.DependsOn, gone) {
			continue
		}
		p, err := tx.Phase(row.ID)
		if err != nil {
			return err
		}
		p.DependsOn = slices.DeleteFunc(p.DependsOn, gone)
		if err := tx.savePhase(p, PhaseUpdated, "depends_on"); err != nil {
			return err
		}
	}
	return nil
}
