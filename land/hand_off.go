package land

import (
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// HandOff makes a task's change, and puts the task in review. edit, if it is not
// nil, changes the task first, in the same transaction.
func (w *Workspace) HandOff(id record.TaskID, edit func(*workflow.Tx) error) (_ record.TaskDetail, err error) {
	t, err := w.checkedTask(id, func(tx *workflow.Tx, t *record.Task) error {
		return tx.CheckTransition(t, workflow.Transition(record.InReview), nil)
	})
	if err != nil {
		return record.TaskDetail{}, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	d, err := w.draftOf(s, t)
	if err != nil {
		return record.TaskDetail{}, err
	}
	return w.freeze(t, d, func(tx *workflow.Tx, work *record.Work) (*record.Task, error) {
		if edit != nil {
			if err := edit(tx); err != nil {
				return nil, err
			}
		}
		return tx.HandOff(id, work)
	})
}

// checkedTask reads a task and runs a check on it in a preview, so that an operation which the rules will
// refuse fails before it does any git work.
func (w *Workspace) checkedTask(
	id record.TaskID, check func(*workflow.Tx, *record.Task) error,
) (t *record.Task, err error) {
	err = w.Records.Preview(func(tx *workflow.Tx) (err error) {
		t, err = tx.Task(id)
		if err != nil {
			return err
		}
		return check(tx, t)
	})
	if err != nil {
		return nil, err
	}
	return t, t.CheckWork()
}

// freeze turns a draft, which may be nil, into a change, and runs a rule that records it. seen is the task as
// it was when the draft was read; freeze fails if it has moved on since. The rule is previewed first, so a
// change that it refuses gets no ref and is not published.
func (w *Workspace) freeze(
	seen *record.Task, d *draft, rule func(*workflow.Tx, *record.Work) (*record.Task, error),
) (record.TaskDetail, error) {
	work, err := w.changeOf(seen, d)
	if err != nil {
		return record.TaskDetail{}, err
	}
	guarded := func(tx *workflow.Tx) (*record.Task, error) {
		if err := workflow.CheckUnmoved(tx.View, seen); err != nil {
			return nil, err
		}
		return rule(tx, work)
	}
	err = w.keep([]frozen{{seen, d, work}}, func(tx *workflow.Tx) error {
		_, err := guarded(tx)
		return err
	})
	if err != nil {
		return record.TaskDetail{}, err
	}
	return w.updateTask(guarded)
}

// A frozen is a task as it was when its draft was read, and the change that was made of that.
type frozen struct {
	seen  *record.Task
	draft *draft
	work  *record.Work
}

// keep gives the new ones among some changes their refs and publishes them, unless a preview of a rule refuses.
func (w *Workspace) keep(changes []frozen, rule func(*workflow.Tx) error) error {
	fresh := slices.DeleteFunc(slices.Clone(changes), func(f frozen) bool { return f.work == nil || f.work == f.seen.Work })
	if len(fresh) == 0 {
		return nil
	}
	if err := w.Records.Preview(rule); err != nil {
		return err
	}
	for _, f := range fresh {
		f.draft.Git("update-ref", checkout.WorkRef(f.seen.UID, f.work.Commit), f.work.Commit)
		if f.draft.Err() != nil {
			return f.draft.Err()
		}
		w.publish(f.work.Commit)
	}
	return nil
}

// changeOf returns a task's new change, and warns of what it leaves out. If the checkout of the last hand-off
// is gone, and no other has any of the task's work, it returns the last change again.
func (w *Workspace) changeOf(t *record.Task, d *draft) (*record.Work, error) {
	if d == nil {
		return w.lastChange(t), w.warnOfNoFiles(t)
	}
	if err := d.checkCapturable(); err != nil {
		return nil, err
	}
	work := d.work()
	if !work.HasFiles() && !d.own && w.lastChange(t) != nil && w.here.WithToken(t.Work.Origin) == nil {
		w.notify("no checkout here has any work of task %d, so its last change is handed off again", t.ID)
		return t.Work, nil
	}
	w.explain(d, work)
	if work == nil {
		return nil, d.Err()
	}
	if marked := d.ConflictMarkers(work.Changes); len(marked) > 0 {
		return nil, refuse(marked, "these files have conflict markers").
			WithHint(
				"resolve them; for a file that is meant to hold such lines, set conflict-marker-size in .gitattributes")
	}
	for i, counted := range d.Measure(work.Base, work.Commit) {
		counted.Committed = work.Changes[i].Committed
		work.Changes[i] = counted
	}
	work.Origin = d.Token()
	work.At = w.Tracker.Now()
	plan, err := w.planOf(t)
	if err != nil {
		return nil, err
	}
	if plan.Strict() { // only a run on the change alone counts
		work.Tree = d.TreeOf(work.Commit)
	}
	return work, d.Err()
}

// warnOfNoFiles tells the author that a task links no files, since they may think that editing or committing
// them was enough.
func (w *Workspace) warnOfNoFiles(t *record.Task) error {
	if len(t.Starts) == 0 || len(t.Files()) > 0 || t.Frozen() {
		return nil
	}
	now, err := w.position()
	if now == nil || err != nil {
		return err
	}
	plan, err := w.planOf(t)
	if err != nil {
		return err
	}
	if start := t.StartIn(now.Checkout); start != nil && start.Commit != now.Commit {
		w.notify("task %d links no file, so none of the commits since its claim is in a change", t.ID)
	} else if t.Role == record.Developer && plan.Review != record.ReviewNone {
		w.notify("task %d links no file, so no edit is reviewed or landed with it; "+
			"if it made any, reject it, run %s, and hand it off again", t.ID, remedy.LinkChanged(t.ID))
	}
	return nil
}

func (w *Workspace) lastChange(t *record.Task) *record.Work {
	if len(t.Files()) == 0 {
		return nil
	}
	return t.Work
}

func (w *Workspace) planOf(t *record.Task) (*record.Plan, error) {
	return read(w, func(v *workflow.View) (*record.Plan, error) { return v.Plan(t.PlanID) })
}

// explain warns the author of files that a change leaves out, and of those that it includes unexpectedly.
func (w *Workspace) explain(d *draft, work *record.Work) {
	t := d.task
	taken := d.taken()
	if d.Linked() {
		w.notifyOf(d.changed.Outside(taken.Set()).Paths(), "these changes are not linked, and are not in the change")
	}
	w.notifyOf(d.covered(d.secrets), "these new files look like secrets, and are left out unless you link each by its name")
	w.notifyOf(d.covered(d.discarded),
		"work that landed is missing from these files, and stays landed; to undo it, first bring this worktree up to date")
	if t.Work != nil {
		w.notifyOf(checkout.Changes(t.Work.Changes).Outside(taken.Set()).Paths(),
			"the last change's edits to these files are not in the new one")
	}
	if work == nil {
		return
	}
	absent := slices.DeleteFunc(slices.Clone(work.Paths), func(path string) bool {
		return d.Exists(work.Base, path) || d.Exists(work.Commit, path)
	})
	w.notifyOf(absent, "these links name no file, or an ignored one, and are not in the change")
	if len(taken)+len(absent) == 0 {
		w.notifyOf(work.Paths, "the change is empty, because this worktree has not changed the linked files")
	}
	w.notifyOf(t.OutOfScope(taken.Paths()), "these files are in the change, and outside the task's scope")
	undone := d.Missing(d.files.Tree, d.Diff(d.base.fork, d.before).Under(taken.Set())).Paths()
	w.notifyOf(undone, "the change undoes earlier work in these files")
	pointers := taken.Where(func(c record.FileDelta) bool { return checkout.IsSubmodule(c.New) })
	w.notifyOf(pointers.Paths(),
		"the change has only the pointers of these submodules, so push their commits before the landing is pushed")
}

// Approve accepts a task's change, which this clone must be able to show.
func (w *Workspace) Approve(id record.TaskID, approval workflow.Approval) (_ record.TaskDetail, err error) {
	t, err := w.checkedTask(id, func(tx *workflow.Tx, t *record.Task) error { return tx.CheckApproval(t, approval) })
	if err != nil {
		return record.TaskDetail{}, err
	}
	if t.Work.HasFiles() {
		s := w.here.Begin()
		defer s.End(&err)
		if _, err := w.requireChange(s, t, t.Work); err != nil {
			return record.TaskDetail{}, err
		}
	}
	return w.updateTask(func(tx *workflow.Tx) (*record.Task, error) {
		if err := workflow.CheckUnmoved(tx.View, t); err != nil {
			return nil, err
		}
		return tx.Approve(id, approval)
	})
}
