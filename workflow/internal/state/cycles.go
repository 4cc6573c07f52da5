package state

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/digraph"
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// A Node is a task or a phase in the graph of what waits for what. A task waits
// for its dependencies and for those of its phase; a phase waits for its tasks
// and its dependencies.
type Node struct {
	Task  record.TaskID
	Phase record.PhaseID
}

func (n Node) String() string {
	if n.Task == 0 {
		return fmt.Sprintf("phase %d", n.Phase)
	}
	return fmt.Sprintf("task %d", n.Task)
}

// WaitsFor lists the nodes that a node waits for directly.
func (v *View) WaitsFor(n Node) []Node {
	row, _ := v.LookupTask(n.Task)
	tasks, phaseID := row.DependsOn, row.PhaseID
	if n.Task == 0 {
		tasks, phaseID = lists.Collect(v.TaskIDsIn(n.Phase)), n.Phase
	}
	phase, _ := v.LookupPhase(phaseID)
	next := make([]Node, 0, len(tasks)+len(phase.DependsOn))
	for _, id := range tasks {
		next = append(next, Node{Task: id})
	}
	for _, id := range phase.DependsOn {
		next = append(next, Node{Phase: id})
	}
	return next
}

// CheckAcyclic refuses a change that has closed a cycle through one of the nodes.
func (v *View) CheckAcyclic(nodes ...Node) error {
	nodes = slices.DeleteFunc(nodes, func(n Node) bool { return n.Task != 0 && !v.Awaited(n.Task) })
	if found := digraph.Cycles(nodes, v.WaitsFor, 1); len(found) > 0 {
		return record.Invalid.Errorf("that would close a dependency cycle: %s", digraph.Show(found[0]))
	}
	return nil
}

// Awaited reports whether anything waits for a task. If not, it is on no cycle,
// which spares a new task the walk through all its ancestors.
func (v *View) Awaited(id record.TaskID) bool {
	if len(v.Dependents(id)) > 0 {
		return true
	}
	row, _ := v.LookupTask(id)
	for range v.catalog.Scan(index.Key(phaseWaiters, int64(row.PhaseID))) {
		return true
	}
	return false
}

// Owner returns the task or phase that the node stands for.
func (n Node) Owner() record.Owner { return record.Owner{Phase: n.Phase, Task: n.Task} }
