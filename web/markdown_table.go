package web

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	tableast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// tables finds a rule such as |---|:-:| in a paragraph, and makes a table whose
// header is the line above it and whose rows are the lines below.
//
// A row has the cells that were typed. Goldmark's own parser fits each row to the rule, which
// hides the text of a longer one, and lets a few kilobytes of shorter ones become millions of cells.
type tables struct{}

func (tables) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines, source, parent := paragraph.Source(), reader.Source(), paragraph.Parent()
	if len(lines) < 2 {
		return
	}
	head := slices.IndexFunc(lines[1:], func(line text.Segment) bool { return isTableRule(line.Bytes(source)) })
	if head < 0 {
		return
	}
	table, body := tableast.NewTable(), tableast.NewTableBody()
	table.AppendChild(withCells(tableast.NewTableHeader(), lines[head], source))
	for _, line := range lines[head+2:] {
		body.AppendChild(withCells(tableast.NewTableRow(), line, source))
	}
	table.AppendChild(body)
	parent.InsertAfter(paragraph, table)
	if head == 0 {
		parent.RemoveChild(paragraph)
		return
	}
	lines[head-1] = lines[head-1].TrimRightSpace(source)
	paragraph.SetSource(lines[:head])
}

func isTableRule(line []byte) bool {
	return bytes.Contains(line, []byte("|")) && bytes.Contains(line, []byte("-")) &&
		len(bytes.Trim(line, "|-: \t\r\n")) == 0
}

func withCells(row ast.Node, line text.Segment, source []byte) ast.Node {
	line = trimmed(line, source)
	start := line.Start
	for i := start; i <= line.Stop; i++ {
		if i < line.Stop && (source[i] != '|' || i > start && source[i-1] == '\\') {
			continue
		}
		if outerPipe := i == line.Start || start == line.Stop; !outerPipe {
			cell := tableast.NewTableCell(tableast.AlignNone)
			cell.AppendSource(trimmed(text.NewSegment(start, i), source))
			row.AppendChild(cell)
		}
		start = i + 1
	}
	return row
}

func trimmed(s text.Segment, source []byte) text.Segment {
	return s.TrimLeftSpace(source).TrimRightSpace(source)
}

// cellPipes drops the backslash that keeps a pipe in its cell, where a code span would show it.
type cellPipes struct{}

func (cellPipes) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	inTable := false
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if node.Kind() == tableast.KindTable {
			inTable = entering
		}
		if code, ok := node.(*ast.CodeSpan); ok && entering && inTable {
			code.Value = text.NewMultiLineValueFromString(strings.ReplaceAll(code.Value.Value(reader.Source()), `\|`, "|"),
				text.IdentityDecoder)
		}
		return ast.WalkContinue, nil
	})
}
