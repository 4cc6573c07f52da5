package run

import (
	"errors"

	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// handOff checks what a holder's last attempt has left, hands that off if it passes, and records the result.
func (s *session) handOff(c crew, j *job) error {
	var task *record.Task
	var unread, unchecked, flawed bool
	err := c.View(func(v *workflow.View) (err error) {
		if task, err = v.Task(j.TaskID); err != nil {
			return err
		}
		project, err := v.Project()
		if err != nil {
			return err
		}
		in, err := inboxOf(v, task)
		unread = in.unread()
		flawed = len(majorIssues(v, task.ID)) > 0
		unchecked = j.Finish && !judge.HasChecks(project, task)
		return err
	})
	if err != nil {
		return err
	}
	last := task.LastWorkAttempt()
	if last == nil || last.Result != "" {
		return record.Conflict.Errorf("task %d changed hands meanwhile", task.ID)
	}
	settle := func(result record.AttemptResult, detail string) error {
		s.notice("%s: %s", j.name, (&record.Attempt{Ending: last.Ending, Result: result, Detail: record.Gist(detail)}).Setback())
		return c.Update(func(tx *workflow.Tx) error { return setResult(tx, task, last, result, detail) })
	}
	switch {
	case unread:
		return settle(record.Unjudged, errUnread.Error())
	case unchecked && last.Ending != record.Exited:
		return settle(record.Unfit, "no gate or reviewer would show whether it had finished")
	}
	if _, err := s.trustedGates(c, task.ID); err != nil {
		return err
	}
	mayBeEmpty := task.MayChangeNothing() && last.Ending == record.Exited && !unchecked
	_, err = c.Submit(land.Submission{
		Task: task.ID, NeedsChange: changesFiles(task) && !mayBeEmpty,
		Finish: j.Finish, AsLanded: workflow.IsRepair(task), Limits: s.limits(),
		// An agent that has had its say may stand by its change, if a reviewer will judge that.
		NeedsNewChange: flawed && (j.Finish || last.Ending != record.Exited),
		Edit:           func(tx *workflow.Tx) error { return completeHandOff(tx, task.ID, last) },
	})
	if err == nil {
		s.notice("%s: handed off", j.name)
		return nil
	}
	if result, detail := s.failureOf(err, task); result != "" {
		return settle(result, detail)
	}
	return err
}

func majorIssues(v *workflow.View, id record.TaskID) []record.NoteID {
	return v.IssueIDs(record.IssueFilter{Open: true, Task: id, Severity: record.Major})
}

var errUnread = record.Invalid.Errorf("a message came meanwhile")

// failureOf returns the result of an attempt whose hand-off was refused, or none if that is not the agent's to mend.
func (s *session) failureOf(err error, task *record.Task) (_ record.AttemptResult, detail string) {
	failed := land.FailedRuns(err)
	code := record.CodeOf(err)
	switch action := record.RemedyOf(err).Action(); {
	case s.Abort.Err() != nil:
		return "", ""
	case len(failed) > 0 && record.Runnable(task.Checks()): // the brief has the evidence
		return record.FailedGate, err.Error()
	case len(failed) > 0:
		return record.FailedGate, describeRuns(failed)
	case errors.Is(err, land.ErrNoChange):
		return record.NoChange, ""
	case errors.Is(err, errUnread):
		return record.Unjudged, err.Error()
	case action == remedy.ActionAttestTask || action == remedy.ActionTrustCommand:
		return "", ""
	case code == record.Invalid || code == record.Conflict:
		return record.Unfit, details(err.Error(), record.HintOf(err))
	}
	return "", ""
}

func setResult(tx *workflow.Tx, t *record.Task, a *record.Attempt, result record.AttemptResult, detail string) error {
	return tx.UpdateAttempt(record.Owner{Task: t.ID}, a.UID, func(a *record.Attempt) {
		a.Result = result
		a.Detail = details(detail, a.Detail)
	})
}

// completeHandOff does what the agent need not: it resolves the major issues that its prompts had, for the
// reviewer to check, and gives a task that needs one a changelog line.
func completeHandOff(tx *workflow.Tx, id record.TaskID, last *record.Attempt) error {
	t, err := tx.Task(id)
	if err != nil {
		return err
	}
	in, err := inboxOf(tx.View, t)
	if err != nil {
		return err
	}
	if in.unread() {
		return errUnread
	}
	if err := tx.ResolveFixed(id, majorIssues(tx.View, id), "It was put to the agent, whose next change passed its gates."); err != nil {
		return err
	}
	if t.Changelog == "" && t.Role == record.Developer {
		if _, err := tx.UpdateTask(id, record.TaskEdit{Changelog: new(changelogLine(t.Title))}); err != nil {
			return err
		}
	}
	return setResult(tx, t, last, record.HandedOff, "")
}
