package diagram

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// Mermaid writes a flowchart. An arrow points at what waits.
func Mermaid(g insight.Graph) string {
	var b strings.Builder
	node := func(indent string, n insight.GraphNode) {
		fmt.Fprintf(&b, "%st%d[\"%s<br>%s\"]:::%s\n", indent, n.ID, mermaidText(label(n.ID, n.Title)),
			mermaidText(statusText(n)), n.Status)
	}
	b.WriteString("flowchart LR\n")
	phases, outside := clusters(g)
	for _, p := range phases {
		fmt.Fprintf(&b, "  subgraph p%d[\"Phase %s\"]\n", p.ID, mermaidText(label(p.ID, p.Title)))
		for _, n := range p.nodes {
			node("    ", n)
		}
		b.WriteString("  end\n")
	}
	for _, n := range outside {
		node("  ", n)
	}
	mermaidEdges(&b, g)
	for _, status := range record.TaskStatus("").Choices() {
		fmt.Fprintf(&b, "  classDef %s fill:%s,color:%s\n", status, fill(record.TaskStatus(status)), inkColor)
	}
	fmt.Fprintf(&b, "  classDef critical stroke:%s,stroke-width:3px\n", criticalColor)
	for _, id := range g.CriticalPath {
		fmt.Fprintf(&b, "  class t%d critical\n", id)
	}
	return b.String()
}

func mermaidEdges(b *strings.Builder, g insight.Graph) {
	var critical []string // links are styled by their number
	for i, e := range g.Edges {
		fmt.Fprintf(b, "  t%d --> t%d\n", e.From, e.To)
		if e.Critical {
			critical = append(critical, strconv.Itoa(i))
		}
	}
	for i, e := range phaseEdges(g) {
		fmt.Fprintf(b, "  p%d -.-> p%d\n", e.from, e.to)
		if e.critical {
			critical = append(critical, strconv.Itoa(len(g.Edges)+i))
		}
	}
	if critical != nil {
		fmt.Fprintf(b, "  linkStyle %s stroke:%s,stroke-width:3px\n", strings.Join(critical, ","), criticalColor)
	}
}

// mermaidText writes as an entity whatever could be read as Mermaid, Markdown,
// HTML, an icon or a formula.
func mermaidText(s string) string {
	var b strings.Builder
	runes := []rune(" " + s + " ")
	for i := 1; i < len(runes)-1; i++ {
		if r := runes[i]; isInert(runes[i-1], r, runes[i+1]) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return strings.ReplaceAll(b.String(), "direction ", "direction#32;") // "direction TB" is a statement anywhere on a line
}

// isInert reports whether Mermaid shows r as it is, between two other runes.
func isInert(before, r, after rune) bool {
	switch r {
	case ':':
		return after == ' '
	case '_':
		return unicode.IsLetter(before) && unicode.IsLetter(after)
	case 'ﬂ', '¶': // Mermaid spells its own entities with these
		return false
	}
	return r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,.-/?'()", r)
}
