package state

import (
	"iter"
	"slices"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/workflow/record"
)

// mayMatch tells from its counts whether a phase is worth reading.
func mayMatch(f *record.TaskFilter, v *View, phase record.PhaseID) bool {
	if len(f.Statuses) == 0 && f.Holder == "" {
		return true
	}
	counts := v.PhaseCounts(phase)
	if len(f.Statuses) == 0 {
		return counts.Unfinished() > counts.Todo
	}
	return slices.ContainsFunc(f.Statuses, func(s record.TaskStatus) bool { return counts.Of(s) > 0 })
}

// Tasks yields the tasks that match, by plan, phase and seq.
func (v *View) Tasks(f record.TaskFilter) iter.Seq[record.TaskRow] {
	phases := v.Phases(f.Plan)
	if f.Phase != 0 {
		phases = slices.Values([]record.PhaseRow{{ID: f.Phase}})
	}
	return func(yield func(record.TaskRow) bool) {
		for phase := range phases {
			if !mayMatch(&f, v, phase.ID) {
				continue
			}
			for row := range v.TasksIn(phase.ID) {
				if f.Matches(&row) && !yield(row) {
					return
				}
			}
		}
	}
}

// ActiveTasks yields the tasks that are in progress, in review or blocked, by id.
func (v *View) ActiveTasks() iter.Seq[record.TaskRow] {
	return v.catalog.Tasks(IDs[record.TaskID](v.catalog, index.Key(activeTasks)))
}
