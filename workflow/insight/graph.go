package insight

import (
	"cmp"
	"maps"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A GraphQuery picks the tasks of a [Graph]. Its zero value picks all but those that ended plans gave up.
type GraphQuery struct {
	Plan  record.PlanID
	Phase record.PhaseID
	// Open leaves out the tasks that are finished.
	Open bool
}

// A Graph is what waits for what. The edges between phases are in their rows.
type Graph struct {
	Phases []PhaseSummary `json:"phases"`
	Nodes  []GraphNode    `json:"nodes"`
	Edges  []GraphEdge    `json:"edges"`
	// CriticalPath is the longest chain of unfinished tasks of which each waits
	// for the one before, directly or through its phase. Its length is the sum of their estimates.
	CriticalPath []record.TaskID `json:"critical_path"`
}

// A GraphNode is a task in a [Graph].
type GraphNode struct {
	record.TaskLine
	Critical bool `json:"critical,omitempty"`
	// Outside marks a task that was not picked, but that a picked one depends on.
	Outside bool `json:"outside,omitempty"`
	// GivenUp marks a task that its plan ended without. It is never on the critical path.
	GivenUp bool `json:"given_up,omitempty"`
}

// remains reports whether the task is still to be done.
func (n GraphNode) remains() bool { return !n.Status.Finished() && !n.GivenUp }

// A GraphEdge says that To waits for From.
type GraphEdge struct {
	From     record.TaskID `json:"from"`
	To       record.TaskID `json:"to"`
	Critical bool          `json:"critical,omitempty"`
}

// GraphOf returns the picked tasks by plan, phase and seq, then the others that they depend on.
func GraphOf(v *workflow.View, q GraphQuery) Graph {
	hidden := func(row record.TaskRow) bool { return q.Open && row.Status.Finished() }
	rows := slices.DeleteFunc(lists.Collect(v.Tasks(record.TaskFilter{Plan: q.Plan, Phase: q.Phase})), hidden)
	ended := endedPlansOf(v)
	whole := q.Plan == 0 && q.Phase == 0
	if whole {
		rows = slices.DeleteFunc(rows, ended.gaveUp)
	}
	var g Graph
	places := make(map[record.TaskID]int, len(rows))
	add := func(n GraphNode) { places[n.ID], g.Nodes = len(g.Nodes), append(g.Nodes, n) }
	for _, row := range rows {
		add(GraphNode{TaskLine: row.TaskLine, GivenUp: ended.gaveUp(row)})
	}
	for _, row := range rows {
		for _, id := range row.DependsOn {
			if _, drawn := places[id]; !drawn {
				dep, exists := v.LookupTask(id)
				if !exists || hidden(dep) {
					continue
				}
				add(GraphNode{TaskLine: dep.TaskLine, Outside: true, GivenUp: ended.gaveUp(dep)})
			}
			g.Edges = append(g.Edges, GraphEdge{From: id, To: row.ID})
		}
	}
	g.Phases = slices.DeleteFunc(PhaseSummaries(v, q.Plan), func(p PhaseSummary) bool {
		if whole && ended[p.PlanID] {
			return q.Open || p.TaskCounts.Done == 0
		}
		return q.Phase != 0 && p.ID != q.Phase || q.Open && p.TaskCounts.Unfinished() == 0
	})
	g.markCriticalPath(places)
	return g
}

func (g *Graph) markCriticalPath(places map[record.TaskID]int) {
	chains := longestChains{waits: g.waits(places), hours: g.hours(), known: map[state.Node]chain{}}
	var end state.Node
	for _, n := range g.Nodes {
		if at := (state.Node{Task: n.ID}); n.remains() && chains.to(at).longerThan(chains.to(end)) {
			end = at
		}
	}
	for at := end; at != (state.Node{}); at = chains.to(at).previous {
		if at.Task != 0 {
			g.CriticalPath = append(g.CriticalPath, at.Task)
			g.Nodes[places[at.Task]].Critical = true
		}
	}
	slices.Reverse(g.CriticalPath)
	for i, e := range g.Edges {
		g.Edges[i].Critical = g.Nodes[places[e.To]].Critical &&
			chains.to(state.Node{Task: e.To}).previous.Task == e.From
	}
}

// waits is [waitsFor] within the graph's unfinished tasks.
func (g *Graph) waits(places map[record.TaskID]int) map[state.Node][]state.Node {
	waits := map[state.Node][]state.Node{}
	for _, e := range g.Edges {
		if g.Nodes[places[e.From]].remains() {
			waits[state.Node{Task: e.To}] = append(waits[state.Node{Task: e.To}], state.Node{Task: e.From})
		}
	}
	earlier := map[record.PhaseID][]state.Node{}
	for _, p := range g.Phases {
		for _, id := range p.DependsOn {
			earlier[p.ID] = append(earlier[p.ID], state.Node{Phase: id})
		}
		waits[state.Node{Phase: p.ID}] = slices.Clone(earlier[p.ID])
	}
	for _, n := range g.Nodes {
		if task, phase := (state.Node{Task: n.ID}), (state.Node{Phase: n.PhaseID}); n.remains() {
			waits[task], waits[phase] = append(waits[task], earlier[n.PhaseID]...), append(waits[phase], task)
		}
	}
	return waits
}

// hours gives each unfinished task its estimate, or else the median of theirs. It is empty if none has one.
func (g *Graph) hours() map[record.TaskID]float64 {
	hours := map[record.TaskID]float64{}
	for _, n := range g.Nodes {
		if h, estimated := n.Estimate.Hours(); estimated && n.remains() {
			hours[n.ID] = h
		}
	}
	sorted := slices.Sorted(maps.Values(hours))
	if len(sorted) == 0 {
		return hours
	}
	median := (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
	for _, n := range g.Nodes {
		if _, estimated := hours[n.ID]; !estimated {
			hours[n.ID] = median
		}
	}
	return hours
}

// A chain is the longest run of tasks that ends at a node.
type chain struct {
	hours    float64
	tasks    int
	previous state.Node
}

// longerThan goes by the estimates, and where those are equal or absent by the number of tasks.
func (c chain) longerThan(other chain) bool {
	return cmp.Or(cmp.Compare(c.hours, other.hours), c.tasks-other.tasks) > 0
}

type longestChains struct {
	waits map[state.Node][]state.Node
	hours map[record.TaskID]float64
	known map[state.Node]chain
}

func (l longestChains) to(end state.Node) chain {
	best, known := l.known[end]
	if known {
		return best
	}
	l.known[end] = best // so that a cycle in a damaged store ends
	for _, before := range l.waits[end] {
		if c := l.to(before); c.longerThan(best) {
			best = chain{hours: c.hours, tasks: c.tasks, previous: before}
		}
	}
	if end.Task != 0 {
		best.hours += l.hours[end.Task]
		best.tasks++
	}
	l.known[end] = best
	return best
}
