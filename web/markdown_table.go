package web

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// tables makes a table of the lines of a paragraph from the one above a rule, such as |---|:-:|, on.
type tables struct{}

// A tablePart is a table, a row or a cell. It borrows the kind of raw HTML, which is never parsed.
type tablePart struct {
	ast.BaseBlock
	tag string
}

func (*tablePart) Kind() ast.NodeKind              { return ast.KindHTMLBlock }
func (p *tablePart) Dump(source []byte, level int) { ast.DumpHelper(p, source, level, nil, nil) }

func (tables) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindHTMLBlock, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		opening := "</"
		if entering {
			opening = "<"
		}
		_, err := w.WriteString(opening + node.(*tablePart).tag + ">")
		return ast.WalkContinue, err
	})
}

func (tables) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines, source, parent := paragraph.Lines(), reader.Source(), paragraph.Parent()
	rule := 1
	for rule < lines.Len() && !isTableRule(lines.At(rule), source) {
		rule++
	}
	if rule >= lines.Len() {
		return
	}
	table := &tablePart{tag: "table"}
	table.AppendChild(table, tableRow("th", lines.At(rule-1), source))
	for _, line := range lines.Sliced(rule+1, lines.Len()) {
		table.AppendChild(table, tableRow("td", line, source))
	}
	parent.InsertAfter(parent, paragraph, table)
	if lines.SetSliced(0, rule-1); lines.Len() == 0 {
		parent.RemoveChild(parent, paragraph)
	}
}

func isTableRule(line text.Segment, source []byte) bool {
	content := line.Value(source)
	return bytes.Contains(content, []byte("|")) && bytes.Contains(content, []byte("-")) && len(bytes.Trim(content, "|-: \t\r\n")) == 0
}

func tableRow(cellTag string, line text.Segment, source []byte) *tablePart {
	row := &tablePart{tag: "tr"}
	line = trimmed(line, source)
	start := line.Start
	for i := start; i <= line.Stop; i++ {
		if i < line.Stop && (source[i] != '|' || i > start && source[i-1] == '\\') {
			continue
		}
		if outerPipe := i == line.Start || start == line.Stop; !outerPipe {
			cell := &tablePart{tag: cellTag}
			cell.Lines().Append(trimmed(text.NewSegment(start, i), source))
			row.AppendChild(row, cell)
		}
		start = i + 1
	}
	return row
}

func trimmed(s text.Segment, source []byte) text.Segment {
	s = s.TrimLeftSpace(source)
	return s.TrimRightSpace(source)
}
