package workflow

import (
	"slices"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// applyVerdicts moves a plan under review to where its verdicts put it.
func (tx *Tx) applyVerdicts(p *record.Plan) error {
	to := p.GateStatus()
	if to == p.Status {
		return nil
	}
	if to == record.PlanApproved {
		p.ApprovedAt = new(tx.Now())
	}
	return tx.raw.MovePlan(p, to)
}

// SubmitPlan opens a new round of review. A plan with no perspectives is approved at once.
func (tx *Tx) SubmitPlan(id record.PlanID) (*record.Plan, error) {
	p, err := tx.Plan(id)
	if err != nil {
		return nil, err
	}
	if p.IsBacklog() && p.Status == record.PlanApproved { // the import has submitted it
		return p, nil
	}
	tx.raw.Describe("submit plan %s: %s", p.Slug, p.Title)
	return p, tx.submitPlan(p)
}

func (tx *Tx) submitPlan(p *record.Plan) error {
	if p.Status != record.PlanDraft && p.Status != record.PlanRejected {
		return record.Invalid.Errorf("plan %s is %s; only a draft or a rejected plan can be submitted",
			p.Slug, p.Status).
			WithRemedy(p.Row().Step())
	}
	if err := p.MoveTo(record.PlanInReview); err != nil {
		return err
	}
	p.ReviewRound++
	if err := tx.raw.SavePlan(p, event.PlanSubmitted, event.Perspectives(p.ReviewPerspectives)); err != nil {
		return err
	}
	return tx.applyVerdicts(p)
}

// ApprovePlan signs off one perspective.
func (tx *Tx) ApprovePlan(id record.PlanID, perspective, body string) (*record.Plan, error) {
	return tx.judgePlan(id, record.Review{
		Perspective: perspective,
		Verdict:     record.Approved,
		Body:        body,
	}, event.PlanApproval, "approve")
}

// RejectPlan rejects the whole plan from one perspective.
func (tx *Tx) RejectPlan(id record.PlanID, perspective, reason string) (*record.Plan, error) {
	if err := record.RequireText("reason", reason); err != nil {
		return nil, err
	}
	return tx.judgePlan(id, record.Review{
		Perspective: perspective,
		Verdict:     record.Rejected,
		Body:        reason,
	}, event.PlanRejection, "reject")
}

func (tx *Tx) judgePlan(id record.PlanID, review record.Review, kind event.Kind, verb string) (*record.Plan, error) {
	p, err := tx.Plan(id)
	if err != nil {
		return nil, err
	}
	if p.Status != record.PlanInReview {
		refusal := record.Invalid.Errorf("plan %s is %s, not in_review", p.Slug, p.Status)
		if p.Status == record.PlanDraft || p.Status == record.PlanRejected {
			return nil, refusal.WithRemedy(remedy.SubmitPlan(p.Slug))
		}
		return nil, refusal
	}
	at := slices.IndexFunc(p.ReviewPerspectives, func(known string) bool {
		return record.Normalize(known) == record.Normalize(review.Perspective)
	})
	if exact := slices.Index(p.ReviewPerspectives, review.Perspective); exact >= 0 {
		at = exact
	}
	if at < 0 {
		return nil, record.Invalid.Errorf("plan %s has no perspective %q; it has %s", p.Slug, review.Perspective,
			record.List(p.ReviewPerspectives))
	}
	review.Perspective = p.ReviewPerspectives[at]
	review.Round = p.ReviewRound
	review.By = tx.Actor()
	review.At = tx.Now()
	p.Reviews = append(p.Reviews, review)
	tx.raw.Describe("%s plan %s as %s", verb, p.Slug, review.Perspective)
	if err := tx.raw.SavePlan(p, kind, event.Name(review.Perspective)); err != nil {
		return nil, err
	}
	return p, tx.applyVerdicts(p)
}

// AmendPlan returns a rejected plan to draft, for a fresh review.
func (tx *Tx) AmendPlan(id record.PlanID, reason string) (*record.Plan, error) {
	p, err := tx.Plan(id)
	if err != nil {
		return nil, err
	}
	if err := record.RequireText("reason", reason); err != nil {
		return nil, err
	}
	if p.Status != record.PlanRejected {
		return nil, record.Invalid.Errorf(
			"plan %s is %s; only a rejected plan is amended, and plan update edits any other", p.Slug, p.Status).
			WithHint("stint plan update --help")
	}
	if err := p.MoveTo(record.PlanDraft); err != nil {
		return nil, err
	}
	tx.raw.Describe("amend plan %s: %s", p.Slug, p.Title)
	return p, tx.raw.SavePlan(p, event.PlanAmended, event.Reason(reason))
}
