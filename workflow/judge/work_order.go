package judge

import (
	"cmp"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// Upstream lists the tasks with work, landed or not, that a task builds on: its
// dependencies and those of its phase, however indirect. Each comes after those
// that it builds on itself.
// also names more tasks to count among its dependencies.
func Upstream(v *state.View, id record.TaskID, also ...record.TaskID) ([]*record.Task, error) {
	var found []record.TaskID
	seen, seenPhases := map[record.TaskID]bool{id: true}, map[record.PhaseID]bool{}
	for queue := []record.TaskID{id}; len(queue) > 0; queue = queue[1:] {
		row, _ := v.LookupTask(queue[0])
		next := slices.Clone(row.DependsOn)
		if row.ID == id {
			for _, other := range v.TaskRows(also) {
				next = append(next, other.ID)
			}
		}
		if phase, _ := v.LookupPhase(row.PhaseID); !seenPhases[phase.ID] {
			seenPhases[phase.ID] = true
			for _, dep := range phase.DependsOn {
				next = slices.AppendSeq(next, v.TaskIDsIn(dep))
			}
		}
		for _, dep := range next {
			if !seen[dep] {
				seen[dep], queue, found = true, append(queue, dep), append(found, dep)
			}
		}
	}
	tasks, err := lists.MapErr(found, v.Task)
	return slices.DeleteFunc(inWorkOrder(tasks), func(t *record.Task) bool {
		return t.LastWork() == nil || t.Status == record.Abandoned
	}), err
}

// inWorkOrder puts each task after those that it depends on or inherits from,
// and otherwise by id.
func inWorkOrder(tasks []*record.Task) (ordered []*record.Task) {
	waiting := map[record.TaskID]*record.Task{}
	for _, t := range tasks {
		waiting[t.ID] = t
	}
	var visit func(record.TaskID)
	visit = func(id record.TaskID) {
		t := waiting[id]
		if t == nil {
			return
		}
		delete(waiting, id)
		for _, before := range slices.Concat(t.DependsOn, cmp.Or(t.LastWork(), &record.Work{}).Inherits) {
			visit(before)
		}
		ordered = append(ordered, t)
	}
	for _, t := range slices.SortedFunc(slices.Values(tasks), func(a, b *record.Task) int {
		return cmp.Compare(a.ID, b.ID)
	}) {
		visit(t.ID)
	}
	return ordered
}
