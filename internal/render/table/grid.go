package table

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/jsonx"
)

const (
	gap    = "  "
	indent = "    "

	// A column shrinks to comfortable before any other is dropped, and to narrowest at the most.
	comfortable = 28
	narrowest   = 6
)

type column struct {
	name  string
	cells []cell // the heading, then one for each row
	width int
}

func (p *page) grid(rows []jsonx.Object) { p.lines(p.rows(p.fit(p.columns(rows)))) }

// rows draws the headings and the rows of some columns.
func (p *page) rows(columns []column) (lines []string) {
	if len(columns) == 0 {
		return nil
	}
	for i := range columns[0].cells {
		parts := make([]string, len(columns))
		for j, col := range columns {
			c := col.cells[i]
			content := clip(c.text, col.width)
			space := pad("", col.width-cellsOf(content))
			if c.number {
				parts[j] = space + p.paint(c.style, content)
			} else {
				parts[j] = p.paint(c.style, content) + space
			}
		}
		lines = append(lines, strings.Join(parts, gap))
	}
	return lines
}

// columns leaves out those that no row fills.
func (p *page) columns(rows []jsonx.Object) (columns []column) {
	for i, row := range rows {
		at := -1
		for _, member := range p.members(row) {
			known := slices.IndexFunc(columns, func(c column) bool { return c.name == member.Name })
			at++
			if known >= 0 {
				at = known
			} else {
				columns = slices.Insert(columns, at, column{name: member.Name, cells: make([]cell, len(rows)+1)})
			}
			c := p.cell(member.Name, member.Value)
			columns[at].cells[i+1] = c
			columns[at].cells[0] = cell{text: strings.ToUpper(label(member.Name)), style: dim, number: c.number}
		}
	}
	for i := range columns {
		for _, c := range columns[i].cells {
			columns[i].width = max(columns[i].width, cellsOf(c.text))
		}
	}
	return columns
}

// fit narrows the widest columns, and drops the least telling, until the table fits the terminal.
func (p *page) fit(columns []column) []column {
	for !p.picked && p.Width > 0 && needed(columns, comfortable) > p.Width {
		at := leastUseful(columns)
		if at < 0 {
			break
		}
		columns = slices.Delete(columns, at, at+1)
	}
	return p.narrow(columns)
}

// narrow cuts the widest columns until the table fits the terminal.
func (p *page) narrow(columns []column) []column {
	limit := p.Width
	for limit > narrowest && needed(columns, limit) > p.Width {
		limit--
	}
	for i := range columns {
		if limit > 0 {
			columns[i].width = min(columns[i].width, limit)
		}
	}
	return columns
}

// needed is the table's width if no column is wider than limit.
func needed(columns []column, limit int) int {
	total := -len(gap)
	for _, c := range columns {
		total += min(c.width, limit) + len(gap)
	}
	return total
}

// leastUseful returns the column to drop first, or -1 if all are essential.
func leastUseful(columns []column) int {
	essential := []string{"id", "title", "status", "body", "problem", "reason", "at", "actor", "payload"}
	last := -1
	for i, c := range slices.Backward(columns) {
		if slices.Contains(essential, c.name) {
			continue
		}
		uniform := !slices.ContainsFunc(c.cells[1:], func(other cell) bool { return other.text != c.cells[1].text })
		if uniform && len(c.cells) > 2 {
			return i
		}
		last = max(last, i)
	}
	if len(columns) <= 2 {
		return -1
	}
	return last
}
