package state

import (
	"slices"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// Task returns one task.
func (v *View) Task(id record.TaskID) (*record.Task, error) {
	return loadNumbered[*record.Task](v, "task", record.TasksDir, id)
}

// Detail adds to a task what the other tasks say about it.
func (v *View) Detail(t *record.Task) record.TaskDetail {
	detail := record.TaskDetail{
		Task: t, Blocks: v.Dependents(t.ID), Usage: record.TotalsOf(t.Attempts),
		Children: v.Children(t.ID), Duplicates: v.Duplicates(t.ID),
		Related: lists.SortedSet(slices.Concat(t.Related, v.RelatedFrom(t.ID))),
	}
	for row := range v.catalog.Tasks(slices.Values(detail.Children)) {
		detail.Progress.Step(row.Status, 1)
	}
	return detail
}

// Dependents lists the tasks that depend on one.
func (v *View) Dependents(id record.TaskID) []record.TaskID {
	return lists.Collect(IDs[record.TaskID](v.catalog, index.Key(dependents, int64(id))))
}

// SaveTask stores a change and logs it. Any change by the holder is a sign of life.
func (tx *Writer) SaveTask(t *record.Task, kind event.Kind, payload event.Payload) error {
	if closed := t.Closed(); closed != nil { // which may be read from UpdatedAt
		t.ClosedAt = new(*closed)
	}
	t.UpdatedAt = tx.now
	if t.Held() && t.ClaimedBy == tx.By {
		t.HeartbeatAt = new(tx.now)
	}
	tx.Emit(event.New(kind, record.Owner{Task: t.ID}, payload))
	return tx.Put(t)
}

// EditTask changes some fields of a task, and saves it if they differ then.
func (tx *Writer) EditTask(id record.TaskID, edit func(*record.Task)) error {
	t, err := tx.Task(id)
	if err != nil {
		return err
	}
	before := *t
	edit(t)
	if fields := record.ChangedFields(&before, t); len(fields) > 0 {
		return tx.SaveTask(t, event.Updated, event.Edit{Fields: fields})
	}
	return nil
}

// DescribeTask sets the subject of the commit to one such as "claim task 12: Fix the login".
func (tx *Writer) DescribeTask(verb string, t *record.Task) {
	tx.Describe("%s task %d: %s", verb, t.ID, t.Title)
}

// PlanTasks returns a plan's tasks in full, by phase and seq.
func (v *View) PlanTasks(id record.PlanID) ([]*record.Task, error) {
	if _, err := v.PlanRow(id); err != nil {
		return nil, err
	}
	rows := lists.Collect(v.Tasks(record.TaskFilter{Plan: id}))
	return lists.MapErr(rows, func(row record.TaskRow) (*record.Task, error) {
		return v.Task(row.ID)
	})
}

// MoveTask changes a task's status, if its lifecycle allows that, and saves it.
func (tx *Writer) MoveTask(t *record.Task, to record.TaskStatus) error {
	from := t.Status
	if err := t.MoveTo(to); err != nil {
		return err
	}
	if to.Finished() {
		t.ClosedAt = new(tx.now)
	}
	return tx.SaveTask(t, event.StatusChanged, event.Moved(from, to))
}

// NextSeq returns the seq that puts a task at the end of a phase.
func (v *View) NextSeq(phase record.PhaseID) int {
	row, _ := v.LookupTask(lists.Last(v.TaskIDsIn(phase)))
	return row.Seq + 1
}

// TasksWithChanges returns the tasks that have [record.Task.LeftInCheckout] changes in
// one checkout, or in any if that is "".
func (v *View) TasksWithChanges(checkout string) ([]*record.Task, error) {
	return lists.MapErr(v.TaskIDsWithChanges(checkout), v.Task)
}

// TaskIDsWithChanges is [View.TasksWithChanges] from the index alone.
func (v *View) TaskIDsWithChanges(checkout string) (found []record.TaskID) {
	for key, origin := range v.catalog.Scan(index.Key(leftChanges)) {
		if checkout == "" || origin == checkout {
			found = append(found, record.TaskID(index.Last(key)))
		}
	}
	return found
}

// FindTask returns the task with a uid, or nil. id is the one that it last had:
// a sync that renumbers a task leaves another in its place.
func (v *View) FindTask(id record.TaskID, uid string) (*record.Task, error) {
	t, err := Load[*record.Task](v, record.NumberedPath(record.TasksDir, id))
	if err != nil || t == nil || uid == "" || t.UID == uid {
		return t, err
	}
	all, err := LoadAll[*record.Task](v, record.TasksDir)
	if at := slices.IndexFunc(all, func(t *record.Task) bool { return t.UID == uid }); at >= 0 {
		return all[at], err
	}
	return nil, err
}
