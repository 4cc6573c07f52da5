package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/internal/lib/text"
)

const (
	// mostMarkdown is the size from which a text is shown plain: the parser's time can grow with its square.
	mostMarkdown = 32 << 10
	// deepestNesting is how far quotes and lists are indented.
	deepestNesting = 6
)

// safeText is a user's text with no control character but the line break.
func safeText(s string) string { return strings.ReplaceAll(text.Safe(s), "\t", indent) }

// markdown renders a user's text as lines. As on the dashboard, HTML stays text and a line break stays one.
func (p *page) markdown(source string) []string {
	source = safeText(source)
	if len(source) > mostMarkdown {
		return Wrap(source, p.Width)
	}
	d := document{p, []byte(source)}
	root := markdown.NewParser(parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 100),
		util.Prioritized(parser.NewLinkParser(), 200),
		util.Prioritized(parser.NewEmphasisParser(), 500),
	)).Parse(d.source)
	return d.blocks(root, p.Width, 0)
}

type document struct {
	*page
	source []byte
}

// blocks renders the children of a node. Only within a list do they follow each other without a blank line.
func (d document) blocks(parent ast.Node, width, depth int) (lines []string) {
	for node := range parent.Children() {
		if len(lines) > 0 && parent.Kind() != ast.KindListItem {
			lines = append(lines, "")
		}
		lines = append(lines, d.block(node, width, depth)...)
	}
	return lines
}

func (d document) block(node ast.Node, width, depth int) (lines []string) {
	switch node := node.(type) {
	case *ast.Heading:
		return d.paragraph(node, bold, width)
	case *ast.ThematicBreak:
		return []string{d.paint(dim, "────────")}
	case *ast.CodeBlock:
		for _, line := range Wrap(node.Value.Str(d.source), width-len(indent)) {
			lines = append(lines, indent+d.paint(cyan, line))
		}
		return lines
	case *ast.Blockquote:
		return d.nested(node, "│ ", "│ ", width, depth)
	case *ast.List:
		for i, item := range slices.Collect(node.Children()) {
			marker := "• "
			under := "  "
			if node.IsOrdered() {
				marker = fmt.Sprintf("%d. ", node.Start+i)
				under = pad("", len(marker))
			}
			lines = append(lines, d.nested(item, marker, under, width, depth)...)
		}
		return lines
	}
	return d.paragraph(node, "", width)
}

// nested renders a quote or an item of a list, with one prefix on its first line and another on the rest.
func (d document) nested(node ast.Node, first, rest string, width, depth int) []string {
	if depth >= deepestNesting {
		return d.blocks(node, width, depth)
	}
	lines := d.blocks(node, width-cellsOf(first), depth+1)
	prefix := first
	for i := range lines {
		lines[i] = d.paint(dim, prefix) + lines[i]
		prefix = rest
	}
	return lines
}

// styledText is a text with the style of each of its bytes, so that it can be wrapped before it is painted.
type styledText struct {
	strings.Builder
	styles []style
}

// add makes the content safe once more, since an entity such as &#27; stands for a control character.
func (t *styledText) add(s style, content string) {
	content = safeText(content)
	t.WriteString(content)
	t.styles = append(t.styles, slices.Repeat([]style{s}, len(content))...)
}

func (d document) paragraph(node ast.Node, s style, width int) []string {
	var styled styledText
	d.inlines(&styled, node, s)
	plain := styled.String()
	lines := Wrap(plain, width)
	at := 0
	for i, line := range lines {
		at += strings.Index(plain[at:], line)
		lines[i] = d.paintEach(line, styled.styles[at:])
		at += len(line)
	}
	return lines
}

// paintEach paints each stretch of a line that has one style.
func (d document) paintEach(line string, styles []style) string {
	var painted strings.Builder
	start := 0
	for end := 1; end <= len(line); end++ {
		if end == len(line) || styles[end] != styles[start] {
			painted.WriteString(d.paint(styles[start], line[start:end]))
			start = end
		}
	}
	return painted.String()
}

func (d document) inlines(out *styledText, parent ast.Node, s style) {
	for node := range parent.Children() {
		switch node := node.(type) {
		case *ast.Text:
			out.add(s, node.Value.Value(d.source))
			if node.SoftLineBreak() || node.HardLineBreak() {
				out.add("", "\n")
			}
		case *ast.CodeSpan:
			out.add(cyan, node.Value.Value(d.source))
		case *ast.Strong:
			d.inlines(out, node, bold)
		case *ast.Emphasis:
			d.inlines(out, node, italic)
		case *ast.Link:
			d.inlines(out, node, s)
			out.add(dim, " ("+node.Destination.Value(d.source)+")")
		case *ast.Image:
			d.inlines(out, node, s)
			out.add(dim, " ("+node.Destination.Value(d.source)+")")
		}
	}
}
