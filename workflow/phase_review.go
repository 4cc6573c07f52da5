package workflow

import (
	"cmp"
	"fmt"
)

// SubmitPhase asks for another review of a phase that was rejected.
func (tx *Tx) SubmitPhase(id PhaseID) (*Phase, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, err
	}
	tx.describe("submit phase %d: %s", p.ID, p.Title)
	return p, tx.submitPhase(p)
}

func (tx *Tx) submitPhase(p *Phase) error {
	switch {
	case !p.NeedsReview():
		return Invalid.Errorf("phase %d has no acceptance criteria or gates to review", p.ID).WithHint("stint phase update %d --acceptance TEXT", p.ID)
	case p.Status == PhaseInReview || p.Status == PhaseDone:
		return Invalid.Errorf("phase %d is already in %s", p.ID, p.Status).WithHint("%s", tx.phaseStep(p))
	case p.Capped():
		return tx.checkNotCapped(p.ID)
	}
	if err := refuse(tx.unfinishedObstacles(p)); err != nil {
		return err
	}
	return tx.movePhase(p, PhaseInReview)
}

// checkNotCapped refuses to go on with a phase that waits for a person.
func (v *View) checkNotCapped(id PhaseID) error {
	if row, _ := v.catalog.phase(id); !row.Capped {
		return nil
	}
	p, err := v.Phase(id)
	if err != nil {
		return err
	}
	choice := "raise the cap or approve the phase"
	if p.ReviewRound > mostPhaseRounds {
		choice = "the cap can go no higher, so approve the phase, once its unfinished tasks are moved or abandoned, or archive the plan"
	}
	return Invalid.Errorf("phase %d was rejected %d times, past its cap of %d, and a person must decide: %s", p.ID, p.ReviewRound, p.MaxReviewRounds, choice).
		WithHint("%s", v.phaseStep(p)).WithData(p)
}

// phaseStep returns the command that takes a phase a step towards done.
func (v *View) phaseStep(p *Phase) string {
	verb := "phase update %d --status done"
	switch {
	case p.Capped() && p.ReviewRound <= mostPhaseRounds:
		return fmt.Sprintf("stint phase update %d --max-review-rounds %d", p.ID, p.ReviewRound)
	case p.Status == PhaseDone:
		verb = "phase show %d"
	case len(v.Lagging(p.ID)) > 0:
		verb = "task list --phase %d"
	case p.Status == PhaseInReview || p.Capped():
		verb = "phase approve %d"
	case p.NeedsReview():
		verb = "phase submit %d"
	}
	return "stint " + fmt.Sprintf(verb, p.ID)
}

// Lagging lists the tasks that hold back a phase's review or its landing. Those
// of role commit do not, since landing is their work.
func (v *View) Lagging(id PhaseID) []TaskID {
	var lagging []TaskID
	for row := range v.catalog.tasksOf(id) {
		if !row.Status.Finished() && row.Role != Committer {
			lagging = append(lagging, row.ID)
		}
	}
	return lagging
}

// ApprovePhase accepts a phase that is in review, or that its cap has stopped.
func (tx *Tx) ApprovePhase(id PhaseID, body string) (*Phase, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, err
	}
	if p.Status != PhaseInReview && !p.Capped() {
		return nil, tx.errPhaseNotInReview(p)
	}
	if err := refuse(append(tx.unfinishedObstacles(p), p.gateObstacles()...)); err != nil {
		return nil, err
	}
	p.ReviewedBy = tx.actor
	p.Reviews = append(p.Reviews, Review{Round: p.ReviewRound + 1, Verdict: Approved, By: tx.actor, Body: body, At: tx.now})
	tx.describe("approve phase %d: %s", p.ID, p.Title)
	if err := tx.movePhase(p, PhaseDone); err != nil {
		return nil, err
	}
	return p, tx.rollUpPlan(p.PlanID, 0)
}

// RejectPhase sends a phase back for more work.
func (tx *Tx) RejectPhase(id PhaseID, body string) (*Phase, error) {
	p, err := tx.Phase(id)
	if err := cmp.Or(err, requireText("body", body)); err != nil {
		return nil, err
	}
	if p.Status != PhaseInReview {
		return nil, tx.errPhaseNotInReview(p)
	}
	p.ReviewRound++
	p.Reviews = append(p.Reviews, Review{Round: p.ReviewRound, Verdict: Rejected, By: tx.actor, Body: body, At: tx.now})
	p.Evidence = nil
	tx.describe("reject phase %d: %s", p.ID, p.Title)
	return p, tx.movePhase(p, PhaseInProgress)
}

func (v *View) errPhaseNotInReview(p *Phase) error {
	return Invalid.Errorf("phase %d is %s, not in review", p.ID, p.Status).WithHint("%s", v.phaseStep(p))
}
