package workflow

import (
	"cmp"
	"strings"
	"time"
)

// A TaskEdit holds the fields to set on a task. A nil field stays as it is.
type TaskEdit struct {
	Title           *string
	Description     *string
	Acceptance      *string
	Role            *Role
	Seq             *int
	Priority        *int
	Assignee        *string
	Scope           *[]string
	Locks           *[]string
	Labels          *[]string
	AcceptanceCheck *string
	Skills          *[]string
	Docs            *[]string
	Changelog       *string
	MaxReviewRounds *int
	// DeferUntil hides the task from scheduling until then. The zero time ends that.
	DeferUntil *time.Time
	Gates      GateEdit
}

func (tx *Tx) applyTaskEdit(t *Task, e TaskEdit) (err error) {
	assign(&t.Title, e.Title)
	assign(&t.Description, e.Description)
	assign(&t.Acceptance, e.Acceptance)
	assign(&t.Role, e.Role)
	assign(&t.Seq, e.Seq)
	assign(&t.Priority, e.Priority)
	assign(&t.Assignee, e.Assignee)
	assignTokens(&t.Scope, e.Scope)
	assignTokens(&t.Locks, e.Locks)
	assignTokens(&t.Labels, e.Labels)
	assignTokens(&t.Skills, e.Skills)
	assignTokens(&t.Docs, e.Docs)
	assign(&t.Changelog, e.Changelog)
	assign(&t.MaxReviewRounds, e.MaxReviewRounds)
	t.Role = Normalize(t.Role)
	if e.AcceptanceCheck != nil {
		t.AcceptanceCheck = strings.TrimSpace(*e.AcceptanceCheck)
		tx.author(Gate{Kind: CommandGate, Spec: t.AcceptanceCheck})
	}
	if e.DeferUntil != nil {
		if t.DeferUntil = new(e.DeferUntil.UTC()); e.DeferUntil.IsZero() {
			t.DeferUntil = nil
		}
	}
	t.Gates, err = tx.editGates(t.Gates, e.Gates)
	return err
}

// UpdateTask changes a task's fields. Its status has other rules.
func (tx *Tx) UpdateTask(id TaskID, edit TaskEdit) (*Task, error) {
	t, before, err := tx.editTask(id, edit)
	if err != nil || sameJSON(before, t) {
		return t, err
	}
	tx.describeTask("update", t)
	if err := tx.saveTask(t, Updated, withReason(changedFields(before, t), edit.Gates.Reason)); err != nil {
		return nil, err
	}
	return t, tx.afterEdit(before, t, edit.Gates.Reason)
}

// AmendTask is a planner's correction of a task, with its reason in the audit log.
func (tx *Tx) AmendTask(id TaskID, edit TaskEdit, reason string) (*Task, error) {
	edit.Gates.Reason = reason
	t, before, err := tx.editTask(id, edit)
	if err := cmp.Or(requireText("reason", reason), err); err != nil {
		return nil, err
	}
	tx.describeTask("amend", t)
	if err := tx.saveTask(t, Updated, "amend:"+reason); err != nil {
		return nil, err
	}
	return t, tx.afterEdit(before, t, reason)
}

// afterEdit does what follows from a task's new terms. A task of role commit is
// outside its phase's review, so one that leaves that role voids the review.
func (tx *Tx) afterEdit(before, t *Task, reason string) error {
	if terms := changedTerms(before, t); len(terms) > 0 && t.everClaimed() {
		if err := tx.changeRequirement(t, terms, reason); err != nil {
			return err
		}
	}
	if before.Role == Committer && t.Role != Committer && !t.Status.Finished() {
		if err := tx.resume(t, true); err != nil {
			return err
		}
	}
	return tx.liftCap(t)
}

func (tx *Tx) editTask(id TaskID, edit TaskEdit) (t, before *Task, err error) {
	if t, err = tx.Task(id); err != nil {
		return nil, nil, err
	}
	before = new(*t)
	if err := cmp.Or(tx.applyTaskEdit(t, edit), requireOptionalText("reason", edit.Gates.Reason)); err != nil {
		return nil, nil, err
	}
	return t, before, tx.checkTermsKept(before, t, edit.Gates.Reason)
}
