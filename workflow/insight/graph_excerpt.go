package insight

import (
	"slices"

	"github.com/stint/stint/workflow/record"
)

// edgesPerTask bounds a [GraphExcerpt] in which every task of a phase waits for every task of another.
const edgesPerTask = 8

// A GraphExcerpt is as much of a [Graph] as a person can take in.
type GraphExcerpt struct {
	Graph
	// CriticalLength counts the whole critical path, of which the excerpt may have only a part.
	CriticalLength int `json:"critical_length"`
	// Omitted counts the tasks with an edge that are left out, and Unlinked those without any.
	Omitted  int `json:"omitted"`
	Unlinked int `json:"unlinked"`
}

// Excerpt keeps at most so many tasks, those nearest to the critical path first.
// Given a focus, it keeps only that task and those that edges lead to from it.
// Of the phases it keeps those that wait or are waited for.
func (g Graph) Excerpt(focus record.TaskID, most int) GraphExcerpt {
	x := excerpter{most: most, neighbours: map[record.TaskID][]record.TaskID{}, kept: map[record.TaskID]bool{}}
	for _, e := range g.Edges {
		x.neighbours[e.From] = append(x.neighbours[e.From], e.To)
		x.neighbours[e.To] = append(x.neighbours[e.To], e.From)
	}
	if len(g.CriticalPath) == 1 { // any lone task is such a path
		g.CriticalPath = nil
	}
	if focus != 0 {
		x.spread(focus)
	} else {
		x.spread(g.CriticalPath...)
		for _, e := range g.Edges {
			x.spread(e.From)
		}
	}
	return x.cut(g)
}

type excerpter struct {
	most, edges int
	neighbours  map[record.TaskID][]record.TaskID
	kept        map[record.TaskID]bool
}

// spread keeps tasks breadth first, while there is room.
func (x *excerpter) spread(start ...record.TaskID) {
	for queue := slices.Clone(start); len(queue) > 0 && len(x.kept) < x.most &&
		x.edges < x.most*edgesPerTask; queue = queue[1:] {
		if x.kept[queue[0]] {
			continue
		}
		x.kept[queue[0]] = true
		for _, other := range x.neighbours[queue[0]] {
			if x.kept[other] {
				x.edges++
			} else {
				queue = append(queue, other)
			}
		}
	}
}

func (x *excerpter) cut(g Graph) GraphExcerpt {
	out := GraphExcerpt{CriticalLength: len(g.CriticalPath)}
	for _, n := range g.Nodes {
		switch {
		case x.kept[n.ID]:
			n.Critical = n.Critical && out.CriticalLength > 0
			out.Nodes = append(out.Nodes, n)
		case len(x.neighbours[n.ID]) > 0:
			out.Omitted++
		default:
			out.Unlinked++
		}
	}
	out.Edges = slices.DeleteFunc(slices.Clone(g.Edges), func(e GraphEdge) bool {
		return !x.kept[e.From] || !x.kept[e.To]
	})
	out.CriticalPath = slices.DeleteFunc(slices.Clone(g.CriticalPath), func(id record.TaskID) bool {
		return !x.kept[id]
	})
	out.Phases = linkedPhases(g.Phases)
	out.Phases = out.Phases[:min(len(out.Phases), x.most)]
	return out
}

func linkedPhases(phases []PhaseSummary) []PhaseSummary {
	awaited := map[record.PhaseID]bool{}
	for _, p := range phases {
		for _, id := range p.DependsOn {
			awaited[id] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(phases), func(p PhaseSummary) bool {
		return len(p.DependsOn) == 0 && !awaited[p.ID]
	})
}
