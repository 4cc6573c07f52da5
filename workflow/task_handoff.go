package workflow

import (
	"slices"
)

// HandOff puts a task in review, with its change if it has files. The holder keeps the claim.
func (tx *Tx) HandOff(id TaskID, work *Work) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := tx.checkHandOff(t); err != nil {
		return nil, err
	}
	if err := tx.takeWork(t, work); err != nil {
		return nil, err
	}
	if err := tx.checkReadyForReview(t); err != nil {
		return nil, err
	}
	tx.describeTask("hand off", t)
	return t, tx.moveTask(t, InReview)
}

func (tx *Tx) checkHandOff(t *Task) error {
	if err := tx.checkFence(t, tx.actor); err != nil || t.Status == InProgress {
		return err
	}
	if t.Status == InReview {
		return Invalid.Errorf("task %d is already in review, and waits for a reviewer's verdict", t.ID).
			WithHint("stint task watch %d --until done,in_progress,blocked", t.ID)
	}
	return errNoEdge(t, InReview)
}

// checkReadyForReview spares the reviewer of a strict plan a change that could not be approved.
func (v *View) checkReadyForReview(t *Task) error {
	plan, err := v.Plan(t.PlanID)
	if err != nil || !plan.Strict() {
		return err
	}
	obstacles, err := v.judge(t)
	if err != nil {
		return err
	}
	return refuse(apartFrom(obstacles, WhyReview))
}

// CheckUnmoved refuses a task that has changed hands or status since it was read as seen.
// Whoever reads a task, works outside the store and then writes calls it first.
func (v *View) CheckUnmoved(seen *Task) error {
	t, err := v.Task(seen.ID)
	if err != nil {
		return err
	}
	if t.UID != seen.UID || t.Status != seen.Status || t.ClaimToken != seen.ClaimToken || t.HandOff != seen.HandOff {
		return Conflict.Errorf("task %d changed hands or status meanwhile, and is now %s", t.ID, t.Status).WithHint("stint task show %d --bare", t.ID)
	}
	return nil
}

// takeWork starts a new hand-off, and links any file of its change that is not linked yet.
func (tx *Tx) takeWork(t *Task, work *Work) error {
	previous := t.Work
	t.HandOff = newToken()
	t.HandedOffBy = tx.actor
	t.Work = work
	if work == nil {
		return nil
	}
	if tx.actor != t.ClaimedBy {
		t.Helpers = sortedSet(append(t.Helpers, tx.actor))
	}
	// A run on the very files that are now handed off is about this change, whatever was linked at the time.
	for i, e := range t.Evidence {
		if e.Tree == work.Tree && (previous == nil || e.Change != previous.Commit) {
			t.Evidence[i].Change = work.Commit
		}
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

// ReplaceWork gives a new change to a task that was finished without a review, as
// when someone who works alone links the files only afterwards.
func (tx *Tx) ReplaceWork(id TaskID, work *Work) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if replaceable, err := tx.WorkReplaceable(t); err != nil || !replaceable {
		return nil, Invalid.Errorf("the change of task %d is frozen", id).WithHint("%s", verbFor(t, InProgress))
	}
	if err := tx.takeWork(t, work); err != nil {
		return nil, err
	}
	tx.describeTask("link", t)
	return t, tx.saveTask(t, Updated, "work")
}

// WorkReplaceable reports whether a task is done, and neither it nor its phase had or needs a review.
func (v *View) WorkReplaceable(t *Task) (bool, error) {
	plan, err := v.Plan(t.PlanID)
	if err != nil {
		return false, err
	}
	p, err := v.Phase(t.PhaseID)
	return err == nil && t.Status == Done && t.ReviewedBy == "" && plan.Review == ReviewNone && !p.NeedsReview(), err
}
