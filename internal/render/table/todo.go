package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/attention"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/remedy"
)

func (p *page) todo(todo insight.Todo) {
	// One table for both lists keeps their columns in line.
	var rows []string
	if tasks := slices.Concat(todo.Overdue, todo.Assigned); len(tasks) > 0 {
		rows = p.rows(p.taskColumns(tasks))[1:]
	}
	var waiting []string
	for _, w := range todo.Waiting {
		waiting = append(waiting, p.concern(w)...)
	}
	lines := slices.Concat(
		p.section(counted("OVERDUE", len(todo.Overdue), todo.OverdueTotal), rows[:len(todo.Overdue)]),
		p.section(counted("YOURS", len(todo.Assigned), todo.AssignedTotal), rows[len(todo.Overdue):]),
		p.section(counted("WAITING FOR A PERSON", len(todo.Waiting), todo.WaitingTotal), waiting),
	)
	if len(lines) == 0 {
		lines = []string{"", p.clip("Nothing needs you, " + text.Line(todo.Actor) + ".")}
	}
	p.lines(lines[1:])
	p.line("")
	first := text.Count(todo.OpenTasks, "open task") + ": stint board"
	switch {
	case todo.OverdueTotal+todo.AssignedTotal+todo.WaitingTotal > len(rows)+len(todo.Waiting):
		first = "All: stint todo --limit 0"
	case todo.OpenTasks == 0:
		first = "Add a task: stint task create TITLE"
	}
	p.say(dim, first+" · Commands: stint --help")
}

func counted(heading string, shown, total int) string {
	if shown == total {
		return heading
	}
	return fmt.Sprintf("%s (%d of %d)", heading, shown, total)
}

// concern shows what waits, and under it the command that deals with it.
func (p *page) concern(w insight.Waiting) []string {
	subject := w.Title
	switch {
	case w.TaskID != 0:
		subject = fmt.Sprintf("#%d %s", w.TaskID, w.Title)
	case w.PhaseID != 0:
		subject = fmt.Sprintf("phase %d: %s", w.PhaseID, w.Title)
	case w.PlanID != 0:
		subject = fmt.Sprintf("plan %d: %s", w.PlanID, w.Title)
	}
	if w.Detail != "" {
		subject = text.Cut(subject, roomyTitle) + " · " + w.Detail
	}
	kind := pad(string(w.Kind), len(attention.SyncConflict)) + gap
	line := p.clip(kind + text.Line(subject))
	if rest, whole := strings.CutPrefix(line, kind); whole {
		line = p.paint(cmp.Or(styleOf(string(w.Kind)), yellow), kind) + rest
	}
	lines := []string{line}
	if w.URL != "" {
		lines = append(lines, pad("", len(kind))+text.Line(w.URL))
	}
	for _, step := range append([]remedy.Remedy{w.Next}, w.Others...) {
		lines = append(lines, pad("", len(kind))+p.paint(cyan, text.Line(step.String())))
	}
	return lines
}
