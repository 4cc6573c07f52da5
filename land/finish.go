package land

import (
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A Finishing says which tasks to take to done in one step.
type Finishing struct {
	Tasks []record.TaskID
	workflow.Standing
	// Reason, if set, becomes a note on each.
	Reason string
	DryRun bool
}

// Finish takes tasks to done, all or none, in a plan that needs no review.
func (w *Workspace) Finish(order Finishing) (done []record.TaskDetail, err error) {
	s := w.here.Begin()
	defer s.End(&err)
	tasks, err := w.tasksToFinish(order)
	if err != nil {
		return nil, err
	}
	changes, err := lists.MapErr(tasks, func(t *record.Task) (frozen, error) { return w.lastDraft(s, t) })
	if err != nil {
		return nil, err
	}
	rule := func(tx *workflow.Tx) (err error) {
		tx.ActFor(order.Standing)
		done, err = finishAll(tx, changes, order.Reason)
		return err
	}
	if order.DryRun {
		err = w.Records.Preview(rule)
	} else if err = w.keep(changes, rule); err == nil {
		err = w.Records.Update(rule)
	}
	return done, err
}

// tasksToFinish reads the tasks in the order in which they can be finished. A single one is refused before
// any git work.
func (w *Workspace) tasksToFinish(order Finishing) (tasks []*record.Task, err error) {
	err = w.Records.Preview(func(tx *workflow.Tx) (err error) {
		tx.ActFor(order.Standing)
		tasks, err = lists.MapErr(workflow.DependenciesFirst(tx.View, order.Tasks), tx.Task)
		if err != nil || len(tasks) != 1 {
			return err
		}
		return tx.CheckFinish(tasks[0].ID)
	})
	if err != nil {
		return nil, err
	}
	return tasks, checkWork(tasks)
}

func (w *Workspace) lastDraft(s *checkout.Session, t *record.Task) (f frozen, err error) {
	f.seen = t
	if !t.Frozen() {
		if f.draft, err = w.draftOf(s, t); err != nil {
			return f, err
		}
	}
	f.work, err = w.changeOf(t, f.draft)
	return f, err
}

func finishAll(tx *workflow.Tx, changes []frozen, reason string) ([]record.TaskDetail, error) {
	work := map[record.TaskID]*record.Work{}
	for _, f := range changes {
		if err := workflow.CheckUnmoved(tx.View, f.seen); err != nil {
			return nil, err
		}
		work[f.seen.ID] = f.work
	}
	ids := lists.Map(changes, func(f frozen) record.TaskID { return f.seen.ID })
	tasks, err := tx.Each("finish", ids, func(id record.TaskID) (*record.Task, error) {
		if err := tx.Explain(id, record.Done, reason); err != nil {
			return nil, err
		}
		return tx.FinishTask(id, work[id])
	})
	return lists.Map(tasks, tx.Detail), err
}
