// Package diagram writes a graph of tasks in the languages of Mermaid and Graphviz.
// It only formats what it is given.
package diagram

import (
	"fmt"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

const (
	longestLabel  = 60 // runes
	criticalColor = "#d1242f"
	inkColor      = "#1f2328"
)

// A cluster is a phase and its tasks.
type cluster struct {
	insight.PhaseSummary
	nodes []insight.GraphNode
}

// clusters groups the nodes by phase, and returns apart those from outside.
func clusters(g insight.Graph) (phases []cluster, outside []insight.GraphNode) {
	byPhase := map[record.PhaseID][]insight.GraphNode{}
	for _, n := range g.Nodes {
		if n.Outside {
			outside = append(outside, n)
		} else {
			byPhase[n.PhaseID] = append(byPhase[n.PhaseID], n)
		}
	}
	for _, p := range g.Phases {
		phases = append(phases, cluster{p, byPhase[p.ID]})
	}
	return phases, outside
}

func label[ID ~int64](id ID, title string) string {
	return fmt.Sprintf("%d: %s", id, text.Cut(text.Line(title), longestLabel))
}

// statusText gives a node's status and holder, for a reader who cannot see its colour.
func statusText(n insight.GraphNode) string {
	if n.ClaimedBy == "" {
		return string(n.Status)
	}
	return fmt.Sprintf("%s, %s", n.Status, text.Cut(text.Line(n.ClaimedBy), longestLabel))
}

func fill(status record.TaskStatus) string {
	switch status {
	case record.InProgress:
		return "#ddf4ff"
	case record.InReview:
		return "#fbefff"
	case record.Done:
		return "#dafbe1"
	case record.Blocked:
		return "#ffebe9"
	case record.Abandoned:
		return "#d1d9e0"
	default:
		return "#ffffff"
	}
}
