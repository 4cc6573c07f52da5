package insight

import (
	"iter"
	"slices"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

// An Orientation is what an agent needs to know on waking.
type Orientation struct {
	Project ProjectRef
	// Plans are those that have not ended. Plan is the one to work in, or nil if that is not known.
	Plans  []PlanSummary
	Plan   *record.Plan
	Phases []PhaseSummary

	Actor string
	// Held is what the actor holds, in any plan.
	Held []record.TaskRow
	// Capped waits for a person.
	Capped []record.TaskRow
	// InReview awaits a verdict, and Others is in other agents' hands.
	InReview, Others []record.TaskRow
	// Unlanded are done, and have changes that have not landed.
	Unlanded []record.PhaseRow
	// Each of these has a few of the first or the latest.
	Ready     Sample[record.TaskRow]
	Blockers  Sample[*record.Note]
	Decisions Sample[*record.Note]
}

// A Sample is part of a list that may be long.
type Sample[T any] struct {
	Items []T
	More  bool
}

func sample[T any](items iter.Seq[T], most int) (s Sample[T]) {
	for item := range items {
		if len(s.Items) == most {
			s.More = true
			break
		}
		s.Items = append(s.Items, item)
	}
	return s
}

// Orient gathers an actor's orientation in a plan. Without one it covers the
// project, and shows the phases of the only plan that has not ended.
func Orient(v *workflow.View, plan record.PlanID, actor string, most int) (o *Orientation, err error) {
	project, err := v.Project()
	if err != nil {
		return nil, err
	}
	o = &Orientation{
		Project: ProjectRef{project.Name, project.Description},
		Actor:   actor,
		Ready:   sample(schedule.Ready(v, record.TaskFilter{Plan: plan}), most),
	}
	o.Plans = slices.DeleteFunc(PlanSummaries(v), func(p PlanSummary) bool { return p.Status.Ended() })
	if plan == 0 && len(o.Plans) == 1 {
		plan = o.Plans[0].ID
	}
	if plan != 0 {
		o.Plan, err = v.Plan(plan)
		o.Phases = PhaseSummaries(v, plan)
	}
	o.sortActive(v, plan)
	o.Unlanded = unlandedPhases(v, plan)
	if err != nil {
		return o, err
	}
	o.Blockers, err = latestNotes(v, v.Blockers(plan, 0), plan, most)
	if err != nil {
		return o, err
	}
	o.Decisions, err = latestNotes(v, v.NoteIDs(0), plan, most)
	return o, err
}

// sortActive puts each task that is under way in its list.
func (o *Orientation) sortActive(v *workflow.View, plan record.PlanID) {
	for row := range v.ActiveTasks() {
		own := row.Held() && row.ClaimedBy == o.Actor
		if own {
			o.Held = append(o.Held, row)
		}
		switch {
		case plan != 0 && row.PlanID != plan:
		case row.Capped:
			o.Capped = append(o.Capped, row)
		case own:
		case row.Status == record.InReview:
			o.InReview = append(o.InReview, row)
		case row.Held():
			o.Others = append(o.Others, row)
		}
	}
}

func unlandedPhases(v *workflow.View, plan record.PlanID) (phases []record.PhaseRow) {
	seen := map[record.PhaseID]bool{}
	for _, t := range v.TaskRows(v.TaskIDsWithChanges("")) {
		if !t.HasChange || t.Status != record.Done || seen[t.PhaseID] || plan != 0 && t.PlanID != plan {
			continue
		}
		seen[t.PhaseID] = true
		phase, _ := v.LookupPhase(t.PhaseID)
		owner, _ := v.LookupPlan(t.PlanID)
		givenUp := owner.Status.Ended() && owner.Outcome != record.Completed
		if phase.Status == record.PhaseDone && !givenUp {
			phases = append(phases, phase)
		}
	}
	return phases
}

// latestNotes samples notes, the latest first, and skips those that belong to another plan.
func latestNotes(
	v *workflow.View, ids []record.NoteID, plan record.PlanID, most int,
) (_ Sample[*record.Note], err error) {
	notes := sample(func(yield func(*record.Note) bool) {
		for _, id := range slices.Backward(ids) {
			var n *record.Note
			n, err = v.Note(id)
			if err != nil || n.AppliesTo(plan) && !yield(n) {
				return
			}
		}
	}, most)
	return notes, err
}
