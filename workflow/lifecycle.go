package workflow

import (
	"cmp"
	"strings"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// SetStatus blocks, unblocks or abandons a task. For the status review it is [Tx.HandOff] with no
// work.
func (tx *Tx) SetStatus(id record.TaskID, to record.TaskStatus) (*record.Task, error) {
	if to == record.InReview {
		return tx.HandOff(id, nil)
	}
	return tx.setStatus(id, to)
}

// Abandon gives a task up, and keeps the reason as a decision on it.
func (tx *Tx) Abandon(id record.TaskID, reason string) (*record.Task, error) {
	if err := record.RequireText("reason", reason); err != nil {
		return nil, err
	}
	note := record.NewNote{Task: id, Kind: record.DecisionNote, Body: "Abandoned: " + reason}
	if _, err := tx.AddNote(note); err != nil {
		return nil, err
	}
	return tx.setStatus(id, record.Abandoned)
}

// Explain keeps the reason for a change, if one was given, as a note. to is the task's next status, if it gets one.
func (tx *Tx) Explain(id record.TaskID, to record.TaskStatus, reason string) error {
	if strings.TrimSpace(reason) == "" {
		return nil
	}
	note := record.NewNote{Task: id, Body: reason}
	if to == record.Blocked {
		note.Kind = record.BlockerNote
	}
	_, err := tx.AddNote(note)
	return err
}

func (tx *Tx) setStatus(id record.TaskID, to record.TaskStatus) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if t.Held() {
		if err := judge.CheckFence(t, tx.caller(tx.Actor())); err != nil {
			return nil, err
		}
	}
	question := t.Question
	var verb string
	switch {
	case t.Status == to && (to == record.Todo || to == record.Blocked):
		return t, nil
	case t.Status == record.Blocked && (to == record.Todo || to == record.InProgress):
		verb = "unblock"
		err = tx.unblock(t)
	case t.Status.Finished() || to != record.Blocked && to != record.Abandoned:
		err = record.ErrNoEdge(t, to)
	case to == record.Blocked:
		verb = "block"
		err = tx.raw.MoveTask(t, to)
	default:
		verb = "abandon"
		err = tx.raw.MoveTask(t, to)
	}
	if err == nil && question != 0 {
		err = tx.dropQuestion(question, "The task was "+verb+"ed.")
	}
	tx.raw.DescribeTask(verb, t)
	return t, err
}

// unblock returns a task to its holder, if it has one.
func (tx *Tx) unblock(t *record.Task) error {
	if t.Capped {
		return record.ErrCapped(t)
	}
	if !t.Held() {
		return tx.raw.MoveTask(t, record.Todo)
	}
	t.HeartbeatAt = new(tx.Now())
	return tx.raw.MoveTask(t, record.InProgress)
}

// Reopen returns a finished task to todo, with an issue that says why. Its approval and its evidence are void.
// With no severity the issue is major, except in a plan that has no review, where a plain note does.
// With no body either, a major issue that is open already says why, and nothing is added.
func (tx *Tx) Reopen(id record.TaskID, body string, severity record.Severity) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if !t.Status.Finished() {
		return nil, record.Invalid.Errorf("task %d is %s; only a done or abandoned task is reopened", id, t.Status).
			WithRemedy(record.VerbFor(t, record.Todo))
	}
	if err := checkCapLifted(tx.View, t); err != nil {
		return nil, err
	}
	why, err := tx.reasonToReopen(t, body, severity)
	if err != nil {
		return nil, err
	}
	tx.raw.DescribeTask("reopen", t)
	return t, tx.backToWork(t, event.NoteChange{Action: event.TaskReopened, Note: why.ID})
}

// reasonToReopen finds or adds the note that [Tx.Reopen] rests on.
func (tx *Tx) reasonToReopen(t *record.Task, body string, severity record.Severity) (*record.Note, error) {
	if body == "" && severity == "" {
		open, err := tx.Issues(record.IssueFilter{Task: t.ID, Open: true, Severity: record.Major})
		if err != nil {
			return nil, err
		}
		if len(open) > 0 {
			return open[0], nil
		}
	}
	plan, err := tx.Plan(t.PlanID)
	if err != nil {
		return nil, err
	}
	note := record.NewNote{Task: t.ID, Kind: record.TestNote, Severity: cmp.Or(severity, record.Major), Body: body}
	if severity == "" && plan.Review == record.ReviewNone {
		note = record.NewNote{Task: t.ID, Body: cmp.Or(body, "Reopened.")}
	}
	if note.Body == "" {
		return nil, record.Usage.Errorf("--body is required, to say what is wrong")
	}
	return tx.raw.AddNote(note)
}

// backToWork returns a finished task to todo. Its next claim records a new base.
func (tx *Tx) backToWork(t *record.Task, why event.NoteChange) error {
	if err := t.MoveTo(record.Todo); err != nil {
		return err
	}
	t.DropClaim()
	t.ReviewedBy = ""
	t.Ticked = false
	t.HandOff = ""
	t.HandedOffBy = ""
	t.Evidence = nil
	t.Starts = nil
	if err := tx.raw.SaveTask(t, event.StatusChanged, why); err != nil {
		return err
	}
	return rollup.Resume(tx.raw, t, true)
}
