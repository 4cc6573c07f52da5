package land

import (
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A CommittedFinishing says to finish a task with work that is committed already.
type CommittedFinishing struct {
	Task record.TaskID
	// Revision is a commit, or a range A..B.
	Revision string
	workflow.Standing
	// Edit changes the records first, in the same transaction.
	Edit   func(*workflow.Tx) error
	DryRun bool
	Limits
}

// FinishCommitted runs a task's gates on the files of a commit, and if they pass makes that its change and
// finishes it. A task that needs a review is handed off instead. A dry run stops before the gates.
func (w *Workspace) FinishCommitted(order CommittedFinishing) (_ record.TaskDetail, err error) {
	w.Records.CatchUp()
	t, err := w.checkedTask(order.Task, func(tx *workflow.Tx, t *record.Task) error {
		tx.ActFor(order.Standing)
		return tx.CheckCommitted(t)
	})
	if err != nil {
		return record.TaskDetail{}, err
	}
	if err := w.Records.Preview(order.Edit); err != nil {
		return record.TaskDetail{}, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	main := w.findTrunk(s)
	span, err := main.Span(order.Revision)
	if err != nil {
		return record.TaskDetail{}, err
	}
	c, err := main.Committed(t, span)
	if err != nil {
		return record.TaskDetail{}, err
	}
	if t.Frozen() && t.Work != nil && !c.Same {
		return record.TaskDetail{}, record.Invalid.Errorf("task %d is in review with another change", t.ID).
			WithRemedy(record.VerbFor(t, record.InProgress))
	}
	if !c.Work.HasFiles() {
		w.notify("%s changes no file", order.Revision)
	}
	w.notifyOf(t.OutOfScope(c.Work.ChangedPaths()), "these files are in the change, and outside the task's scope")
	var detail record.TaskDetail
	rule := func(tx *workflow.Tx) error {
		tx.ActFor(order.Standing)
		if err := workflow.CheckUnmoved(tx.View, t); err != nil {
			return err
		}
		if err := order.Edit(tx); err != nil {
			return err
		}
		t, err := tx.FinishCommitted(t.ID, c)
		if err == nil {
			detail = tx.Detail(t)
		}
		return err
	}
	if order.DryRun {
		err = w.Records.Preview(rule)
		return detail, err
	}
	if err := w.testCommitted(s, t, c, order); err != nil {
		return detail, err
	}
	if err := w.Records.Update(rule); err != nil {
		return detail, err
	}
	if detail.Work != nil && c.Trunk == "" && !c.Same { // its branch may go before it lands
		s.Git("update-ref", checkout.WorkRef(t.UID, c.Work.Commit), c.Work.Commit)
		w.publish(c.Work.Commit)
	}
	if detail.Status == record.InReview {
		w.notify("task %d needs a review, so it is handed off: %s", t.ID, detail.ApproveCommand())
	}
	return detail, nil
}

// testCommitted runs the gates that have not passed on a commit's files: here if this checkout has just those,
// and otherwise in a landing tree.
func (w *Workspace) testCommitted(
	s *checkout.Session, t *record.Task, c workflow.Committed, order CommittedFinishing,
) error {
	checks := record.Checks(t.AllGates())
	if !record.Runnable(checks) {
		return nil
	}
	if err := w.checkRecordable(); err != nil {
		return err
	}
	at := location{commit: c.Work.Head}
	if w.here.Root() != "" {
		if files := s.Capture(nil); s.Matches(files, c.Work.Tree) {
			at = location{place: w.here, files: files}
		}
	}
	sub := subject{location: at, work: c.Work}
	if c.Same {
		sub.work = t.Work
	}
	verification := Verification{Transition: workflow.Transition(record.Done), Limits: order.Limits}
	_, err := w.runTaskChecks(s, t, sub, verification, checks)
	return err
}
