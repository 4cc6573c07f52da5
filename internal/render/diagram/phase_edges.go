package diagram

import (
	"slices"

	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// A phaseEdge says that one phase of the graph waits for another.
type phaseEdge struct {
	from, to record.PhaseID
	critical bool
}

func phaseEdges(g insight.Graph) (edges []phaseEdge) {
	waits, phaseOf := phaseWaits{}, map[record.TaskID]record.PhaseID{}
	for _, p := range g.Phases {
		waits[p.ID] = p.DependsOn
	}
	for _, n := range g.Nodes {
		phaseOf[n.ID] = n.PhaseID
	}
	crossed := map[phaseEdge]bool{}
	for i := 1; i < len(g.CriticalPath); i++ {
		for _, e := range waits.route(phaseOf[g.CriticalPath[i-1]], phaseOf[g.CriticalPath[i]], map[record.PhaseID]bool{}) {
			crossed[e] = true
		}
	}
	for _, p := range g.Phases {
		for _, dep := range p.DependsOn {
			if _, drawn := waits[dep]; drawn {
				edges = append(edges, phaseEdge{dep, p.ID, crossed[phaseEdge{from: dep, to: p.ID}]})
			}
		}
	}
	return edges
}

// phaseWaits has the dependencies of each phase that is drawn.
type phaseWaits map[record.PhaseID][]record.PhaseID

// route returns edges that lead from one phase to another, if any do. A critical
// path takes several at once where the phases between have no unfinished task.
func (w phaseWaits) route(from, to record.PhaseID, tried map[record.PhaseID]bool) []phaseEdge {
	if from == to || tried[to] {
		return nil
	}
	tried[to] = true
	if slices.Contains(w[to], from) {
		return []phaseEdge{{from: from, to: to}}
	}
	for _, via := range w[to] {
		if edges := w.route(from, via, tried); edges != nil {
			return append(edges, phaseEdge{from: via, to: to})
		}
	}
	return nil
}
