package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// roomyTitle is the width that titles get before a list shows labels, types and estimates.
const roomyTitle = 36

// A listColumn says how to show one column of a list.
type listColumn[T any] struct {
	heading string
	widest  int  // zero for the one column that takes the room that is left
	extra   bool // it is shown only if that column stays roomy
	cell    func(T) cell
}

// list lays out items in those columns that some item fills.
func list[T any](p *page, items []T, specs []listColumn[T]) []column {
	var columns []column
	var extras []string
	var main string
	for _, spec := range specs {
		col := column{name: spec.heading, cells: []cell{{text: spec.heading, style: dim}}}
		for _, item := range items {
			c := spec.cell(item)
			col.cells = append(col.cells, c)
			col.cells[0].number = c.number
			col.width = max(col.width, cellsOf(c.text))
		}
		if col.width == 0 {
			continue
		}
		col.width = max(col.width, len(spec.heading))
		switch {
		case spec.widest == 0:
			main = spec.heading
		case p.Width > 0:
			col.width = min(col.width, spec.widest)
		}
		if spec.extra {
			extras = append(extras, spec.heading)
		}
		columns = append(columns, col)
	}
	return p.fitAround(columns, main, extras)
}

// fitAround drops extra columns, the last first, until the main one is roomy, and then cuts that one.
func (p *page) fitAround(columns []column, main string, extras []string) []column {
	at := slices.IndexFunc(columns, func(c column) bool { return c.name == main })
	if p.Width <= 0 || at < 0 {
		return columns
	}
	want := columns[at].width
	columns[at].width = 0
	for _, extra := range slices.Backward(extras) {
		if p.Width-needed(columns, p.Width) < min(want, roomyTitle) {
			columns = slices.DeleteFunc(columns, func(c column) bool { return c.name == extra })
		}
	}
	at = slices.IndexFunc(columns, func(c column) bool { return c.name == main })
	columns[at].width = min(want, max(p.Width-needed(columns, p.Width), 2*narrowest))
	return p.narrow(columns)
}

func plain(s string) cell { return cell{text: text.Line(s)} }

func faint(s string) cell { return cell{text: text.Line(s), style: dim} }

func idCell[ID ~int64](id ID) cell {
	if id == 0 {
		return cell{number: true}
	}
	return cell{text: fmt.Sprint(int64(id)), number: true}
}

func statusCell[Status ~string](status Status) cell {
	return cell{text: label(string(status)), style: styleOf(string(status))}
}

// priorityCell is empty for the normal priority, so that the others stand out.
func priorityCell(priority record.Priority) cell {
	switch {
	case priority == record.Normal:
		return cell{}
	case priority < record.Normal:
		return faint(priority.Name())
	case priority == record.High:
		return cell{text: priority.Name(), style: yellow}
	}
	return cell{text: priority.Name(), style: red}
}

func (p *page) taskColumns(tasks []record.TaskLine) []column {
	type task = record.TaskLine
	return list(p, tasks, []listColumn[task]{
		{"ID", 20, false, func(t task) cell { return idCell(t.ID) }},
		{"TITLE", 0, false, func(t task) cell { return plain(t.Title) }},
		{"STATUS", 11, false, func(t task) cell { return statusCell(t.Status) }},
		{"PRI", 6, false, func(t task) cell { return priorityCell(t.Priority) }},
		{"WHO", 12, false, func(t task) cell { return plain(cmp.Or(t.ClaimedBy, t.Assignee)) }},
		{"DUE", 14, false, func(t task) cell { return p.due(t.Due, t.Status) }},
		{"TYPE", 8, true, func(t task) cell { return faint(t.Type) }},
		{"LABELS", 18, true, func(t task) cell { return faint(strings.Join(t.Labels, ", ")) }},
		{"EST", 6, true, func(t task) cell { return faint(string(t.Estimate)) }},
	})
}

func (p *page) tasks(tasks []record.TaskLine) { p.lines(p.rows(p.taskColumns(tasks))) }
