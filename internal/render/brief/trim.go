package brief

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// An allowance limits the context in a brief: the rows of a list, the notes, and the runes of a text. omitted
// collects what was cut.
type allowance struct {
	rows, notes, runes int
	omitted            []string
}

func (a allowance) trim(full *insight.Context) (*insight.Context, []string) {
	c := *full
	task, phase := *c.Task.Task, *c.Phase
	c.Task.Task = &task
	c.Phase = &phase

	at := slices.IndexFunc(c.SiblingTasks, func(r record.TaskRow) bool { return r.ID == task.ID })
	c.SiblingTasks = a.taskRows("sibling tasks", c.SiblingTasks, at)
	c.DependsOnDetail = a.taskRows("dependencies", c.DependsOnDetail, 0)
	c.BlocksDetail = a.taskRows("dependents", c.BlocksDetail, 0)
	at = slices.IndexFunc(c.PhasesInPlan, func(r record.PhaseRow) bool { return r.ID == phase.ID })
	c.PhasesInPlan = around(&a, "phases", c.PhasesInPlan, at, a.rows)
	for i := range c.PhasesInPlan {
		a.shorten("long titles", &c.PhasesInPlan[i].Title)
	}

	if older := c.NoteCount - len(c.RecentNotes); older > 0 {
		a.omit(fmt.Sprintf("%d older notes", older))
	}
	c.RecentNotes = a.latestNotes("recent notes", c.RecentNotes)
	c.DeferredFindings = a.latestNotes("deferred findings", c.DeferredFindings)
	c.Artifacts = around(&a, "artifacts", c.Artifacts, 0, a.notes)
	for i := range c.Artifacts {
		a.shorten("long titles", &c.Artifacts[i].Title)
	}
	c.Skills = a.bindings(c.Skills)
	c.Docs = a.bindings(c.Docs)

	const mostIDs = 100
	task.DependsOn = around(&a, "dependency ids", task.DependsOn, 0, mostIDs)
	c.Task.Blocks = around(&a, "dependent ids", c.Task.Blocks, 0, mostIDs)
	c.OpenIssues = around(&a, "open issue ids", c.OpenIssues, 0, mostIDs)
	task.Links = around(&a, "links", task.Links, 0, a.rows)
	task.Reviews = around(&a, "verdicts", task.Reviews, len(task.Reviews), a.notes)
	task.PhaseDeps = nil
	task.Fenced = nil
	dropWork(&task)

	phase.Acceptance = around(&a, "phase criteria", phase.Acceptance, 0, a.rows)
	for i := range phase.Acceptance {
		a.shorten("long phase criteria", &phase.Acceptance[i])
	}
	phase.Gates = around(&a, "phase gates", phase.Gates, 0, a.notes)
	phase.Reviews = around(&a, "phase verdicts", phase.Reviews, len(phase.Reviews), a.notes)
	phase.Evidence = nil
	for i := range phase.Reviews {
		a.shorten("long notes", &phase.Reviews[i].Body)
	}
	for _, field := range []*string{
		&c.Project.Name, &c.Project.Description, &c.Plan.Title, &c.Plan.Description,
		&c.Plan.Perspective, &phase.Title, &phase.Description,
	} {
		a.shorten("long descriptions", field)
	}
	return &c, a.omitted
}

// dropWork takes out what lists every changed file, repeats a run's output, or means something only to stint.
func dropWork(task *record.Task) {
	task.Starts = nil
	task.LinkedIn = ""
	task.Work = nil
	task.Evidence = slices.Clone(task.Evidence)
	for i := range task.Links {
		task.Links[i].Landed = nil
	}
	for i := range task.Evidence {
		task.Evidence[i].Run = nil
	}
}

func (a *allowance) omit(what string) {
	if !slices.Contains(a.omitted, what) {
		a.omitted = append(a.omitted, what)
	}
}

func (a *allowance) shorten(what string, field *string) {
	if short := text.Cut(*field, a.runes); short != *field {
		*field = short
		a.omit("the ends of " + what)
	}
}

// around copies the n items that are nearest to a position.
func around[T any](a *allowance, what string, items []T, at, n int) []T {
	if len(items) > n {
		a.omit(fmt.Sprintf("%d %s", len(items)-n, what))
		items = items[max(0, min(at-n/2, len(items)-n)):][:n]
	}
	return slices.Clone(items)
}

func (a *allowance) taskRows(what string, rows []record.TaskRow, at int) []record.TaskRow {
	rows = around(a, what, rows, at, a.rows)
	for i := range rows {
		a.shorten("long titles", &rows[i].Title)
	}
	return rows
}

// bindings keeps every path, and the descriptions of the first few.
func (a *allowance) bindings(bound []insight.Binding) []insight.Binding {
	bound = slices.Clone(bound)
	for i := a.notes; i < len(bound); i++ {
		if bound[i].Description != "" {
			bound[i].Description = ""
			a.omit("descriptions of skills and docs")
		}
	}
	return bound
}

func (a *allowance) latestNotes(what string, notes []*record.Note) []*record.Note {
	notes = around(a, what, notes, len(notes), a.notes)
	for i, note := range notes {
		notes[i] = new(*note)
		notes[i].Run = nil
		a.shorten("long notes", &notes[i].Body)
		a.shorten("long notes", &notes[i].Resolution)
	}
	return notes
}
