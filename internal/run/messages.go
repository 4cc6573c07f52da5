package run

import (
	"slices"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// An inbox holds the notes of a task that its next prompt must have.
type inbox struct {
	// messages are the notes of others that no prompt has had.
	messages []record.NoteID
	// issues are all the open ones, and newIssues is set if no prompt has had a major one of them.
	issues    []record.NoteID
	newIssues bool
}

func (in inbox) unread() bool { return len(in.messages) > 0 || in.newIssues }

func inboxOf(v *workflow.View, t *record.Task) (in inbox, _ error) {
	var told []record.NoteID
	own := []string{t.ClaimedBy}
	for _, a := range t.Attempts {
		own = append(own, a.Actor)
		if a.Ending.ReadPrompt() {
			told = append(told, a.Told...)
		}
	}
	for _, r := range t.Reviews { // a brief has the verdicts by themselves
		told = append(told, r.Note)
	}
	notes, _, err := v.Notes(t.ID, 0)
	for _, n := range notes {
		unread := !slices.Contains(told, n.ID) && !slices.Contains(own, n.Author)
		switch {
		case n.Severity != "" && n.ResolvedAt == nil:
			in.issues = append(in.issues, n.ID)
			in.newIssues = in.newIssues || !slices.Contains(told, n.ID) && n.Severity == record.Major
		case n.Severity == "" && n.Run == nil && unread:
			in.messages = append(in.messages, n.ID)
		}
	}
	return in, err
}

// deliver puts a task's inbox in a turn's prompt.
func (t *turn) deliver(v *workflow.View, task *record.Task) error {
	in, err := inboxOf(v, task)
	t.brief.Messages = in.messages
	t.told = slices.Concat(in.messages, in.issues)
	return err
}

// questionIn returns the blocker note that a turn's agent has left on a task, or zero.
func (t *turn) questionIn(v *workflow.View, id record.TaskID) (record.NoteID, error) {
	notes, _, err := v.Notes(id, 0)
	for _, n := range slices.Backward(notes) {
		blocks := n.Kind == record.BlockerNote || n.Severity == record.Blocker
		if blocks && n.ResolvedAt == nil && n.Author == t.job.Actor && !n.CreatedAt.Before(t.startedAt.Truncate(time.Millisecond)) {
			return n.ID, nil
		}
	}
	return 0, err
}

// asked returns the conclusion of a turn whose agent has a question about its task, in its reply or as a note.
func (t *turn) asked(r reply) (_ conclusion, found bool) {
	// Recording the conclusion reports a store that cannot be read.
	note, _ := view(t.crew, func(v *workflow.View) (record.NoteID, error) { return t.questionIn(v, t.job.TaskID) })
	rule := func(tx *workflow.Tx) error { return ask(tx, t.job.TaskID, t.uid, note, r.Question) }
	return conclusion{result: record.Asked, rule: rule}, note != 0 || r.Question != ""
}

// ask stops a task for a person, after an attempt. The question is a note, or else a text for a new one.
func ask(tx *workflow.Tx, task record.TaskID, attempt string, note record.NoteID, question string) error {
	if note == 0 {
		n, err := tx.OpenIssue(record.NewNote{Task: task, Kind: record.BlockerNote, Severity: record.Blocker, Body: question})
		if err != nil {
			return err
		}
		note = n.ID
	}
	if err := tx.UpdateAttempt(record.Owner{Task: task}, attempt, func(a *record.Attempt) { a.Question = note }); err != nil {
		return err
	}
	return tx.Ask(note)
}

// askForHolder stops a task for a person, after its holder's last attempt.
func askForHolder(tx *workflow.Tx, id record.TaskID, question string) error {
	t, err := tx.Task(id)
	if err != nil {
		return err
	}
	last := t.LastWorkAttempt()
	if last == nil || t.ClaimedBy != tx.Actor() {
		return record.Conflict.Errorf("task %d changed hands meanwhile", id)
	}
	return ask(tx, id, last.UID, 0, question)
}
