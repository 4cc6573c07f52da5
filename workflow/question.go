package workflow

import (
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// Ask makes a note of a task an open blocker, and blocks the task until a person has answered.
// Resolving the issue unblocks the task, and unblocking the task resolves the issue.
func (tx *Tx) Ask(id record.NoteID) error {
	n, err := tx.Note(id)
	if err != nil {
		return err
	}
	if n.Severity != record.Blocker {
		n.Severity = record.Blocker
		if err := tx.raw.Put(n); err != nil {
			return err
		}
		if err := tx.logNote(n, "add issue", event.IssueOpened, ""); err != nil {
			return err
		}
	}
	t, err := tx.Task(n.TaskID)
	if err != nil || t.Status != record.InProgress { // in any other status, the open blocker is enough
		return err
	}
	t.Question = id
	tx.raw.DescribeTask("ask a person about", t)
	return tx.raw.MoveTask(t, record.Blocked)
}

// unblockAnswered unblocks the task that waits for an issue which has been resolved.
func (tx *Tx) unblockAnswered(n *record.Note) error {
	if row, _ := tx.LookupTask(n.TaskID); row.Status != record.Blocked {
		return nil
	}
	t, err := tx.Task(n.TaskID)
	if err != nil || t.Question != n.ID {
		return err
	}
	return tx.unblock(t)
}

// dropQuestion resolves the question of a task that is no longer blocked, if it is still open.
func (tx *Tx) dropQuestion(id record.NoteID, why string) error {
	n, err := tx.Note(id)
	if record.CodeOf(err) == record.NotFound {
		return nil
	}
	if err != nil || n.ResolvedAt != nil {
		return err
	}
	_, err = tx.ResolveIssue(id, record.Fixed, why)
	return err
}
