package table

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// noteLines shows each note whole, under a line that says whose it is.
func (p *page) noteLines(notes []*record.Note) (lines []string) {
	inner := &page{Printer: p.Printer}
	inner.Width -= len(gap)
	for i, n := range notes {
		if i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, p.noteHeading(n))
		body := inner.markdown(n.Body)
		if n.Run != nil { // a command's output is not Markdown
			body = Wrap(safeText(n.Body), inner.Width)
		}
		if n.Place != nil {
			body = append(Wrap(text.Line("On "+n.Place.String()+": "+n.Place.Text), inner.Width), body...)
		}
		if n.ResolvedAt != nil {
			resolved := cmp.Or(string(n.ResolvedAs), "resolved") + " " + p.byWhom(*n.ResolvedAt, n.ResolvedBy)
			if n.Resolution != "" {
				resolved += ": " + n.Resolution
			}
			body = append(body, Wrap(text.Line("→ "+resolved), inner.Width)...)
		}
		for _, line := range body {
			lines = append(lines, gap+line)
		}
	}
	return lines
}

func (p *page) noteHeading(n *record.Note) string {
	what := faint(fmt.Sprintf("%s note %d", n.Kind, n.ID))
	if n.Severity != "" {
		what = cell{text: text.Line(fmt.Sprintf("%s issue %d", n.Severity, n.ID)), style: styleOf(string(n.Severity))}
	}
	var task cell
	if n.TaskID != 0 {
		task = faint(fmt.Sprintf("task %d", n.TaskID))
	}
	return p.dotted(cell{text: clip(text.Line(n.Author), 20), style: bold}, plain(p.relative(n.CreatedAt)), what, task)
}

// briefNote is a note on one line.
func (p *page) briefNote(n *record.Note) string {
	who := fmt.Sprintf("%s, %s: ", clip(text.Line(n.Author), 20), p.relative(n.CreatedAt))
	return p.paint(dim, who) + clip(text.Line(n.Remark()), p.Width-cellsOf(who))
}

func (p *page) issues(issues []*record.Note) {
	type issue = *record.Note
	p.lines(p.rows(list(p, issues, []listColumn[issue]{
		{"ID", 20, false, func(n issue) cell { return idCell(n.ID) }},
		{"TASK", 20, false, func(n issue) cell { return idCell(n.TaskID) }},
		{"SEVERITY", 8, false, func(n issue) cell { return statusCell(n.Severity) }},
		{"STATE", 9, false, issueState},
		{"ISSUE", 0, false, issueText},
		{"OPENED", 14, true, func(n issue) cell { return faint(p.relative(n.CreatedAt)) }},
		{"BY", 12, true, func(n issue) cell { return faint(n.Author) }},
	})))
}

// issueText is the first paragraph, which leaves out such ends as the address of a pull request's comment.
func issueText(n *record.Note) cell {
	first, _, _ := strings.Cut(strings.TrimSpace(n.Remark()), "\n\n")
	return plain(first)
}

func issueState(n *record.Note) cell {
	if n.ResolvedAt == nil {
		return plain("open")
	}
	return faint(cmp.Or(string(n.ResolvedAs), "resolved"))
}
