package workflow

import (
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// SubmitPhase asks for another review of a phase that was rejected.
func (tx *Tx) SubmitPhase(id record.PhaseID) (*record.Phase, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, err
	}
	tx.raw.Describe("submit phase %d: %s", p.ID, p.Title)
	return p, tx.submitPhase(p)
}

func (tx *Tx) submitPhase(p *record.Phase) error {
	switch {
	case !p.NeedsReview():
		return record.Invalid.Errorf("phase %d has no acceptance criteria or gates to review", p.ID).
			WithRemedy(remedy.SetPhaseAcceptance(p.ID))
	case p.Status == record.PhaseInReview || p.Status == record.PhaseDone:
		return record.Invalid.Errorf("phase %d is already in %s", p.ID, p.Status).
			WithRemedy(judge.PhaseStep(tx.View, p))
	case p.Capped():
		return judge.CheckNotCapped(tx.View, p.ID)
	}
	if err := judge.Refuse(judge.UnfinishedObstacles(tx.View, p)); err != nil {
		return err
	}
	return tx.raw.MovePhase(p, record.PhaseInReview)
}

// ApprovePhase accepts a phase that is in review, or that its cap has stopped.
func (tx *Tx) ApprovePhase(id record.PhaseID, body string) (*record.Phase, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, err
	}
	if p.Status != record.PhaseInReview && !p.Capped() {
		return nil, errPhaseNotInReview(tx.View, p)
	}
	if err := judge.Refuse(judge.PhaseApprovalObstacles(tx.View, p)); err != nil {
		return nil, err
	}
	p.ReviewedBy = tx.Actor()
	p.Reviews = append(p.Reviews, record.Review{
		Round:   p.ReviewRound + 1,
		Verdict: record.Approved,
		By:      tx.Actor(),
		Body:    body,
		At:      tx.Now(),
	})
	tx.raw.Describe("approve phase %d: %s", p.ID, p.Title)
	if err := tx.raw.MovePhase(p, record.PhaseDone); err != nil {
		return nil, err
	}
	return p, rollup.Plan(tx.raw, p.PlanID, 0)
}

// RejectPhase sends a phase back for more work.
func (tx *Tx) RejectPhase(id record.PhaseID, body string) (*record.Phase, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, err
	}
	if err := record.RequireText("body", body); err != nil {
		return nil, err
	}
	if p.Status != record.PhaseInReview {
		return nil, errPhaseNotInReview(tx.View, p)
	}
	p.ReviewRound++
	p.Reviews = append(p.Reviews, record.Review{
		Round:   p.ReviewRound,
		Verdict: record.Rejected,
		By:      tx.Actor(),
		Body:    body,
		At:      tx.Now(),
	})
	p.Evidence = nil
	tx.raw.Describe("reject phase %d: %s", p.ID, p.Title)
	return p, tx.raw.MovePhase(p, record.PhaseInProgress)
}

func errPhaseNotInReview(v *View, p *record.Phase) error {
	return record.Invalid.Errorf("phase %d is %s, not in review", p.ID, p.Status).WithRemedy(judge.PhaseStep(v, p))
}
