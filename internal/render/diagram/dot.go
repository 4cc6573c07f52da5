package diagram

import (
	"fmt"
	"strings"

	"github.com/stint/stint/workflow/insight"
)

// Dot writes a graph for Graphviz. An arrow points at what waits.
func Dot(g insight.Graph) string {
	var b strings.Builder
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace
	node := func(indent string, n insight.GraphNode) {
		fmt.Fprintf(&b, "%st%d [label=\"%s\\n%s\", fillcolor=%q%s];\n",
			indent, n.ID, escape(label(n.ID, n.Title)), escape(statusText(n)), fill(n.Status), emphasis(n.Critical))
	}
	b.WriteString("digraph stint {\n  rankdir=LR;\n  compound=true;\n  fontname=sans;\n" +
		"  node [shape=box, style=\"rounded,filled\", fontname=sans];\n")
	phases, outside := clusters(g)
	for _, p := range phases {
		fmt.Fprintf(&b, "  subgraph cluster_%d {\n    label=\"Phase %s\";\n", p.ID, escape(label(p.ID, p.Title)))
		// An edge between clusters needs a node in each.
		fmt.Fprintf(&b, "    p%d [shape=point, style=invis];\n", p.ID)
		for _, n := range p.nodes {
			node("    ", n)
		}
		b.WriteString("  }\n")
	}
	for _, n := range outside {
		node("  ", n)
	}
	for _, e := range g.Edges {
		fmt.Fprintf(&b, "  t%d -> t%d [style=solid%s];\n", e.From, e.To, emphasis(e.Critical))
	}
	for _, e := range phaseEdges(g) {
		fmt.Fprintf(&b, "  p%d -> p%d [style=dashed, ltail=cluster_%[1]d, lhead=cluster_%[2]d%s];\n",
			e.from, e.to, emphasis(e.critical))
	}
	return b.String() + "}\n"
}

func emphasis(critical bool) string {
	if !critical {
		return ""
	}
	return fmt.Sprintf(", color=%q, penwidth=3", criticalColor)
}
