package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

func (c Catalog) indexNote(n *record.Note) {
	c.Set(noteKey(n), "")
	if n.Severity == "" {
		return
	}
	c.indexConflict(n)
	table, other := byte(openIssues), byte(closedIssues)
	if n.ResolvedAt != nil {
		table, other = other, table
	}
	c.Delete(index.Key(other, int64(n.ID)))
	c.Set(index.Key(table, int64(n.ID)), IssueRow{
		ID:         n.ID,
		Task:       n.TaskID,
		Severity:   n.Severity,
		ResolvedAs: n.ResolvedAs,
	}.pack())
}

func (c Catalog) unindexNote(n *record.Note) {
	c.Delete(noteKey(n))
	c.Delete(index.Key(openIssues, int64(n.ID)))
	c.Delete(index.Key(closedIssues, int64(n.ID)))
	c.Delete(conflictKey(n))
}

// Note returns one note.
func (v *View) Note(id record.NoteID) (*record.Note, error) {
	return loadNumbered[*record.Note](v, "note", record.NotesDir, id)
}

// NoteIDs lists a task's notes, oldest first. For task zero it lists the decisions that have no task.
func (v *View) NoteIDs(task record.TaskID) []record.NoteID {
	return lists.Collect(IDs[record.NoteID](v.catalog, index.Key(taskNotes, int64(task))))
}

// Notes returns a task's latest notes, oldest first, and how many it has in all.
// A limit of zero returns them all.
func (v *View) Notes(task record.TaskID, limit int) (notes []*record.Note, total int, err error) {
	if _, err := v.TaskRow(task); err != nil {
		return nil, 0, err
	}
	all := v.NoteIDs(task)
	kept := all
	if limit > 0 {
		kept = all[max(0, len(all)-limit):]
	}
	notes, err = lists.MapErr(kept, v.Note)
	return notes, len(all), err
}

// Decisions lists the project's lasting decisions and those of one plan, or of
// every plan if it is zero.
func (v *View) Decisions(plan record.PlanID) ([]*record.Note, error) {
	notes, err := lists.MapErr(v.NoteIDs(0), v.Note)
	return slices.DeleteFunc(notes, func(n *record.Note) bool { return !n.AppliesTo(plan) }), err
}

// noteKey lists a plan's runs apart from the decisions, which are read far more often.
func noteKey(n *record.Note) string {
	if n.TaskID == 0 && n.Run != nil {
		return index.Key(planRuns, int64(n.PlanID), int64(n.ID))
	}
	return index.Key(taskNotes, int64(n.TaskID), int64(n.ID))
}

// AddNote stores a note without an event of its own.
func (tx *Writer) AddNote(add record.NewNote) (n *record.Note, err error) {
	n = &record.Note{
		UID:       record.NewToken(),
		TaskID:    add.Task,
		Author:    cmp.Or(add.Author, tx.By),
		Kind:      cmp.Or(add.Kind, record.ProgressNote),
		Severity:  add.Severity,
		Body:      add.Body,
		Place:     add.Place,
		Run:       add.Run,
		CreatedAt: tx.now,
	}
	switch {
	case add.Task != 0:
		_, err = tx.TaskRow(add.Task)
	case n.Kind != record.DecisionNote && n.Run == nil || n.Severity != "":
		err = record.Invalid.Errorf("only a decision can stand without a task").WithHint("add --task ID, or --kind decision")
	case add.Plan != 0:
		n.PlanID = add.Plan
		_, err = tx.Plan(add.Plan)
	}
	if err != nil {
		return nil, err
	}
	n.ID, err = NextID[record.NoteID](tx, "note")
	if err != nil {
		return nil, err
	}
	return n, tx.Put(n)
}

// WithOutput returns a copy of some evidence with the end of its run's output, if its note still has that.
func (v *View) WithOutput(e *record.Evidence) *record.Evidence {
	if e == nil || e.Run == nil || e.Note == 0 || e.Run.Output != "" {
		return e
	}
	note, err := v.Note(e.Note)
	if err != nil {
		return e
	}
	run := *e.Run
	_, run.Output, _ = strings.Cut(note.Body, "\n$ "+run.Command+"\n")
	shown := *e
	shown.Run = run.Tail(record.ShownOutput)
	return &shown
}
