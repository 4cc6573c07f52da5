package workflow

import (
	"cmp"
	"slices"
)

// HandOff puts a task in review, with the snapshot of its work if there is one.
// The holder keeps the claim.
func (tx *Tx) HandOff(id TaskID, work *Work) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkHandOff(t, tx.actor), tx.takeWork(t, work)); err != nil {
		return nil, err
	}
	tx.describeTask("hand off", t)
	return t, tx.moveTask(t, InReview)
}

func checkHandOff(t *Task, actor string) error {
	if err := checkFence(t, actor); err != nil || t.Status == InProgress {
		return err
	}
	if t.Status == InReview {
		return Invalid.Errorf("task %d is already in review, and waits for a reviewer's verdict", t.ID).
			WithHint("stint task watch %d --until done,in_progress,blocked", t.ID)
	}
	return errNoEdge(t, InReview)
}

// takeWork starts a new hand-off, and links any file of its snapshot that is not linked yet.
func (tx *Tx) takeWork(t *Task, work *Work) error {
	if t.HandOff, t.Work = newToken(), work; work == nil {
		return nil
	}
	for _, file := range slices.DeleteFunc(slices.Clone(work.Paths), t.Files().Cover) {
		link, _, err := tx.attach(t, Link{Kind: FileLink, Value: file})
		if err != nil {
			return err
		}
		tx.emit(storedEvent{Kind: LinkAdded, Task: t.ID, Payload: link.String()})
	}
	return nil
}

// ExtendHandOff gives a task in review a snapshot with files that its holder
// linked late. seen is the task as that snapshot found it.
func (tx *Tx) ExtendHandOff(seen *Task, work *Work) error {
	t, err := tx.Task(seen.ID)
	if err != nil {
		return err
	}
	if t.Status != InReview || t.HandOff != seen.HandOff {
		return Conflict.Errorf("task %d got a verdict or a new hand-off meanwhile", t.ID).WithHint("stint task show %d --bare", t.ID)
	}
	return cmp.Or(tx.takeWork(t, work), tx.saveTask(t, Updated, "work"))
}
