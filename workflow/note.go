package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/index"
)

const notesDir = "notes"

// A Note is an entry in a task's log. With a severity it is also an issue. A
// decision may belong to a plan, or to the whole project, in place of a task,
// and so does the record of a run on a phase's or a plan's work.
type Note struct {
	ID       NoteID   `json:"id"`
	UID      string   `json:"uid"`
	TaskID   TaskID   `json:"task_id"`
	PlanID   PlanID   `json:"plan_id,omitempty"`
	Author   string   `json:"author"`
	Kind     NoteKind `json:"kind"`
	Severity Severity `json:"severity"`
	Body     string   `json:"body"`
	// Run is the command whose outcome the note reports.
	Run *Run `json:"run,omitempty"`
	// Conflict is set on an issue that a merge opened.
	Conflict  *Clash     `json:"conflict,omitempty"`
	CreatedAt time.Time  `json:"created_at"`
	UpdatedAt *time.Time `json:"updated_at,omitempty"`

	ResolvedAt *time.Time `json:"resolved_at"`
	ResolvedBy string     `json:"resolved_by,omitempty"`
	ResolvedAs Resolution `json:"resolved_as,omitempty"`
	Resolution string     `json:"resolution,omitempty"`
}

func (n *Note) path() string { return numberedPath(notesDir, n.ID) }

func (n *Note) faults() (f Faults) {
	f.required("body", n.Body)
	f.name("author", n.Author)
	f.text("body", n.Resolution)
	oneOf(&f, "kind", n.Kind)
	if n.Severity != "" {
		oneOf(&f, "severity", n.Severity)
	}
	return f
}

// key lists a plan's runs apart from the decisions, which are read far more often.
func (n *Note) key() string {
	if n.TaskID == 0 && n.Run != nil {
		return index.Key(planRuns, int64(n.PlanID), int64(n.ID))
	}
	return index.Key(taskNotes, int64(n.TaskID), int64(n.ID))
}

func (n *Note) index(c catalog) {
	c.Set(n.key(), "")
	if n.Severity == "" {
		return
	}
	n.indexClash(c)
	table, other := byte(openIssues), byte(closedIssues)
	if n.ResolvedAt != nil {
		table, other = other, table
	}
	c.Delete(index.Key(other, int64(n.ID)))
	c.Set(index.Key(table, int64(n.ID)), issueRow{n.ID, n.TaskID, n.Severity, n.ResolvedAs}.pack())
}

func (n *Note) unindex(c catalog) {
	c.Delete(n.key())
	c.Delete(index.Key(openIssues, int64(n.ID)))
	c.Delete(index.Key(closedIssues, int64(n.ID)))
	c.Delete(n.clashKey())
}

// Note returns one note.
func (v *View) Note(id NoteID) (*Note, error) { return loadNumbered[*Note](v, "note", notesDir, id) }

func (v *View) noteIDs(task TaskID) []NoteID {
	return collect(ids[NoteID](v.catalog, index.Key(taskNotes, int64(task))))
}

// Notes returns a task's latest notes, oldest first, and how many it has in all.
// A limit of zero returns them all.
func (v *View) Notes(task TaskID, limit int) (notes []*Note, total int, err error) {
	if _, err := v.TaskRow(task); err != nil {
		return nil, 0, err
	}
	all := v.noteIDs(task)
	kept := all
	if limit > 0 {
		kept = all[max(0, len(all)-limit):]
	}
	notes, err = loadEach(kept, v.Note)
	return notes, len(all), err
}

// Decisions lists the project's lasting decisions and those of one plan, or of
// every plan if it is zero.
func (v *View) Decisions(plan PlanID) ([]*Note, error) {
	notes, err := loadEach(v.noteIDs(0), v.Note)
	return slices.DeleteFunc(notes, func(n *Note) bool { return !n.appliesTo(plan) }), err
}

func (n *Note) appliesTo(plan PlanID) bool {
	return n.Conflict == nil && (plan == 0 || n.PlanID == 0 || n.PlanID == plan)
}

