package workflow

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/index"
)

// A node is a task or a phase in the graph of what waits for what. A task waits
// for its dependencies and for those of its phase; a phase waits for its tasks
// and its dependencies.
type node struct {
	task  TaskID
	phase PhaseID
}

func (n node) String() string {
	if n.task == 0 {
		return fmt.Sprintf("phase %d", n.phase)
	}
	return fmt.Sprintf("task %d", n.task)
}

func (v *View) waitsFor(n node) []node {
	row, _ := v.catalog.task(n.task)
	tasks, phaseID := row.DependsOn, row.PhaseID
	if n.task == 0 {
		tasks, phaseID = collect(v.catalog.taskIDsOf(n.phase)), n.phase
	}
	phase, _ := v.catalog.phase(phaseID)
	next := make([]node, 0, len(tasks)+len(phase.DependsOn))
	for _, id := range tasks {
		next = append(next, node{task: id})
	}
	for _, id := range phase.DependsOn {
		next = append(next, node{phase: id})
	}
	return next
}

// checkAcyclic refuses a change that has closed a cycle through one of the nodes.
func (v *View) checkAcyclic(nodes ...node) error {
	nodes = slices.DeleteFunc(nodes, func(n node) bool { return n.task != 0 && !v.awaited(n.task) })
	if found := cycles(nodes, v.waitsFor, 1); len(found) > 0 {
		return Invalid.Errorf("that would close a dependency cycle: %s", showCycle(found[0]))
	}
	return nil
}

// awaited reports whether anything waits for a task. If not, it is on no cycle,
// which spares a new task the walk through all its ancestors.
func (v *View) awaited(id TaskID) bool {
	if len(v.Dependents(id)) > 0 {
		return true
	}
	row, _ := v.catalog.task(id)
	for range v.catalog.Scan(index.Key(phaseWaiters, int64(row.PhaseID))) {
		return true
	}
	return false
}

func showCycle[N any](cycle []N) string { return joinSome(append(cycle, cycle[0]), " → ", 20) }

// cycles finds up to most cycles that can be reached from the starts. It keeps
// its own stack, since a chain of dependencies can be very deep.
func cycles[N comparable](starts []N, edges func(N) []N, most int) (found [][]N) {
	const finished = -1
	depth := map[N]int{} // one more than the place on the path, or finished
	var path []N
	pending := [][]N{starts}
	for len(pending) > 0 && len(found) < most {
		top := &pending[len(pending)-1]
		if len(*top) == 0 {
			if pending = pending[:len(pending)-1]; len(path) > 0 {
				depth[path[len(path)-1]], path = finished, path[:len(path)-1]
			}
			continue
		}
		n := (*top)[0]
		*top = (*top)[1:]
		switch at := depth[n]; {
		case at > 0:
			found = append(found, slices.Clone(path[at-1:]))
		case at == 0:
			path, pending = append(path, n), append(pending, edges(n))
			depth[n] = len(path)
		}
	}
	return found
}
