package workflow

// CheckFinish refuses a task that the actor cannot take to done in one step.
func (tx *Tx) CheckFinish(id TaskID) error {
	t, err := tx.Task(id)
	if err != nil {
		return err
	}
	switch plan, err := tx.Plan(t.PlanID); {
	case err != nil:
		return err
	case plan.Review != ReviewNone:
		return Invalid.Errorf("the tasks of plan %s need a review", plan.Slug).WithHint("%s", verbFor(t, Done))
	case t.Status.Finished() || t.Status == Blocked:
		return errNoEdge(t, Done)
	case t.Status == Todo:
		return tx.checkClaimable(t)
	}
	return tx.checkFence(t, tx.actor)
}

// FinishTask takes a task to done in one step, in a plan that asks for no review.
func (tx *Tx) FinishTask(id TaskID, work *Work) (*Task, error) {
	if err := tx.CheckFinish(id); err != nil {
		return nil, err
	}
	t, err := tx.Task(id)
	if err == nil && t.Status == Todo {
		_, err = tx.Claim(id, "")
	}
	if err != nil {
		return nil, err
	}
	return t, tx.finishWith(t, work)
}

// finishWith finishes a task without a review. One that is not in review yet gets work as its change.
func (tx *Tx) finishWith(t *Task, work *Work) error {
	if t.Status != InReview {
		if err := tx.takeWork(t, work); err != nil {
			return err
		}
	}
	tx.describeTask("finish", t)
	return tx.finish(t)
}

// finish is the only way to done.
func (tx *Tx) finish(t *Task) error {
	obstacles, err := tx.judge(t)
	if err != nil {
		return err
	}
	if len(obstacles) > 0 {
		return refuse(obstacles)
	}
	if err := tx.moveTask(t, Done); err != nil {
		return err
	}
	if t.Role != Committer {
		if err := tx.voidPhaseEvidence(t.PhaseID); err != nil {
			return err
		}
	}
	return tx.rollUp(t.PhaseID, t.ID)
}
