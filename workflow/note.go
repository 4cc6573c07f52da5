package workflow

import (
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// AddNote appends a note. It is taken from anyone, even a former holder.
func (tx *Tx) AddNote(add record.NewNote) (*record.Note, error) {
	n, err := tx.raw.AddNote(add)
	if err != nil {
		return nil, err
	}
	if n.Severity != "" {
		return n, tx.logNote(n, "add issue", event.IssueOpened, n.Author)
	}
	return n, tx.logNote(n, "add note", event.NoteAdded, n.Author)
}

// logNote records a change to a note.
func (tx *Tx) logNote(n *record.Note, verb string, action event.NoteAction, author string) error {
	payload := event.NoteChange{Action: action, Note: n.ID}
	if n.TaskID == 0 {
		tx.raw.Describe("%s %d", verb, n.ID)
		tx.raw.Emit(event.New(event.MemoryChanged, record.Owner{Plan: n.PlanID}, payload))
		return nil
	}
	row, _ := tx.LookupTask(n.TaskID)
	tx.raw.Describe("%s %d on task %d: %s", verb, n.ID, row.ID, row.Title)
	tx.raw.Emit(event.New(event.Updated, record.Owner{Task: n.TaskID}, payload))
	return tx.refreshHeartbeat(n.TaskID, author)
}

// refreshHeartbeat refreshes a task's heartbeat if the actor or the author holds it.
func (tx *Tx) refreshHeartbeat(id record.TaskID, author string) error {
	row, _ := tx.LookupTask(id)
	if !row.Held() || row.ClaimedBy != tx.Actor() && row.ClaimedBy != author {
		return nil
	}
	t, err := tx.Task(row.ID)
	if err != nil {
		return err
	}
	t.HeartbeatAt = new(tx.Now())
	return tx.raw.Put(t)
}

// UpdateNote replaces a note's text. The history keeps the old one.
func (tx *Tx) UpdateNote(id record.NoteID, body string) (*record.Note, error) {
	n, err := tx.Note(id)
	switch {
	case err != nil || n.Body == body:
		return n, err
	case n.Run != nil:
		return nil, record.Invalid.Errorf("note %d is the record of a run, and stays as it is", id).
			WithRemedy(remedy.AddNote(n.TaskID))
	}
	n.Body = body
	n.UpdatedAt = new(tx.Now())
	if err := tx.raw.Put(n); err != nil {
		return n, err
	}
	return n, tx.logNote(n, "update note", event.NoteUpdated, "")
}

// DeleteNote removes a note. The history keeps it.
func (tx *Tx) DeleteNote(id record.NoteID) (*record.Note, error) {
	n, err := tx.Note(id)
	if err != nil {
		return nil, err
	}
	if err := checkDeletable(tx.View, n); err != nil {
		return nil, err
	}
	if err := tx.dropOutput(n); err != nil {
		return nil, err
	}
	tx.raw.Remove(n)
	if err := tx.logNote(n, "delete note", event.NoteDeleted, ""); err != nil || n.ResolvedAt != nil {
		return n, err
	}
	return n, rollup.AfterIssue(tx.raw, n)
}

// CheckNoteSays refuses an edit of a note whose text is no longer the one that the editor read.
func (tx *Tx) CheckNoteSays(id record.NoteID, read string) error {
	n, err := tx.Note(id)
	if err != nil || n.Body == read {
		return err
	}
	return record.Conflict.Errorf("someone has changed note %d since you read it, to: %s", id, text.Cut(n.Body, 2000))
}
