package judge

import (
	"maps"
	"slices"

	"github.com/stint/stint/internal/lib/digraph"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// Upstream lists the tasks with work, landed or not, that a task builds on: its dependencies, those of its
// phase, the tasks in also, and whatever these build on in turn. Each comes after those that it builds on itself.
func Upstream(v *state.View, id record.TaskID, also ...record.TaskID) ([]*record.Task, error) {
	var found []*record.Task
	seen, seenPhases := map[record.TaskID]bool{id: true}, map[record.PhaseID]bool{}
	start, _ := v.LookupTask(id)
	start.DependsOn = slices.Concat(start.DependsOn, also)
	for queue := []record.TaskRow{start}; len(queue) > 0; queue = queue[1:] {
		next := slices.Clone(queue[0].DependsOn)
		if queue[0].ID != id {
			t, err := v.Task(queue[0].ID)
			if err != nil {
				return nil, err
			}
			found = append(found, t)
			next = append(next, t.Work.Inherited()...)
		}
		if phase, _ := v.LookupPhase(queue[0].PhaseID); !seenPhases[phase.ID] {
			seenPhases[phase.ID] = true
			for _, dep := range phase.DependsOn {
				next = slices.AppendSeq(next, v.TaskIDsIn(dep))
			}
		}
		for _, dep := range next {
			if seen[dep] {
				continue
			}
			seen[dep] = true
			queue = append(queue, v.TaskRows([]record.TaskID{dep})...)
		}
	}
	return slices.DeleteFunc(inWorkOrder(found), func(t *record.Task) bool {
		return t.LastWork() == nil || t.Status == record.Abandoned
	}), nil
}

// inWorkOrder puts each task after those that it depends on or inherits from,
// and otherwise by id.
func inWorkOrder(tasks []*record.Task) (ordered []*record.Task) {
	byID := map[record.TaskID]*record.Task{}
	for _, t := range tasks {
		byID[t.ID] = t
	}
	before := func(id record.TaskID) []record.TaskID {
		return slices.Concat(byID[id].DependsOn, byID[id].LastWork().Inherited())
	}
	for _, id := range digraph.InOrder(slices.Sorted(maps.Keys(byID)), before) {
		ordered = append(ordered, byID[id])
	}
	return ordered
}
