package workflow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// Relations are those that an edit changes.
type Relations struct {
	// Parent stays as it is if it is nil, and is cleared if it is zero.
	Parent *record.TaskID
	// Related adds tasks to those that it is related to, and Unrelated takes tasks off.
	Related, Unrelated []record.TaskID
}

// relate sets a task's relations, without saving it.
func (tx *Tx) relate(t *record.Task, r Relations) error {
	if r.Parent != nil {
		if err := tx.checkChain(t.ID, *r.Parent, "part of", func(row record.TaskRow) record.TaskID { return row.Parent }); err != nil {
			return err
		}
		t.Parent = *r.Parent
	}
	for _, id := range r.Related {
		other, err := tx.TaskRow(id)
		switch {
		case id == t.ID:
			return record.Invalid.Errorf("task %d cannot be related to itself", id)
		case err != nil:
			return err
		case !slices.Contains(other.Related, t.ID):
			t.Related = lists.SortedSet(append(slices.Clone(t.Related), id))
		}
	}
	for _, id := range r.Unrelated {
		t.Related = lists.Without(t.Related, id)
		tx.raw.DescribeTask("update", t) // which may change only the other
		if err := tx.raw.EditTask(id, func(other *record.Task) { other.Related = lists.Without(other.Related, t.ID) }); err != nil {
			return err
		}
	}
	return nil
}

// moveWait runs once a saved task has a new parent. In an imported backlog a parent waits for its children, so the
// new one does and the former one stops. That gives way to a dependency of the child on its parent.
func (tx *Tx) moveWait(child *record.Task, former record.TaskID) error {
	if child.Parent == former {
		return nil
	}
	old, err := tx.waitingParent(former)
	if err != nil {
		return err
	}
	if old != nil && slices.Contains(old.DependsOn, child.ID) {
		if err := tx.raw.RemoveEdge(old, child.ID); err != nil {
			return err
		}
	}
	parent, err := tx.waitingParent(child.Parent)
	if err != nil || parent == nil || child.Status.Finished() || slices.Contains(parent.DependsOn, child.ID) {
		return err
	}
	without := parent.DependsOn
	parent.DependsOn = lists.SortedSet(append(slices.Clone(without), child.ID))
	tx.raw.PutChecked(parent)
	closesCycle := tx.CheckAcyclic(state.Node{Task: parent.ID}) != nil
	parent.DependsOn = without
	tx.raw.PutChecked(parent)
	if closesCycle {
		return nil
	}
	return tx.raw.AddEdge(parent, child.ID)
}

// waitingParent returns a task if it is an unfinished one of an imported backlog, and else nil.
func (tx *Tx) waitingParent(id record.TaskID) (*record.Task, error) {
	row, found := tx.LookupTask(id)
	if !found || row.Status.Finished() {
		return nil, nil
	}
	plan, err := tx.Plan(row.PlanID)
	if err != nil || !plan.IsBacklog() {
		return nil, err
	}
	return tx.Task(id)
}

// checkChain refuses a relation to a task that is missing, or from which the same relation leads back.
func (tx *Tx) checkChain(from, to record.TaskID, relation string, next func(record.TaskRow) record.TaskID) error {
	var path []record.TaskID
	for at := to; at != 0 && !slices.Contains(path, at); {
		path = append(path, at)
		if at == from {
			return record.Invalid.Errorf("task %d would be %s itself: %d → %s", from, relation, from, lists.Join(path, " → ", 10))
		}
		row, err := tx.TaskRow(at)
		if err != nil {
			return err
		}
		at = next(row)
	}
	return nil
}

// MarkDuplicate abandons a task, unless it is already, in favour of another.
func (tx *Tx) MarkDuplicate(id, original record.TaskID, reason string) (*record.Task, error) {
	err := tx.checkChain(id, original, "a duplicate of", func(row record.TaskRow) record.TaskID { return row.DuplicateOf })
	if err != nil {
		return nil, err
	}
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	switch {
	case t.Status != record.Abandoned && original != 0:
		_, err = tx.Abandon(id, strings.TrimSpace(fmt.Sprintf("It is a duplicate of task %d. %s", original, reason)))
	case t.DuplicateOf == original:
		return t, tx.Explain(id, "", reason)
	default:
		err = tx.Explain(id, "", reason)
	}
	if err != nil {
		return nil, err
	}
	t.DuplicateOf = original
	tx.raw.DescribeTask("update", t)
	return t, tx.raw.SaveTask(t, event.Updated, event.Edited("duplicate_of"))
}

// dropRelationsTo takes a deleted task out of the others' relations.
func (tx *Tx) dropRelationsTo(id record.TaskID) error {
	for _, other := range tx.TasksNaming(id) {
		if err := tx.raw.EditTask(other, func(t *record.Task) { state.DropBrokenRelations(t, tx.TaskExists) }); err != nil {
			return err
		}
	}
	return nil
}
