// Package syntax takes the Markdown of a plan apart, and keeps its text as it was typed.
package syntax

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	source "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/stint/stint/internal/lib/markdown"
)

// A Block is one part of a Markdown document, or of one of its list items.
type Block struct {
	Kind Kind
	Line int
	// Raw is its source, with the blank lines that follow it.
	Raw string
	// Text is a heading without its marks, an item without its marker and
	// indentation, and code without its fences.
	Text  string
	Level int    // of a heading
	Info  string // of a fence
}

// IsClosed reports whether a fence has its last line.
func (b Block) IsClosed() bool {
	_, rest, _ := strings.Cut(strings.TrimSpace(b.Raw), "\n")
	fence, _ := CutFence(rest[strings.LastIndexByte(rest, '\n')+1:])
	return fence != ""
}

// A Kind tells what a [Block] is.
type Kind int

// The kinds.
const (
	Other Kind = iota
	Paragraph
	Heading
	Item
	Fence
	Decoration // a rule or a comment
)

// A Splitter finds the blocks of a text. It leaves inline markup as it was typed.
type Splitter struct{ parser parser.Parser }

// NewSplitter returns one that can be used for many texts.
func NewSplitter() Splitter {
	return Splitter{markdown.NewParser(parser.WithBlockParsers(util.Prioritized(parser.NewHTMLBlockParser(), 900)))}
}

// Split lists the outermost blocks of a text that starts at a line. The items of a list are blocks of their own.
func (s Splitter) Split(text string, line int) []Block {
	data := []byte(text)
	nodes := outermost(s.parser.Parse(data))
	startOf := func(i int) int {
		if i == len(nodes) {
			return len(text)
		}
		return strings.LastIndexByte(text[:position(nodes[i])], '\n') + 1
	}
	blocks := make([]Block, len(nodes))
	line += strings.Count(text[:startOf(0)], "\n")
	for i, node := range nodes {
		blocks[i] = newBlock(node, data, text[startOf(i):startOf(i+1)])
		blocks[i].Line = line
		line += strings.Count(blocks[i].Raw, "\n")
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

func newBlock(node ast.Node, data []byte, raw string) Block {
	b := Block{Raw: raw, Text: strings.TrimSpace(raw)}
	switch node := node.(type) {
	case *ast.Paragraph:
		b.Kind = Paragraph
	case *ast.Heading:
		b.Kind = Heading
		b.Level = node.Level
		b.Text = Unwrap(source.NewLinesFromSegments(node.Source()).Str(data))
	case *ast.ListItem:
		first, rest, _ := strings.Cut(raw, "\n")
		b.Kind = Item
		b.Text = strings.TrimLeft(strings.TrimLeft(first, " \t0123456789")[1:], " \t") + "\n" + Dedent(rest, node.Offset())
	case *ast.CodeBlock:
		if node.CodeBlockKind == ast.CodeBlockKindFenced {
			b.Kind = Fence
			b.Text = strings.TrimSuffix(node.Value.Str(data), "\n")
			b.Info = node.Info.Str(data)
		}
	case *ast.ThematicBreak:
		b.Kind = Decoration
	case *ast.HTMLBlock:
		if node.HTMLBlockKind == ast.HTMLBlockKind2 && strings.HasSuffix(b.Text, "-->") {
			b.Kind = Decoration
		}
	}
	return b
}

// Dedent takes up to so many columns of white space off each line.
func Dedent(text string, columns int) string {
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

// Unwrap joins lines as Markdown shows them.
func Unwrap(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.TrimSpace(strings.Join(lines, " "))
}
