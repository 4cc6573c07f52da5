package transfer

import (
	"cmp"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// defaultPerspective reviews the plan of a goal whose planner names no other.
const defaultPerspective = "pragmatic"

// FindGoal returns the latest plan that was made for a goal and not given up, or nil.
func FindGoal(v *workflow.View, goal string) (*record.Plan, error) {
	return latestPlan(v, func(p *record.Plan) bool { return p.Goal == goal })
}

// AddGoal returns the plan of a goal. If there is none it adds an empty draft, for a planner to fill.
func AddGoal(tx *workflow.Tx, goal string) (*record.Plan, error) {
	if err := record.RequireText("goal", goal); err != nil {
		return nil, err
	}
	if p, err := FindGoal(tx.View, goal); p != nil || err != nil {
		return p, err
	}
	raw := tx.State(state.Key{})
	p := raw.DraftPlan(record.PlanEdit{Title: new(text.Cut(text.Line(goal), 120)), Evidence: new(record.EvidenceStrict)}, "")
	p.Goal = goal
	raw.Describe("create plan %s: %s", p.Slug, p.Title)
	return p, raw.AddPlan(p)
}

// Redraft replaces all that a draft or a rejected plan holds by a planner's file, and submits it. Whatever
// the file says, the plan is strict, and keeps each perspective that it had.
func Redraft(tx *workflow.Tx, id record.PlanID, file PlanSpec) (*record.Plan, error) {
	if file.TaskCount() == 0 {
		file.Faults.Add("phases", "the plan has no task")
		return nil, file.Faults.Err()
	}
	p, err := emptyDraft(tx, id)
	if err != nil {
		return nil, err
	}
	file.Ticked = nil // a planner has done none of the work
	file.Review = record.ReviewRequired
	file.Evidence = record.EvidenceStrict
	file.ReviewPerspectives = lists.Tokens(slices.Concat(p.ReviewPerspectives, file.ReviewPerspectives))
	if len(file.ReviewPerspectives) == 0 {
		file.ReviewPerspectives = []string{defaultPerspective}
	}
	// The slug names the run's branch, so it is made safe for that.
	file.Slug = record.SlugOf(cmp.Or(file.Slug, file.Title))
	if other, taken := tx.LookupSlug(file.Slug); taken && other != id {
		file.Slug = tx.FreeSlug(file.Slug)
	}
	if _, err := tx.UpdatePlan(id, file.edit()); err != nil {
		return nil, err
	}
	if _, err := ImportPlan(tx, &file, true); err != nil {
		return nil, err
	}
	return tx.SubmitPlan(id)
}

// emptyDraft returns a plan as a draft with no phases.
func emptyDraft(tx *workflow.Tx, id record.PlanID) (*record.Plan, error) {
	p, err := tx.Plan(id)
	if err != nil {
		return nil, err
	}
	if p.Status != record.PlanDraft {
		if _, err := tx.AmendPlan(id, "the planner has revised it"); err != nil {
			return nil, err
		}
	}
	for _, phase := range lists.Collect(tx.Phases(id)) {
		if _, err := tx.DeletePhase(phase.ID); err != nil {
			return nil, err
		}
	}
	p.CreatedBy = tx.Actor()
	return p, tx.State(state.Key{}).SavePlan(p, event.PlanUpdated, event.Edited("created_by"))
}
