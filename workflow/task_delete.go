package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/record"
)

// DeleteTask removes a task with its edges, notes, links and artifacts. If its
// phase waited only for this task, the phase rolls up.
func (tx *Tx) DeleteTask(id record.TaskID) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if t.Held() {
		if err := tx.checkStanding(t); err != nil {
			return nil, err
		}
	}
	if err := checkIssuesDeletable(tx.View, record.IssueFilter{Task: id}); err != nil {
		return nil, err
	}
	tx.raw.DescribeTask("delete", t)
	if err := tx.removeTasks([]record.TaskID{id}); err != nil {
		return nil, err
	}
	return t, tx.afterBatch(func() error { return rollup.Phase(tx.raw, t.PhaseID, 0) })
}

func (tx *Tx) removeTasks(ids []record.TaskID) error {
	slices.Sort(ids)
	for _, id := range ids {
		row, _ := tx.LookupTask(id)
		if err := rollup.Leave(tx.raw, row); err != nil {
			return err
		}
		tx.raw.Remove(&record.Task{ID: id}) // its catalog row says all that removal needs
		tx.raw.Emit(event.New(event.Deleted, record.Owner{Task: id}, nil))
		for _, note := range tx.NoteIDs(id) {
			tx.raw.Remove(&record.Note{ID: note, TaskID: id})
		}
		if err := tx.removeArtifacts(record.Owner{Task: id}); err != nil {
			return err
		}
	}
	for _, id := range ids {
		waiting, err := lists.MapErr(tx.Dependents(id), tx.Task)
		if err != nil {
			return err
		}
		for _, t := range waiting {
			if err := tx.raw.RemoveEdge(t, id); err != nil {
				return err
			}
		}
		if err := tx.dropRelationsTo(id); err != nil {
			return err
		}
	}
	return nil
}
