package workflow

import (
	"iter"
	"slices"

	"github.com/stint/stint/internal/lib/index"
)

// A TaskFilter picks tasks. A zero field picks all; the others must all match.
type TaskFilter struct {
	Plan     PlanID
	Phase    PhaseID
	Statuses []TaskStatus // any of these
	Role     Role
	Labels   []string // all of these
	Holder   string
	Assignee string
}

func (f *TaskFilter) matches(row *TaskRow) bool {
	return (f.Plan == 0 || row.PlanID == f.Plan) &&
		(f.Phase == 0 || row.PhaseID == f.Phase) &&
		(len(f.Statuses) == 0 || slices.Contains(f.Statuses, row.Status)) &&
		(f.Role == "" || row.Role == f.Role) &&
		!slices.ContainsFunc(f.Labels, func(label string) bool { return !slices.Contains(row.Labels, label) }) &&
		(f.Holder == "" || row.Held() && row.ClaimedBy == f.Holder) &&
		(f.Assignee == "" || row.Assignee == f.Assignee)
}

// mayMatch tells from its counts whether a phase is worth reading.
func (f *TaskFilter) mayMatch(v *View, phase PhaseID) bool {
	if len(f.Statuses) == 0 && f.Holder == "" {
		return true
	}
	counts := v.PhaseCounts(phase)
	if len(f.Statuses) == 0 {
		return counts.Unfinished() > counts.Todo
	}
	return slices.ContainsFunc(f.Statuses, func(s TaskStatus) bool { return counts.Of(s) > 0 })
}

// Tasks yields the tasks that match, by plan, phase and seq.
func (v *View) Tasks(f TaskFilter) iter.Seq[TaskRow] {
	phases := v.Phases(f.Plan)
	if f.Phase != 0 {
		phases = slices.Values([]PhaseRow{{ID: f.Phase}})
	}
	return func(yield func(TaskRow) bool) {
		for phase := range phases {
			if !f.mayMatch(v, phase.ID) {
				continue
			}
			for row := range v.catalog.tasksOf(phase.ID) {
				if f.matches(&row) && !yield(row) {
					return
				}
			}
		}
	}
}

// ActiveTasks yields the tasks that are in progress, in review or blocked, by id.
func (v *View) ActiveTasks() iter.Seq[TaskRow] {
	return v.catalog.tasks(ids[TaskID](v.catalog, index.Key(activeTasks)))
}
