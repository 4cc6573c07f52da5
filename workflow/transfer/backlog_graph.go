package transfer

import (
	"slices"

	"github.com/stint/stint/internal/lib/digraph"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// A backlogEdge makes one arrival wait for another.
type backlogEdge struct {
	on   *arrival
	kind edgeKind
}

// An edgeKind says how firm an edge is. The weakest on a cycle gives way.
type edgeKind int

const (
	impliedEdge edgeKind = iota // it follows from being a parent or a child
	statedEdge
)

// mostCyclesAtOnce bounds the memory of one search.
const mostCyclesAtOnce = 1000

// lookUp returns the arrival that an item names, or warns that there is none.
func (im *backlogImport) lookUp(from *arrival, relation, key string) *arrival {
	a := im.byKey[key]
	switch {
	case a != nil && a.present():
		return a
	case a == nil:
		from.Warn("its %s %.80s is not in the source, and was left out", relation, key)
	default:
		from.Warn("its %s %.80s was skipped, and was left out", relation, key)
	}
	return nil
}

func (im *backlogImport) findParents() {
	for _, a := range im.arrivals {
		if a.Skip == "" && a.Parent != "" {
			a.parent = im.lookUp(a, "parent", a.Parent)
		}
	}
	parentOf := func(a *arrival) []*arrival { return lists.Without([]*arrival{a.parent}, nil) }
	for _, cycle := range digraph.Cycles(im.arrivals, parentOf, len(im.arrivals)) {
		cycle[0].parent = nil
		cycle[0].Warn("it is its own ancestor, so its parent %s was left out", cycle[0].Parent)
	}
	for _, a := range im.arrivals {
		if a.parent != nil {
			a.parent.children++
		}
	}
}

// findEdges adds to the stated dependencies what a family implies: an open
// parent waits for its children, and an open child for what its ancestors wait for.
func (im *backlogImport) findEdges() {
	for _, a := range im.arrivals {
		if a.Skip != "" {
			continue
		}
		for _, key := range a.Deps {
			a.waitFor(im.lookUp(a, "dependency", key), statedEdge)
		}
	}
	for _, a := range im.arrivals {
		if a.parent != nil {
			a.parent.waitFor(a, impliedEdge)
		}
		for ancestor := a.parent; ancestor != nil; ancestor = ancestor.parent {
			for _, key := range ancestor.Deps {
				if on := im.byKey[key]; on != nil && on.present() && !on.Status.Finished() && !on.descendsFrom(ancestor) {
					a.waitFor(on, impliedEdge)
				}
			}
		}
	}
	im.breakCycles()
}

func (a *arrival) descendsFrom(ancestor *arrival) bool {
	for a != nil && a != ancestor {
		a = a.parent
	}
	return a != nil
}

// waitFor adds an edge, unless it would hold an open task for ever.
func (a *arrival) waitFor(on *arrival, kind edgeKind) {
	switch open := !a.Status.Finished(); {
	case on == nil || on.Standing || !open && kind == impliedEdge:
	case open && (on.Status == record.Abandoned || a.isNew() && on.row.Status == record.Abandoned):
		if kind == statedEdge {
			a.Warn("its dependency %s is abandoned and would never be met, so it was left out", on.Key)
		}
	default:
		a.addEdge(on, kind)
	}
}

func (a *arrival) addEdge(on *arrival, kind edgeKind) {
	if a.awaited == nil {
		a.awaited = map[*arrival]bool{}
	}
	if !a.awaited[on] {
		a.awaited[on] = true
		a.edges = append(a.edges, backlogEdge{on, kind})
	}
}

func (a *arrival) edgeTo(on *arrival) int {
	return slices.IndexFunc(a.edges, func(e backlogEdge) bool { return e.on == on })
}

func (a *arrival) awaits() []*arrival {
	return lists.Map(a.edges, func(e backlogEdge) *arrival { return e.on })
}

func (a *arrival) String() string { return a.Key }

func (im *backlogImport) breakCycles() {
	for found := true; found; {
		found = false
		for _, cycle := range digraph.Cycles(im.arrivals, (*arrival).awaits, mostCyclesAtOnce) {
			found = cutWeakest(cycle) || found
		}
	}
}

// cutWeakest removes one edge of a cycle, unless an earlier cut has opened it.
func cutWeakest(cycle []*arrival) (cut bool) {
	var from *arrival
	var at int
	for i, a := range cycle {
		e := a.edgeTo(cycle[(i+1)%len(cycle)])
		if e < 0 {
			return false
		}
		if from == nil || a.edges[e].kind <= from.edges[at].kind {
			from, at = a, e
		}
	}
	if e := from.edges[at]; e.kind == statedEdge {
		from.Warn("its dependency %s closes the cycle %s, and was left out", e.on.Key, digraph.Show(cycle))
	}
	from.edges = slices.Delete(from.edges, at, at+1)
	return true
}
