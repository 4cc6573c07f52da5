package workflow

import "slices"

// A GraphQuery picks the tasks of a [Graph]. Its zero value picks all.
type GraphQuery struct {
	Plan  PlanID
	Phase PhaseID
	// Open leaves out the tasks that are finished.
	Open bool
}

// A Graph is what waits for what. The edges between phases are in their rows.
type Graph struct {
	Phases []PhaseSummary `json:"phases"`
	Nodes  []GraphNode    `json:"nodes"`
	Edges  []GraphEdge    `json:"edges"`
	// CriticalPath is the longest chain of unfinished tasks of which each waits
	// for the one before, directly or through its phase.
	CriticalPath []TaskID `json:"critical_path"`
}

// A GraphNode is a task in a [Graph].
type GraphNode struct {
	TaskLine
	Critical bool `json:"critical,omitempty"`
	// Outside marks a task that was not picked, but that a picked one depends on.
	Outside bool `json:"outside,omitempty"`
}

// A GraphEdge says that To waits for From.
type GraphEdge struct {
	From     TaskID `json:"from"`
	To       TaskID `json:"to"`
	Critical bool   `json:"critical,omitempty"`
}

// Graph returns the picked tasks by plan, phase and seq, then the others that they depend on.
func (v *View) Graph(q GraphQuery) Graph {
	hidden := func(row TaskRow) bool { return q.Open && row.Status.Finished() }
	rows := slices.DeleteFunc(collect(v.Tasks(TaskFilter{Plan: q.Plan, Phase: q.Phase})), hidden)
	var g Graph
	places := make(map[TaskID]int, len(rows))
	add := func(n GraphNode) { places[n.ID], g.Nodes = len(g.Nodes), append(g.Nodes, n) }
	for _, row := range rows {
		add(GraphNode{TaskLine: row.TaskLine})
	}
	for _, row := range rows {
		for _, id := range row.DependsOn {
			if _, drawn := places[id]; !drawn {
				dep, exists := v.catalog.task(id)
				if !exists || hidden(dep) {
					continue
				}
				add(GraphNode{TaskLine: dep.TaskLine, Outside: true})
			}
			g.Edges = append(g.Edges, GraphEdge{From: id, To: row.ID})
		}
	}
	g.Phases = slices.DeleteFunc(v.PhaseSummaries(q.Plan), func(p PhaseSummary) bool {
		return q.Phase != 0 && p.ID != q.Phase || q.Open && p.TaskCounts.Unfinished() == 0
	})
	g.markCriticalPath(places)
	return g
}

func (g *Graph) markCriticalPath(places map[TaskID]int) {
	chains := longestChains{waits: g.waits(places), known: map[node]chain{}}
	var end node
	for _, n := range g.Nodes {
		if at := (node{task: n.ID}); !n.Status.Finished() && chains.to(at).tasks > chains.to(end).tasks {
			end = at
		}
	}
	for at := end; at != (node{}); at = chains.to(at).previous {
		if at.task != 0 {
			g.CriticalPath = append(g.CriticalPath, at.task)
			g.Nodes[places[at.task]].Critical = true
		}
	}
	slices.Reverse(g.CriticalPath)
	for i, e := range g.Edges {
		g.Edges[i].Critical = g.Nodes[places[e.To]].Critical && chains.to(node{task: e.To}).previous.task == e.From
	}
}

// waits is [View.waitsFor] within the graph's unfinished tasks.
func (g *Graph) waits(places map[TaskID]int) map[node][]node {
	waits := map[node][]node{}
	for _, e := range g.Edges {
		if !g.Nodes[places[e.From]].Status.Finished() {
			waits[node{task: e.To}] = append(waits[node{task: e.To}], node{task: e.From})
		}
	}
	earlier := map[PhaseID][]node{}
	for _, p := range g.Phases {
		for _, id := range p.DependsOn {
			earlier[p.ID] = append(earlier[p.ID], node{phase: id})
		}
		waits[node{phase: p.ID}] = slices.Clone(earlier[p.ID])
	}
	for _, n := range g.Nodes {
		if task, phase := (node{task: n.ID}), (node{phase: n.PhaseID}); !n.Status.Finished() {
			waits[task], waits[phase] = append(waits[task], earlier[n.PhaseID]...), append(waits[phase], task)
		}
	}
	return waits
}

// A chain is the longest run of tasks that ends at a node.
type chain struct {
	tasks    int
	previous node
}

type longestChains struct {
	waits map[node][]node
	known map[node]chain
}

func (l longestChains) to(end node) chain {
	best, known := l.known[end]
	if known {
		return best
	}
	l.known[end] = best // so that a cycle in a damaged store ends
	for _, before := range l.waits[end] {
		if tasks := l.to(before).tasks; tasks > best.tasks {
			best = chain{tasks, before}
		}
	}
	if end.task != 0 {
		best.tasks++
	}
	l.known[end] = best
	return best
}
