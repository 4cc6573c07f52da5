package land

import (
	"errors"
	"slices"

	"github.com/stint/stint/land/shell"
	"github.com/stint/stint/land/worktree"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// ErrNoChange is the cause of the error for a submission that must have a change, and has none.
var ErrNoChange = errors.New("no file has changed")

// A Submission says how to hand a task off in one call.
type Submission struct {
	Task record.TaskID
	// Edit, if set, changes the records first, in the transaction of the hand-off.
	Edit func(*workflow.Tx) error
	// NeedsChange refuses a task that has changed no file, and NeedsNewChange one whose change is its last over again.
	NeedsChange, NeedsNewChange bool
	// AsLanded runs the checks in a landing tree, which has none of the files that git ignores.
	AsLanded bool
	// Finish takes the task to done, in a plan that needs no review.
	Finish bool
	Limits
}

// Submit runs those of a task's checks that have not passed on its files, if it has any, and hands it off.
func (w *Workspace) Submit(order Submission) (VerifiedTask, error) {
	to := workflow.Transition(record.InReview)
	if order.Finish {
		to = workflow.Transition(record.Done)
	}
	return w.verifyTask(Verification{Task: order.Task, Transition: to, Edit: order.Edit, Limits: order.Limits}, &order)
}

// admit refuses a change that the submission does not take, and else settles where it is tested.
func (order Submission) admit(t *record.Task, sub *subject) error {
	if !sub.work.HasFiles() {
		if order.NeedsChange {
			return record.Invalid.Errorf("task %d has nothing to hand off: %w", t.ID, ErrNoChange)
		}
		return nil
	}
	same := func(a, b record.FileDelta) bool { return a.Path == b.Path && a.Old == b.Old && a.New == b.New }
	if order.NeedsNewChange && t.Work != nil && slices.EqualFunc(t.Work.Changes, sub.work.Changes, same) {
		return record.Invalid.Errorf("task %d is as it was at its last hand-off: %w", t.ID, ErrNoChange)
	}
	if order.AsLanded {
		sub.location = location{commit: sub.work.Commit}
	}
	return nil
}

// checksOf returns what verifies a task. Only a submission can do with nothing.
func checksOf(v *workflow.View, t *record.Task, order Verification, submitted bool) ([]record.Check, error) {
	project, err := v.Project()
	if err != nil || submitted && !judge.HasChecks(project, t) {
		return nil, err
	}
	return judge.TaskChecks(v, t, order.Command, shell.Expand)
}

// Untouched reports whether a task's own tree has just the files that a setup left in it.
func (w *Workspace) Untouched(t *record.Task, since *worktree.Started) bool {
	tree := w.here.TaskTree(t)
	if tree == nil {
		return true
	}
	s := tree.Begin()
	defer s.End(new(error))
	return s.Capture(nil).Tree == s.TreeOf(since.Files)
}
