package workflow

import (
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// Transition is where a passing verification takes a task.
type Transition record.TaskStatus

// Choices lists the values.
func (Transition) Choices() []string { return []string{"review", "done"} }

// CheckTransition refuses a transition that no passing run could earn the actor.
// work is the change that a task in progress would have.
func (tx *Tx) CheckTransition(t *record.Task, to Transition, work *record.Work) error {
	if record.TaskStatus(to) == record.InReview {
		return tx.checkHandOff(t)
	}
	plan, err := tx.Plan(t.PlanID)
	if err != nil {
		return err
	}
	if t.AwaitsVerdict() {
		return CheckApprover(t, plan, tx.Actor(), Approval{})
	}
	if err := judge.CheckFence(t, tx.caller(tx.Actor())); err != nil {
		return err
	}
	next := *t
	next.Work = work
	switch {
	case t.Status != record.InProgress:
		return record.ErrNoEdge(t, record.Done)
	case len(judge.ReviewObstacles(&next, plan)) > 0:
		return record.Invalid.Errorf(
			"task %d is a developer's or has changed files, and needs a review before it is done", t.ID).
			WithRemedy(remedy.VerifyAndHandOff(t.ID))
	case plan.Review != record.ReviewNone && t.ClaimedBy != tx.Actor():
		return record.Invalid.Errorf("task %d is in progress, and only its holder %s can finish it without a review",
			t.ID, t.ClaimedBy).
			WithRemedy(record.VerbFor(t, record.InReview))
	}
	return tx.checkStanding(t)
}

// Advance takes a transition after a passing run. work is the change that was
// tested, if the task is in progress.
func (tx *Tx) Advance(id record.TaskID, to Transition, work *record.Work) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := tx.CheckTransition(t, to, work); err != nil {
		return nil, err
	}
	switch {
	case record.TaskStatus(to) == record.InReview:
		return tx.HandOff(t.ID, work)
	case t.Status != record.InProgress:
		return tx.ApproveTask(t.ID, "")
	}
	return t, tx.finishWith(t, work)
}
