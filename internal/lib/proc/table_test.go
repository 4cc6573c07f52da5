//go:build unix

package proc

import (
	"slices"
	"testing"
)

// This is what a Mac shows after a run has been killed: only programs that are not Apple's carry the mark.
func TestAShellWithAHiddenEnvironmentGoesWithItsCommand(t *testing.T) {
	const base = 1 << 30 // above any real pid
	row := func(pid, parent, group int, m marking) candidate {
		return candidate{entry{identity: identity{pid: base + pid}, parent: base + parent, group: base + group}, m}
	}
	table := []candidate{
		row(10, 1, 10, hidden),    // sh -c 'sleep 9 & node agent.js'
		row(11, 10, 10, hidden),   // sleep
		row(12, 10, 10, marked),   // node
		row(20, 1, 20, hidden),    // a stranger's shell
		row(30, 1, 30, unmarked),  // a stranger's build server
		row(31, 30, 30, marked),   // and what it runs for the agent
		row(32, 31, 32, unmarked), // whose child has cleared its environment
	}
	var found []int
	for _, e := range new(members).among(table) {
		found = append(found, e.pid-base)
	}
	slices.Sort(found)
	if want := []int{10, 11, 12, 31, 32}; !slices.Equal(found, want) {
		t.Errorf("found %v, want %v", found, want)
	}
}
