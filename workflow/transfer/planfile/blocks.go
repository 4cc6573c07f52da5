package planfile

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	source "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stint/stint/internal/lib/markdown"
)

// A block is one part of a Markdown document, or of one of its list items.
type block struct {
	kind blockKind
	line int
	// raw is its source, with the blank lines that follow it.
	raw string
	// text is a heading without its marks, an item without its marker and
	// indentation, and code without its fences.
	text  string
	level int    // of a heading
	info  string // of a fence
}

type blockKind int

const (
	otherBlock blockKind = iota
	paragraph
	heading
	item
	fence
	decoration // a rule or a comment
)

// A splitter finds the blocks of a text. It leaves inline markup as it was typed.
type splitter struct{ parser parser.Parser }

func newSplitter() splitter {
	return splitter{markdown.NewParser(parser.WithBlockParsers(util.Prioritized(parser.NewHTMLBlockParser(), 900)))}
}

// split lists the outermost blocks of a text that starts at a line. The items of a list are blocks of their own.
func (s splitter) split(text string, line int) []block {
	data := []byte(text)
	nodes := outermost(s.parser.Parse(data))
	startOf := func(i int) int {
		if i == len(nodes) {
			return len(text)
		}
		return strings.LastIndexByte(text[:position(nodes[i])], '\n') + 1
	}
	blocks := make([]block, len(nodes))
	line += strings.Count(text[:startOf(0)], "\n")
	for i, node := range nodes {
		blocks[i] = newBlock(node, data, text[startOf(i):startOf(i+1)])
		blocks[i].line = line
		line += strings.Count(blocks[i].raw, "\n")
	}
	return blocks
}

func position(node ast.Node) int {
	if p, ok := node.(*ast.Paragraph); ok {
		return p.Source()[0].Start // its Pos is -1 if it has only one line
	}
	return node.Pos()
}

func outermost(parent ast.Node) (nodes []ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() == ast.KindList {
			nodes = append(nodes, outermost(node)...)
		} else {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func newBlock(node ast.Node, data []byte, raw string) block {
	b := block{raw: raw, text: strings.TrimSpace(raw)}
	switch node := node.(type) {
	case *ast.Paragraph:
		b.kind = paragraph
	case *ast.Heading:
		b.kind = heading
		b.level = node.Level
		b.text = unwrap(source.NewLinesFromSegments(node.Source()).Str(data))
	case *ast.ListItem:
		first, rest, _ := strings.Cut(raw, "\n")
		b.kind = item
		b.text = strings.TrimLeft(strings.TrimLeft(first, " \t0123456789")[1:], " \t") + "\n" + dedent(rest, node.Offset())
	case *ast.CodeBlock:
		if node.CodeBlockKind == ast.CodeBlockKindFenced {
			b.kind = fence
			b.text = strings.TrimSuffix(node.Value.Str(data), "\n")
			b.info = node.Info.Str(data)
		}
	case *ast.ThematicBreak:
		b.kind = decoration
	case *ast.HTMLBlock:
		if node.HTMLBlockKind == ast.HTMLBlockKind2 && strings.HasSuffix(b.text, "-->") {
			b.kind = decoration
		}
	}
	return b
}

// dedent takes up to so many columns of white space off each line.
func dedent(text string, columns int) string {
	const tabStop = 4
	var out strings.Builder
	for line := range strings.Lines(text) {
		column := 0
		for ; column < columns && line != "" && (line[0] == ' ' || line[0] == '\t'); line = line[1:] {
			column++
			if line[0] == '\t' {
				column += (tabStop - column%tabStop) % tabStop
			}
		}
		out.WriteString(strings.Repeat(" ", max(0, column-columns)) + line)
	}
	return out.String()
}

// unwrap joins lines as Markdown shows them.
func unwrap(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.TrimSpace(strings.Join(lines, " "))
}
