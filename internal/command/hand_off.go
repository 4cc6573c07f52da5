package command

import (
	"cmp"

	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
)

// A taskRule is the part of a command that runs under the write lock.
type taskRule = func(*workflow.Tx) (*workflow.Task, error)

// prepareHandOff does what must happen outside the write lock, and returns the rest of a hand-off.
func (c *Call) prepareHandOff(id workflow.TaskID) (taskRule, error) {
	var t *workflow.Task
	err := c.preview(func(tx *workflow.Tx) (err error) {
		if t, err = tx.Task(id); err != nil {
			return err
		}
		return tx.CheckTransition(t, workflow.Transition(workflow.InReview))
	})
	if err != nil {
		return nil, err
	}
	work, err := c.snapshot(t)
	return func(tx *workflow.Tx) (*workflow.Task, error) { return tx.HandOff(id, work) }, err
}

func finishTask(c *Call, in *taskArg) (task workflow.TaskDetail, err error) {
	var work *workflow.Work
	finish := func(tx *workflow.Tx) (workflow.TaskDetail, error) {
		t, err := tx.FinishTask(in.ID, work)
		return detail(tx.View, t, err)
	}
	var t *workflow.Task
	err = c.preview(func(tx *workflow.Tx) (err error) { // a task that cannot finish must not leave a snapshot
		t, err = tx.Task(in.ID)
		return cmp.Or(err, tx.CheckFinish(in.ID))
	})
	if err == nil && t.Status != workflow.InReview {
		work, err = c.snapshot(t)
	}
	if err != nil {
		return task, err
	}
	return update(c, finish)
}

// snapshot takes a task's work, if it has any, and says in the reply what it left out.
func (c *Call) snapshot(t *workflow.Task) (*workflow.Work, error) {
	ws, err := c.workspace()
	if err != nil {
		return nil, err
	}
	h, err := ws.Snapshot(t, c.lookupTask, c.tracker.Now())
	c.noticeFiles(h.Absent, "these links name no file, or an ignored one, and are not in the snapshot")
	c.noticeFiles(h.Unlinked, "these changes are not linked, and are not in the snapshot")
	c.noticeFiles(h.Dropped, "the last snapshot's changes to these files are not in the new one")
	c.noticeFiles(h.Undone, "the snapshot undoes earlier work in these files")
	c.noticeFiles(h.Lacking, "what the task landed is missing from these files, and stays landed; to undo it, first bring this worktree up to date")
	if h.Work != nil && len(h.Work.Changes)+len(h.Absent) == 0 {
		c.noticeFiles(h.Work.Paths, "the snapshot is empty, because this worktree has not changed the linked files")
	}
	return h.Work, err
}

func (c *Call) noticeFiles(files []string, what string) {
	if len(files) > 0 {
		c.notice("%s: %s", what, workflow.List(files))
	}
}

// preview runs rules in the actor's name, and commits nothing.
func (c *Call) preview(fn func(*workflow.Tx) error) error {
	tracker, err := c.open()
	if err != nil {
		return err
	}
	return c.confirmed(func() error { return tracker.Preview(c.actor(), fn) })
}

func (c *Call) task(id workflow.TaskID) (*workflow.Task, error) {
	return view(c, func(v *workflow.View) (*workflow.Task, error) { return v.Task(id) })
}

// lookupTask is a [land.Lookup].
func (c *Call) lookupTask(id workflow.TaskID) (*workflow.Task, error) {
	t, err := c.task(id)
	if workflow.CodeOf(err) == workflow.NotFound {
		return nil, nil
	}
	return t, err
}

func (c *Call) taskAndWorkspace(id workflow.TaskID) (*workflow.Task, *land.Workspace, error) {
	t, err := c.task(id)
	if err != nil {
		return nil, nil, err
	}
	ws, err := c.workspace()
	return t, ws, err
}