// A NewNote describes a note to add. The author defaults to the actor, and the
// kind to progress.
type NewNote struct {
	Task     TaskID
	Plan     PlanID
	Author   string
	Kind     NoteKind
	Severity Severity
	Body     string
	Run      *Run
}

// AddNote appends a note. It is taken from anyone, even a former holder.
func (tx *Tx) AddNote(add NewNote) (*Note, error) {
	n, err := tx.addNote(add)
	if err != nil {
		return nil, err
	}
	noun := "note"
	if n.Severity != "" {
		noun = "issue"
	}
	return n, tx.logNote(n, "add "+noun, noun, n.Author)
}

// addNote stores a note without an event of its own.
func (tx *Tx) addNote(add NewNote) (n *Note, err error) {
	n = &Note{
		UID: newToken(), TaskID: add.Task, Author: cmp.Or(add.Author, tx.actor), Kind: cmp.Or(add.Kind, ProgressNote),
		Severity: add.Severity, Body: add.Body, Run: add.Run, CreatedAt: tx.now,
	}
	switch {
	case add.Task != 0:
		_, err = tx.TaskRow(add.Task)
	case n.Kind != DecisionNote && n.Run == nil || n.Severity != "":
		err = Invalid.Errorf("only a decision can stand without a task").WithHint("add --task ID, or --kind decision")
	case add.Plan != 0:
		n.PlanID = add.Plan
		_, err = tx.Plan(add.Plan)
	}
	if err != nil {
		return nil, err
	}
	if n.ID, err = nextID[NoteID](tx, "note"); err != nil {
		return nil, err
	}
	return n, tx.put(n)
}

// logNote records a change to a note.
func (tx *Tx) logNote(n *Note, verb, label, author string) error {
	payload := fmt.Sprintf("%s:%d", label, n.ID)
	if n.TaskID == 0 {
		tx.describe("%s %d", verb, n.ID)
		tx.emit(storedEvent{Kind: MemoryChanged, Plan: n.PlanID, Payload: payload})
		return nil
	}
	row, _ := tx.catalog.task(n.TaskID)
	tx.describe("%s %d on task %d: %s", verb, n.ID, row.ID, row.Title)
	tx.emit(storedEvent{Kind: Updated, Task: n.TaskID, Payload: payload})
	return tx.signOfLife(n.TaskID, author)
}

// signOfLife refreshes a task's heartbeat if the actor or the author holds it.
func (tx *Tx) signOfLife(id TaskID, author string) error {
	row, _ := tx.catalog.task(id)
	if !row.Held() || row.ClaimedBy != tx.actor && row.ClaimedBy != author {
		return nil
	}
	t, err := tx.Task(row.ID)
	if err != nil {
		return err
	}
	t.HeartbeatAt = new(tx.now)
	return tx.put(t)
}

// UpdateNote replaces a note's text. The history keeps the old one.
func (tx *Tx) UpdateNote(id NoteID, body string) (*Note, error) {
	n, err := tx.Note(id)
	switch {
	case err != nil || n.Body == body:
		return n, err
	case n.Run != nil:
		return nil, Invalid.Errorf("note %d is the record of a run, and stays as it is", id).WithHint("stint note add --task %d --body TEXT", n.TaskID)
	}
	n.Body, n.UpdatedAt = body, new(tx.now)
	return n, cmp.Or(tx.put(n), tx.logNote(n, "update note", "note_updated", ""))
}

// DeleteNote removes a note. The history keeps it.
func (tx *Tx) DeleteNote(id NoteID) (*Note, error) {
	n, err := tx.Note(id)
	if err != nil {
		return nil, err
	}
	if err := tx.checkDeletable(n); err != nil {
		return nil, err
	}
	if err := tx.dropOutput(n); err != nil {
		return nil, err
	}
	tx.remove(n)
	if err := tx.logNote(n, "delete note", "note_deleted", ""); err != nil || n.ResolvedAt != nil {
		return n, err
	}
	return n, tx.afterIssue(n)
}
