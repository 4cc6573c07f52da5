package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// AddDep makes one task wait for another. It refuses to close a cycle.
func (tx *Tx) AddDep(id, on record.TaskID) (*record.Task, error) {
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
	t.PhaseDeps = lists.Without(t.PhaseDeps, on)
	tx.raw.Describe("make task %d depend on %d", id, on)
	if err := tx.raw.AddEdge(t, on); err != nil {
		return t, err
	}
	return t, tx.CheckAcyclic(state.Node{Task: id})
}

// RemoveDep lets one task stop waiting for another.
func (tx *Tx) RemoveDep(id, on record.TaskID) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(t.DependsOn, on) {
		return nil, record.NotFound.Errorf("task %d does not depend on task %d", id, on).
			WithRemedy(remedy.ShowTask(id))
	}
	tx.raw.Describe("free task %d from %d", id, on)
	return t, tx.raw.RemoveEdge(t, on)
}
