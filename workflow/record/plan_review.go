package record

import (
	"time"

	"github.com/stint/stint/workflow/remedy"
)

// GivenUp reports that somebody ended the plan before it was complete.
func (p *Plan) GivenUp() bool { return p.Status.Ended() && p.Outcome != Completed }

// CheckTakesWork refuses a plan that was abandoned, or archived without ever being approved.
func (p *Plan) CheckTakesWork() error {
	if p.Status == PlanAbandoned || p.Status == PlanArchived && p.ApprovedAt == nil {
		return Invalid.Errorf("plan %s was %s, and takes no more work", p.Slug, p.Status).
			WithRemedy(remedy.CreatePlan())
	}
	return nil
}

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
			if p.Status != PlanDraft && r.Round == p.ReviewRound && r.Perspective == perspective &&
				matrix[i].Verdict != Rejected {
				matrix[i] = PerspectiveVerdict{
					Perspective: perspective, Verdict: r.Verdict, By: r.By, Body: r.Body, At: &r.At,
				}
			}
		}
	}
	return matrix
}

// GateStatus is what the verdicts of the present round make of a submitted plan:
// one rejection rejects it, and it is approved when no perspective is pending.
func (p *Plan) GateStatus() PlanStatus {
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
