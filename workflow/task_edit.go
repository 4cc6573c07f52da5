package workflow

import (
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// UpdateTask changes a task's fields. Its status has other rules.
func (tx *Tx) UpdateTask(id record.TaskID, edit record.TaskEdit) (*record.Task, error) {
	t, before, err := tx.editTask(id, edit)
	if err != nil || record.SameJSON(before, t) {
		return t, err
	}
	tx.raw.DescribeTask("update", t)
	payload := event.Edit{Fields: record.ChangedFields(before, t), Reason: edit.Gates.Reason}
	if err := tx.raw.SaveTask(t, event.Updated, payload); err != nil {
		return nil, err
	}
	return t, tx.afterEdit(before, t, edit.Gates.Reason)
}

// MoveAndUpdateTask is [Tx.UpdateTask] after a move to a phase, unless that is zero.
func (tx *Tx) MoveAndUpdateTask(id record.TaskID, phase record.PhaseID, edit record.TaskEdit) error {
	if phase != 0 {
		if _, err := tx.MoveTask(id, phase); err != nil {
			return err
		}
	}
	_, err := tx.UpdateTask(id, edit)
	return err
}

// AmendTask is a planner's correction of a task, with its reason in the audit log.
func (tx *Tx) AmendTask(id record.TaskID, edit record.TaskEdit, reason string) (*record.Task, error) {
	edit.Gates.Reason = reason
	if err := record.RequireText("reason", reason); err != nil {
		return nil, err
	}
	t, before, err := tx.editTask(id, edit)
	if err != nil {
		return nil, err
	}
	tx.raw.DescribeTask("amend", t)
	if err := tx.raw.SaveTask(t, event.Updated, event.Amendment{Reason: reason}); err != nil {
		return nil, err
	}
	return t, tx.afterEdit(before, t, reason)
}

// afterEdit does what follows from a task's new terms. A task of role commit is
// outside its phase's review, so one that leaves that role voids the review.
func (tx *Tx) afterEdit(before, t *record.Task, reason string) error {
	if terms := record.ChangedTerms(before, t); len(terms) > 0 && t.EverClaimed() {
		if err := tx.changeRequirement(t, terms, reason); err != nil {
			return err
		}
	}
	if before.Role == record.Committer && t.Role != record.Committer && !t.Status.Finished() {
		if err := rollup.Resume(tx.raw, t, true); err != nil {
			return err
		}
	}
	return tx.liftCap(t)
}

func (tx *Tx) editTask(id record.TaskID, edit record.TaskEdit) (t, before *record.Task, err error) {
	t, err = tx.Task(id)
	if err != nil {
		return nil, nil, err
	}
	before = new(*t)
	if err := tx.raw.ApplyTaskEdit(t, edit); err != nil {
		return nil, nil, err
	}
	if err := record.RequireOptionalText("reason", edit.Gates.Reason); err != nil {
		return nil, nil, err
	}
	return t, before, judge.CheckTermsKept(tx.View, before, t, edit.Gates.Reason)
}
