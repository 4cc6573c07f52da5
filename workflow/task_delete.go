package workflow

import (
	"cmp"
	"slices"
)

// DeleteTask removes a task with its edges, notes, links and artifacts. If its
// phase waited only for this task, the phase rolls up.
func (tx *Tx) DeleteTask(id TaskID) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := tx.checkIssuesDeletable(IssueFilter{Task: id}); err != nil {
		return nil, err
	}
	tx.describeTask("delete", t)
	if err := tx.removeTasks([]TaskID{id}); err != nil {
		return nil, err
	}
	return t, tx.rollUp(t.PhaseID, 0)
}

func (tx *Tx) removeTasks(ids []TaskID) error {
	slices.Sort(ids)
	for _, id := range ids {
		tx.remove(&Task{ID: id}) // its catalog row says all that removal needs
		tx.emit(storedEvent{Kind: Deleted, Task: id})
		for _, note := range tx.noteIDs(id) {
			tx.remove(&Note{ID: note, TaskID: id})
		}
		if err := tx.removeArtifacts(Owner{Task: id}); err != nil {
			return err
		}
	}
	for _, id := range ids {
		waiting, err := loadEach(tx.Dependents(id), tx.Task)
		for _, t := range waiting {
			err = cmp.Or(err, tx.removeEdge(t, id))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
