package workflow

import (
	"cmp"
	"iter"
	"slices"
)

// An Orientation is what an agent needs to know on waking.
type Orientation struct {
	Project ProjectRef
	// Plans are those that have not ended. Plan is the one to work in, or nil if that is not known.
	Plans  []PlanSummary
	Plan   *Plan
	Phases []PhaseSummary

	Actor string
	// Held is what the actor holds, in any plan.
	Held []TaskRow
	// Capped waits for a person.
	Capped []TaskRow
	// Each of these has a few of the first or the latest.
	Ready     Sample[TaskRow]
	Blockers  Sample[*Note]
	Decisions Sample[*Note]
}

// A Sample is part of a list that may be long.
type Sample[T any] struct {
	Items []T
	More  bool
}

func sample[T any](items iter.Seq[T], most int) (s Sample[T]) {
	for item := range items {
		if s.More = len(s.Items) == most; s.More {
			break
		}
		s.Items = append(s.Items, item)
	}
	return s
}

// Orient gathers an actor's orientation in a plan. Without one it covers the
// project, and shows the phases of the only plan that has not ended.
func (v *View) Orient(plan PlanID, actor string, most int) (o *Orientation, err error) {
	project, err := v.Project()
	if err != nil {
		return nil, err
	}
	o = &Orientation{Project: ProjectRef{project.Name, project.Description}, Actor: actor, Ready: sample(v.Ready(TaskFilter{Plan: plan}), most)}
	o.Plans = slices.DeleteFunc(v.PlanSummaries(), func(p PlanSummary) bool { return p.Status.Ended() })
	if plan == 0 && len(o.Plans) == 1 {
		plan = o.Plans[0].ID
	}
	if plan != 0 {
		o.Plan, err = v.Plan(plan)
		o.Phases = v.PhaseSummaries(plan)
	}
	for row := range v.ActiveTasks() {
		if row.Held() && row.ClaimedBy == actor {
			o.Held = append(o.Held, row)
		}
		if row.Capped && (plan == 0 || row.PlanID == plan) {
			o.Capped = append(o.Capped, row)
		}
	}
	var blockersErr, decisionsErr error
	o.Blockers, blockersErr = v.latestNotes(v.Blockers(plan, 0), plan, most)
	o.Decisions, decisionsErr = v.latestNotes(v.noteIDs(0), plan, most)
	return o, cmp.Or(err, blockersErr, decisionsErr)
}

// latestNotes samples notes, the latest first, and skips those that belong to another plan.
func (v *View) latestNotes(ids []NoteID, plan PlanID, most int) (_ Sample[*Note], err error) {
	notes := sample(func(yield func(*Note) bool) {
		for _, id := range slices.Backward(ids) {
			var n *Note
			if n, err = v.Note(id); err != nil || n.appliesTo(plan) && !yield(n) {
				return
			}
		}
	}, most)
	return notes, err
}
