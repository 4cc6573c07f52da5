package steps

import (
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// mostPlanRounds is how often a planner's plan may be rejected before a person decides.
const mostPlanRounds = 3

// planning takes a plan through its review. Only the plan of a goal is ever rewritten: any other is a person's.
func (d *decider) planning() {
	p := d.Plan
	switch {
	case d.Scope.Task != 0:
		d.need(d.wholePlan(), p.Row().Step(), "plan %s is %s, not approved", p.Slug, p.Status)
	case !d.leads:
		d.Waiting = true
	case p.Status == record.PlanInReview:
		d.reviewPlan()
	case len(d.Busy) > 0: // the other reviewers of a rejected plan are being stopped
	case p.Status == record.PlanDraft && d.Counts.Total() > 0:
		d.take(Step{Do: SubmitPlan, Subject: d.wholePlan()})
	case p.Status == record.PlanDraft && p.Goal == "":
		d.need(d.wholePlan(), remedy.ImportPlanFile(), "plan %s has no tasks", p.Slug)
	case p.Status == record.PlanRejected && (p.Goal == "" || p.ReviewRound >= mostPlanRounds):
		last := p.Reviews[len(p.Reviews)-1]
		d.need(d.wholePlan(), remedy.AmendPlan(p.Slug), "plan %s was rejected in round %d, as %s: %s",
			p.Slug, p.ReviewRound, last.Perspective, record.Gist(last.Body))
	default:
		step := Step{Do: Draft, Subject: d.wholePlan(), Role: record.PlannerAgent, Actor: d.Team.name("planner")}
		d.judge(step, p.Attempts, remedy.Advice(
			"stint note add --plan %s --kind decision --body TEXT tells the planner more; then run it again", p.Slug))
	}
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
		d.judge(step, d.Plan.Attempts, remedy.ListPlanReviews(d.Plan.Slug))
	}
}
