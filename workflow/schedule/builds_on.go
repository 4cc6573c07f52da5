package schedule

import (
	"slices"

	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// BuildsOn lists the approved, unlanded work of a run that a task should start from although it does not depend
// on it: that which it collides with, and so would meet at the landing.
// It looks only at work that lands no later
// than the task's: in its own phase, and in earlier ones that are finished.
func BuildsOn(v *state.View, t *record.Task) (ids []record.TaskID, _ error) {
	if t.Work != nil { // others may have built on it since, so it keeps its place
		return t.Work.Inherits, nil
	}
	own := t.Row()
	for phase := range v.Phases(t.PlanID) {
		if phase.ID != t.PhaseID && len(v.Lagging(phase.ID)) > 0 {
			continue
		}
		for row := range v.TasksIn(phase.ID) {
			if row.Status != record.Done || !row.HasChange || !Collides(&own, &row) {
				continue
			}
			other, err := v.Task(row.ID)
			if err != nil {
				return nil, err
			}
			if len(other.Attempts) > 0 && !slices.Contains(other.Work.Inherits, t.ID) {
				ids = append(ids, other.ID)
			}
		}
		if phase.ID == t.PhaseID {
			break
		}
	}
	return ids, nil
}
