package workflow

// Transition is where a passing verification takes a task.
type Transition TaskStatus

// Choices lists the values.
func (Transition) Choices() []string { return []string{"review", "done"} }

// CheckTransition refuses a transition that no passing run could earn the actor.
// work is the change that a task in progress would have.
func (tx *Tx) CheckTransition(t *Task, to Transition, work *Work) error {
	if TaskStatus(to) == InReview {
		return tx.checkHandOff(t)
	}
	plan, err := tx.Plan(t.PlanID)
	if err != nil {
		return err
	}
	if t.awaitsVerdict() {
		return checkApprover(t, plan, tx.actor, Approval{})
	}
	if err := tx.checkFence(t, tx.actor); err != nil {
		return err
	}
	next := *t
	next.Work = work
	switch {
	case t.Status != InProgress:
		return errNoEdge(t, Done)
	case len(next.reviewObstacles(plan)) > 0:
		return Invalid.Errorf("task %d is a developer's or has changed files, and needs a review before it is done", t.ID).
			WithHint("stint task verify %d --transition review", t.ID)
	case plan.Review != ReviewNone && t.ClaimedBy != tx.actor:
		return Invalid.Errorf("task %d is in progress, and only its holder %s can finish it without a review", t.ID, t.ClaimedBy).
			WithHint("%s", verbFor(t, InReview))
	}
	return nil
}

// Advance takes a transition after a passing run. work is the change that was
// tested, if the task is in progress.
func (tx *Tx) Advance(id TaskID, to Transition, work *Work) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	switch err := tx.CheckTransition(t, to, work); {
	case err != nil:
		return nil, err
	case TaskStatus(to) == InReview:
		return tx.HandOff(t.ID, work)
	case t.Status != InProgress:
		return tx.ApproveTask(t.ID, "")
	}
	return t, tx.finishWith(t, work)
}
