package workflow

import (
	"cmp"
	"slices"
)

// Transition is where a passing verification takes a task.
type Transition TaskStatus

// Choices lists the values.
func (Transition) Choices() []string { return []string{"review", "done"} }

// CheckTransition refuses a transition that no passing run could earn the actor.
func (tx *Tx) CheckTransition(t *Task, to Transition) error {
	if TaskStatus(to) == InReview {
		return checkHandOff(t, tx.actor)
	}
	if t.Status == InReview || t.Capped {
		return checkApprover(t, tx.actor)
	}
	plan, err := tx.Plan(t.PlanID)
	switch {
	case err != nil:
		return err
	case t.Status != InProgress:
		return cmp.Or(checkFence(t, tx.actor), errNoEdge(t, Done))
	case plan.Review == ReviewNone || slices.Contains(t.Fenced, tx.actor):
		return checkFence(t, tx.actor)
	case t.Role == Developer:
		return Invalid.Errorf("task %d is a developer's, and needs a review before it is done", t.ID).WithHint("stint task verify %d --transition review", t.ID)
	case t.ClaimedBy != tx.actor:
		return Invalid.Errorf("task %d is in progress, and only its holder %s can finish it without a review", t.ID, t.ClaimedBy).WithHint("%s", verbFor(t, InReview))
	}
	return nil
}

// Advance takes a transition after a passing run. verified is the task as the
// run found it, and work its snapshot if it was then in progress.
func (tx *Tx) Advance(verified *Task, to Transition, work *Work) (*Task, error) {
	t, err := tx.Task(verified.ID)
	if err != nil {
		return nil, err
	}
	if t.Status != verified.Status || t.ClaimToken != verified.ClaimToken || t.HandOff != verified.HandOff {
		return nil, Conflict.Errorf("task %d changed hands or status during the run, and is now %s", t.ID, t.Status).WithHint("stint task show %d --bare", t.ID)
	}
	switch err := tx.CheckTransition(t, to); {
	case err != nil:
		return nil, err
	case TaskStatus(to) == InReview:
		return tx.HandOff(t.ID, work)
	case t.Status != InProgress:
		return tx.ApproveTask(t.ID, "")
	}
	return t, tx.finishWith(t, work)
}
