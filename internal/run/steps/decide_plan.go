package steps

import (
	"slices"

	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// mostPlanRounds is how often a planner's plan may be rejected before a person decides.
const mostPlanRounds = 3

// planning takes a plan through its review. Only what a planner wrote is ever rewritten.
func (d *decider) planning() {
	p := d.Plan
	switch {
	case d.Scope.Task != 0:
		d.need(d.wholePlan(), p.Row().Step(), "plan %s is %s, not approved", p.Slug, p.Status)
	case !d.leads:
		d.waitForLead()
	case p.Status == record.PlanInReview:
		d.reviewPlan()
	case len(d.Busy) > 0: // the other reviewers of a rejected plan are being stopped
	case p.Status == record.PlanDraft && d.Counts.Total() > 0:
		d.take(Step{Do: SubmitPlan, Subject: d.wholePlan()})
	case p.Status == record.PlanDraft && p.Goal == "":
		d.need(d.wholePlan(), remedy.ImportPlanFile(), "plan %s has no tasks", p.Slug)
	case p.Status == record.PlanRejected && (!isPlanners(p) || p.ReviewRound >= mostPlanRounds):
		last := p.Reviews[len(p.Reviews)-1]
		d.need(d.wholePlan(), remedy.AmendPlan(p.Slug), "plan %s was rejected in round %d, as %s: %s",
			p.Slug, p.ReviewRound, last.Perspective, record.Gist(last.Body))
	default:
		step := Step{Do: Draft, Subject: d.wholePlan(), Role: record.PlannerAgent, Actor: d.Team.name("planner")}
		d.consult(step, p.Attempts, remedy.AddDecision(p.Slug))
	}
}

// isPlanners reports whether a planner wrote the plan for each of its rounds, so that no person has amended it.
func isPlanners(p *record.Plan) bool {
	drafts := slices.DeleteFunc(slices.Clone(p.Attempts), func(a record.Attempt) bool { return a.Result != record.Planned })
	return len(drafts) == p.ReviewRound
}

func (d *decider) reviewPlan() {
	for _, row := range d.Plan.Matrix() {
		if row.Verdict != record.Pending {
			continue
		}
		step := Step{
			Do:      ReviewPlan,
			Subject: Subject{PlanID: d.Plan.ID, Perspective: row.Perspective},
			Role:    record.PlanReviewerAgent,
			Actor:   d.Team.planReviewer(row.Perspective),
		}
		d.consult(step, d.Plan.Attempts, remedy.ListPlanReviews(d.Plan.Slug))
	}
}
