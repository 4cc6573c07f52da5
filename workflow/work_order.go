package workflow

import (
	"cmp"
	"slices"
)

// Upstream lists the tasks with work, landed or not, that a task builds on: its
// dependencies and those of its phase, however indirect. Each comes after those
// that it builds on itself.
func (v *View) Upstream(id TaskID) ([]*Task, error) {
	var found []TaskID
	seen, seenPhases := map[TaskID]bool{id: true}, map[PhaseID]bool{}
	for queue := []TaskID{id}; len(queue) > 0; queue = queue[1:] {
		row, _ := v.catalog.task(queue[0])
		next := slices.Clone(row.DependsOn)
		if phase, _ := v.catalog.phase(row.PhaseID); !seenPhases[phase.ID] {
			seenPhases[phase.ID] = true
			for _, dep := range phase.DependsOn {
				next = slices.AppendSeq(next, v.catalog.taskIDsOf(dep))
			}
		}
		for _, dep := range next {
			if !seen[dep] {
				seen[dep], queue, found = true, append(queue, dep), append(found, dep)
			}
		}
	}
	tasks, err := loadEach(found, v.Task)
	return slices.DeleteFunc(inWorkOrder(tasks), func(t *Task) bool { return t.LastWork() == nil || t.Status == Abandoned }), err
}

// inWorkOrder puts each task after those that it depends on or inherits from,
// and otherwise by id.
func inWorkOrder(tasks []*Task) (ordered []*Task) {
	waiting := map[TaskID]*Task{}
	for _, t := range tasks {
		waiting[t.ID] = t
	}
	var visit func(TaskID)
	visit = func(id TaskID) {
		t := waiting[id]
		if t == nil {
			return
		}
		delete(waiting, id)
		for _, before := range slices.Concat(t.DependsOn, cmp.Or(t.LastWork(), &Work{}).Inherits) {
			visit(before)
		}
		ordered = append(ordered, t)
	}
	for _, t := range slices.SortedFunc(slices.Values(tasks), func(a, b *Task) int { return cmp.Compare(a.ID, b.ID) }) {
		visit(t.ID)
	}
	return ordered
}
