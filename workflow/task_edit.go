package workflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// UpdateTask changes a task's fields. Its status has other rules.
func (tx *Tx) UpdateTask(id record.TaskID, edit record.TaskEdit) (*record.Task, error) {
	t, _, err := tx.updateTask(id, edit, Relations{})
	return t, err
}

func (tx *Tx) updateTask(id record.TaskID, edit record.TaskEdit, relations Relations) (t *record.Task, changed bool, err error) {
	t, before, err := tx.editTask(id, edit)
	if err != nil {
		return nil, false, err
	}
	if err := tx.relate(t, relations); err != nil {
		return nil, false, err
	}
	fields := record.ChangedFields(before, t)
	if len(fields) == 0 {
		return t, false, nil
	}
	tx.raw.DescribeTask("update", t)
	if err := tx.raw.SaveTask(t, event.Updated, event.Edit{Fields: fields, Reason: edit.Gates.Reason}); err != nil {
		return nil, false, err
	}
	if err := tx.moveWait(t, before.Parent); err != nil {
		return nil, false, err
	}
	return t, true, tx.afterEdit(before, t, edit.Gates.Reason)
}

// A Revision is all that one call can change of a task. The reason for it is that of its gates' edit.
type Revision struct {
	record.TaskEdit
	Relations
	AddLabels, RemoveLabels []string
	// Phase, or else the last phase of Plan, is where the task moves, unless both are zero.
	Phase record.PhaseID
	Plan  record.PlanID
	// Status is as for [Tx.SetStatus], except that review is left to a hand-off that follows.
	Status      record.TaskStatus
	DuplicateOf *record.TaskID
}

// Revise changes a task. The reason goes into the audit log with an edit of its fields, and else into a note.
func (tx *Tx) Revise(id record.TaskID, r Revision) (*record.Task, error) {
	row, err := tx.TaskRow(id)
	if err != nil {
		return nil, err
	}
	if r.AddLabels != nil || r.RemoveLabels != nil {
		labels := slices.Concat(*cmp.Or(r.Labels, &row.Labels), r.AddLabels)
		r.Labels = new(slices.DeleteFunc(labels, func(label string) bool {
			return slices.ContainsFunc(r.RemoveLabels, func(gone string) bool { return strings.EqualFold(gone, label) }) // as in a query
		}))
	}
	if err := tx.relocate(row, r.Plan, r.Phase); err != nil {
		return nil, err
	}
	t, changed, err := tx.updateTask(id, r.TaskEdit, r.Relations)
	if err != nil {
		return nil, err
	}
	switch reason := r.Gates.Reason; {
	case r.DuplicateOf != nil && (*r.DuplicateOf != 0 || t.DuplicateOf != 0):
		return tx.MarkDuplicate(id, *r.DuplicateOf, reason)
	case r.Status == record.Abandoned && reason != "":
		return tx.Abandon(id, reason)
	case r.Status != "" || !changed:
		if err := tx.Explain(id, r.Status, reason); err != nil {
			return nil, err
		}
	}
	if r.Status == "" || r.Status == record.InReview {
		return t, nil
	}
	return tx.setStatus(id, r.Status)
}

// relocate moves a task to a phase, or to a plan that it is not in yet.
func (tx *Tx) relocate(row record.TaskRow, plan record.PlanID, phase record.PhaseID) (err error) {
	var to record.PhaseRow
	switch {
	case phase != 0:
		to, err = tx.PhaseRow(phase)
	case plan != 0 && plan != row.PlanID:
		to, err = tx.lastPhase(plan)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	if err := checkPhaseIn(to, plan); err != nil {
		return err
	}
	_, err = tx.MoveTask(row.ID, to.ID)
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
