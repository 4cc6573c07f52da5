package workflow

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A PerspectiveVerdict is one row of a plan's verdict matrix.
type PerspectiveVerdict struct {
	Perspective string     `json:"perspective"`
	Verdict     Verdict    `json:"verdict"`
	By          string     `json:"by"`
	Body        string     `json:"body"`
	At          *time.Time `json:"at"`
}

// Matrix returns where each perspective stands in the present round. In a
// draft all are pending.
func (p *Plan) Matrix() []PerspectiveVerdict {
	matrix := make([]PerspectiveVerdict, len(p.ReviewPerspectives))
	for i, perspective := range p.ReviewPerspectives {
		matrix[i] = PerspectiveVerdict{Perspective: perspective, Verdict: Pending}
		for _, r := range p.Reviews {
			if p.Status != PlanDraft && r.Round == p.ReviewRound && r.Perspective == perspective && matrix[i].Verdict != Rejected {
				matrix[i] = PerspectiveVerdict{perspective, r.Verdict, r.By, r.Body, &r.At}
			}
		}
	}
	return matrix
}

// gateStatus is what the verdicts of the present round make of a submitted plan:
// one rejection rejects it, and it is approved when no perspective is pending.
func (p *Plan) gateStatus() PlanStatus {
	status := PlanApproved
	for _, row := range p.Matrix() {
		switch row.Verdict {
		case Rejected:
			return PlanRejected
		case Pending:
			status = PlanInReview
		case Approved:
		}
	}
	return status
}

// step returns the command that takes a plan a step towards approval, or that shows it.
func (p PlanRow) step() string {
	switch p.Status {
	case PlanDraft:
		return "stint plan submit " + p.Slug
	case PlanRejected:
		return "stint plan amend " + p.Slug + " --reason TEXT"
	case PlanInReview:
		return "stint plan review-list " + p.Slug
	default:
		return "stint plan show " + p.Slug
	}
}

// settleGate moves a plan under review to where its verdicts put it.
func (tx *Tx) settleGate(p *Plan) error {
	to := p.gateStatus()
	if to == p.Status {
		return nil
	}
	if to == PlanApproved {
		p.ApprovedAt = new(tx.now)
	}
	return tx.movePlan(p, to)
}

// SubmitPlan opens a new round of review. A plan with no perspectives is approved at once.
func (tx *Tx) SubmitPlan(id PlanID) (*Plan, error) {
	p, err := tx.Plan(id)
	if err != nil {
		return nil, err
	}
	tx.describe("submit plan %s: %s", p.Slug, p.Title)
	return p, tx.submitPlan(p)
}

func (tx *Tx) submitPlan(p *Plan) error {
	if p.Status != PlanDraft && p.Status != PlanRejected {
		return Invalid.Errorf("plan %s is %s; only a draft or a rejected plan can be submitted", p.Slug, p.Status).WithHint("%s", p.Row().step())
	}
	p.Status = PlanInReview
	p.ReviewRound++
	if err := tx.savePlan(p, PlanSubmitted, strings.Join(p.ReviewPerspectives, ",")); err != nil {
		return err
	}
	return tx.settleGate(p)
}

// ApprovePlan signs off one perspective.
func (tx *Tx) ApprovePlan(id PlanID, perspective, body string) (*Plan, error) {
	return tx.judgePlan(id, Review{Perspective: perspective, Verdict: Approved, Body: body}, PlanApproval, "approve")
}

// RejectPlan rejects the whole plan from one perspective.
func (tx *Tx) RejectPlan(id PlanID, perspective, reason string) (*Plan, error) {
	if err := requireText("reason", reason); err != nil {
		return nil, err
	}
	return tx.judgePlan(id, Review{Perspective: perspective, Verdict: Rejected, Body: reason}, PlanRejection, "reject")
}

func (tx *Tx) judgePlan(id PlanID, review Review, kind EventKind, verb string) (*Plan, error) {
	p, err := tx.Plan(id)
	if err != nil {
		return nil, err
	}
	if p.Status != PlanInReview {
		refusal := Invalid.Errorf("plan %s is %s, not in_review", p.Slug, p.Status)
		if p.Status == PlanDraft || p.Status == PlanRejected {
			return nil, refusal.WithHint("stint plan submit %s", p.Slug)
		}
		return nil, refusal
	}
	at := slices.IndexFunc(p.ReviewPerspectives, func(known string) bool { return Normalize(known) == Normalize(review.Perspective) })
	if exact := slices.Index(p.ReviewPerspectives, review.Perspective); exact >= 0 {
		at = exact
	}
	if at < 0 {
		return nil, Invalid.Errorf("plan %s has no perspective %q; it has %s", p.Slug, review.Perspective, List(p.ReviewPerspectives))
	}
	review.Perspective, review.Round, review.By, review.At = p.ReviewPerspectives[at], p.ReviewRound, tx.actor, tx.now
	p.Reviews = append(p.Reviews, review)
	tx.describe("%s plan %s as %s", verb, p.Slug, review.Perspective)
	if err := tx.savePlan(p, kind, review.Perspective); err != nil {
		return nil, err
	}
	return p, tx.settleGate(p)
}

// AmendPlan returns a rejected plan to draft, for a fresh review.
func (tx *Tx) AmendPlan(id PlanID, reason string) (*Plan, error) {
	p, err := tx.Plan(id)
	if err := cmp.Or(err, requireText("reason", reason)); err != nil {
		return nil, err
	}
	if p.Status != PlanRejected {
		return nil, Invalid.Errorf("plan %s is %s; only a rejected plan is amended, and plan update edits any other", p.Slug, p.Status).
			WithHint("stint plan update --help")
	}
	p.Status = PlanDraft
	tx.describe("amend plan %s: %s", p.Slug, p.Title)
	return p, tx.savePlan(p, PlanAmended, reason)
}
