package foreign

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// A table has the places of the columns that tell of a task, or -1.
type table struct {
	heads             []string
	id, title, status int
}

// rowsIn makes a step of each row of the tables that have a column such as "Task".
func rowsIn(s *section) (f finding) {
	for _, b := range s.body {
		rows := strings.Split(b.Text, "\n")
		t, ok := tableOf(rows)
		if !ok || b.Kind != syntax.Paragraph {
			f.left = append(f.left, b)
			continue
		}
		for i, row := range rows[2:] {
			line := b.Line + 2 + i
			if st := t.step(cellsOf(row), line); st != nil {
				f.steps = append(f.steps, st)
			} else {
				f.left = append(f.left, syntax.Block{Line: line, Raw: row + "\n"})
			}
		}
	}
	return f
}

func tableOf(rows []string) (t table, ok bool) {
	if len(rows) < 3 || !strings.Contains(rows[1], "|") || strings.Trim(rows[1], "|:- \t") != "" {
		return t, false
	}
	p := patterns()
	t.heads = cellsOf(syntax.WithoutBold(rows[0]))
	t.status = slices.IndexFunc(t.heads, p.status.MatchString)
	t.title = slices.IndexFunc(t.heads, p.titleColumn.MatchString)
	t.id = -1
	for i, cell := range cellsOf(rows[2]) {
		if i < len(t.heads) && p.idColumn.MatchString(t.heads[i]) && isID(cell) {
			t.id = i
			if t.title <= i {
				t.title = slices.IndexFunc(t.heads[i+1:], p.titleColumn.MatchString) + i + 1
			}
		}
	}
	if cells := cellsOf(rows[2]); t.id >= 0 && t.title == t.id && t.status >= 0 { // it tracks work, whatever it calls it
		t.title = slices.Index(cells, slices.MaxFunc(cells, func(a, b string) int { return len(a) - len(b) }))
	}
	return t, t.title > t.id && (t.id >= 0 || !strings.EqualFold(t.heads[t.title], "description"))
}

func isID(cell string) bool { return captionOf(cell+": title").rest == "title" }

func cellsOf(row string) []string {
	cells := strings.Split(strings.Trim(strings.ReplaceAll(row, `\|`, "&#124;"), "| \t"), "|")
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

// step returns nil for a row with no title. The other cells are its description, each under the head of its column.
func (t table) step(cells []string, line int) *step {
	if t.title >= len(cells) || cells[t.title] == "" {
		return nil
	}
	name := cells[t.title]
	if t.id >= 0 && cells[t.id] != "" {
		name = cells[t.id] + ": " + name
	}
	s := &step{caption: captionOf(name), line: line}
	var facts strings.Builder
	for i, cell := range cells {
		if i == t.status {
			s.takeStatus(syntax.WithoutBold(cell))
		}
		if i != t.id && i != t.title && cell != "" {
			facts.WriteString("- " + t.heads[min(i, len(t.heads)-1)] + ": " + cell + "\n")
		}
	}
	s.body = []syntax.Block{{Line: line, Raw: facts.String()}}
	return s
}
