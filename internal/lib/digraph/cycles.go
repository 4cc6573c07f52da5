// Package digraph finds the cycles of a directed graph.
package digraph

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
)

// Show writes a cycle for a message, as in "1 → 2 → 1".
func Show[N any](cycle []N) string { return lists.Join(append(cycle, cycle[0]), " → ", 20) }

// Cycles finds up to most cycles that can be reached from the starts. It keeps
// its own stack, since a chain of dependencies can be very deep.
func Cycles[N comparable](starts []N, edges func(N) []N, most int) (found [][]N) {
	const finished = -1
	depth := map[N]int{} // one more than the place on the path, or finished
	var path []N
	pending := [][]N{starts}
	for len(pending) > 0 && len(found) < most {
		top := &pending[len(pending)-1]
		if len(*top) == 0 {
			pending = pending[:len(pending)-1]
			if len(path) > 0 {
				depth[path[len(path)-1]] = finished
				path = path[:len(path)-1]
			}
			continue
		}
		n := (*top)[0]
		*top = (*top)[1:]
		switch at := depth[n]; {
		case at > 0:
			found = append(found, slices.Clone(path[at-1:]))
		case at == 0:
			path = append(path, n)
			pending = append(pending, edges(n))
			depth[n] = len(path)
		}
	}
	return found
}
