package workflow

import (
	"cmp"
	"fmt"
	"slices"
)

// AddDep makes one task wait for another. It refuses to close a cycle.
func (tx *Tx) AddDep(id, on TaskID) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if _, err := tx.TaskRow(on); err != nil {
		return nil, err
	}
	if slices.Contains(t.DependsOn, on) && !slices.Contains(t.PhaseDeps, on) {
		return t, nil
	}
	t.PhaseDeps = without(t.PhaseDeps, on)
	tx.describe("make task %d depend on %d", id, on)
	return t, cmp.Or(tx.addEdge(t, on), tx.checkAcyclic(node{task: id}))
}

// RemoveDep lets one task stop waiting for another.
func (tx *Tx) RemoveDep(id, on TaskID) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(t.DependsOn, on) {
		return nil, NotFound.Errorf("task %d does not depend on task %d", id, on).WithHint("stint task show %d --bare", id)
	}
	tx.describe("free task %d from %d", id, on)
	return t, tx.removeEdge(t, on)
}

func (tx *Tx) addEdge(t *Task, on TaskID) error {
	t.DependsOn = sortedSet(append(t.DependsOn, on))
	return tx.saveTask(t, DepAdded, fmt.Sprint(on))
}

func (tx *Tx) removeEdge(t *Task, on TaskID) error {
	t.DependsOn, t.PhaseDeps = without(t.DependsOn, on), without(t.PhaseDeps, on)
	return tx.saveTask(t, DepRemoved, fmt.Sprint(on))
}

// satisfies reports whether a dependency lets a task start. A tester may start
// on work that is only handed off.
func satisfies(dep, task *TaskRow) bool {
	switch dep.Status {
	case Done:
		return true
	case InReview:
		return task.Role == Tester
	case Abandoned:
		return slices.Contains(task.phaseDeps, dep.ID)
	default:
		return false
	}
}

// UnmetDeps lists the tasks that one still waits for.
func (v *View) UnmetDeps(task TaskRow) []TaskRow {
	return slices.DeleteFunc(v.TaskRows(task.DependsOn), func(dep TaskRow) bool { return satisfies(&dep, &task) })
}

// UnmetPhases lists the phases that a phase's tasks still wait for.
func (v *View) UnmetPhases(id PhaseID) []PhaseID {
	phase, _ := v.catalog.phase(id)
	return slices.DeleteFunc(phase.DependsOn, func(dep PhaseID) bool {
		row, exists := v.catalog.phase(dep)
		return !exists || row.Status == PhaseDone && v.PhaseCounts(dep).Unfinished() == 0
	})
}

// phaseOpen reports whether a phase lets its tasks start.
func (v *View) phaseOpen(id PhaseID) bool {
	phase, _ := v.catalog.phase(id)
	return !phase.Capped && len(v.UnmetPhases(id)) == 0
}
