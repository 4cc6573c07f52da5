package workflow

import (
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// CheckFinish refuses a task that the actor cannot take to done in one step.
func (tx *Tx) CheckFinish(id record.TaskID) error {
	t, err := tx.Task(id)
	if err != nil {
		return err
	}
	plan, err := tx.Plan(t.PlanID)
	if err != nil {
		return err
	}
	switch {
	case plan.Review != record.ReviewNone && plan.Status == record.PlanDraft:
		return record.Invalid.Errorf("plan %s is a draft, whose tasks will need a review", plan.Slug).
			WithHint("to do without reviews, stint plan update %s --review none; then %s", plan.Slug, remedy.SubmitPlan(plan.Slug))
	case plan.Review != record.ReviewNone:
		return record.Invalid.Errorf("the tasks of plan %s need a review", plan.Slug).
			WithRemedy(record.VerbFor(t, record.Done))
	case t.Status.Finished() || t.Status == record.Blocked:
		return record.ErrNoEdge(t, record.Done)
	case t.Status == record.Todo:
		return checkClaimable(tx.View, t, tx.agent())
	}
	return tx.checkStanding(t)
}

// FinishTask takes a task to done in one step, in a plan that asks for no review.
func (tx *Tx) FinishTask(id record.TaskID, work *record.Work) (*record.Task, error) {
	if err := tx.CheckFinish(id); err != nil {
		return nil, err
	}
	t, err := tx.Task(id)
	if err == nil && t.Status == record.Todo {
		_, err = tx.Claim(id, tx.agent())
	}
	if err != nil {
		return nil, err
	}
	return t, tx.finishWith(t, work)
}

// finishWith finishes a task without a review. One that is not in review yet gets work as its change.
func (tx *Tx) finishWith(t *record.Task, work *record.Work) error {
	if t.Status != record.InReview {
		if err := tx.takeWork(t, work); err != nil {
			return err
		}
	}
	tx.raw.DescribeTask("finish", t)
	return tx.finish(t)
}

// finish is the only way to done.
func (tx *Tx) finish(t *record.Task) error {
	if err := judge.CheckNoAgentAtWork(tx.View, t); err != nil {
		return err
	}
	obstacles, err := judge.Task(tx.View, t)
	if err != nil {
		return err
	}
	if len(obstacles) > 0 {
		return judge.Refuse(obstacles)
	}
	if err := tx.landHeld(t); err != nil {
		return err
	}
	if err := tx.raw.MoveTask(t, record.Done); err != nil {
		return err
	}
	if t.Role != record.Committer {
		if err := rollup.VoidPhaseEvidence(tx.raw, t.PhaseID); err != nil {
			return err
		}
	}
	return rollup.Phase(tx.raw, t.PhaseID, t.ID)
}
