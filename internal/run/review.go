package run

import (
	"slices"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// inScratch has an agent that plans or judges take a turn, in a tree that is thrown away. read tells the
// turn what it is about. It comes before the tree is made, so that a verdict is never on other files.
func (s *session) inScratch(c crew, j *job, read func(*turn, *workflow.View) error, conclude func(*turn) conclusion) error {
	t := s.newTurn(c, j, "")
	err := c.View(func(v *workflow.View) (err error) {
		if t.earlier, _, err = attemptsOf(v, j.Owner()); err != nil {
			return err
		}
		return read(t, v)
	})
	if err != nil {
		return err
	}
	if last := t.previous(); last != nil && last.Result.Failed() {
		t.brief.Setback = last.Setback()
	}
	if t.gates, err = s.trustedGates(c, j.TaskID); err != nil {
		return err
	}
	tree, err := c.Scratch(j.Owner())
	if err != nil {
		return err
	}
	defer tree.Release()
	t.brief.Worktree = tree.Root()
	t.commit = tree.Commit
	if err := t.run(); err != nil {
		return err
	}
	return t.conclude(conclude(t))
}

// verdict concludes a reviewer's turn. No verdict is no approval.
func verdict(r reply, approve, reject func(*workflow.Tx) error) conclusion {
	switch {
	case r.verdict() == record.Approved:
		return conclusion{result: record.GaveApproval, rule: approve}
	case r.verdict() == record.Rejected:
		return conclusion{result: record.GaveRejection, rule: reject}
	case r.Question != "":
		return conclusion{result: record.Asked, detail: r.Question}
	}
	return conclusion{result: record.GaveNothing}
}

func errOf[T any](_ T, err error) error { return err }

func (s *session) review(c crew, j *job) error {
	var task *record.Task
	read := func(t *turn, v *workflow.View) (err error) {
		if task, err = v.Task(j.TaskID); err != nil {
			return err
		}
		if task.Status != record.InReview {
			return record.Conflict.Errorf("task %d is no longer in review", task.ID)
		}
		t.wanted = func(v *workflow.View) error { return workflow.CheckUnmoved(v, task) }
		return t.deliver(v, task)
	}
	return s.inScratch(c, j, read, func(t *turn) conclusion {
		r := replyOf(t.out.Message)
		if question, found := t.asked(r); found && r.verdict() == record.Pending {
			return question
		}
		return verdict(r,
			func(tx *workflow.Tx) error { return approve(tx, task.ID, r.Body) },
			func(tx *workflow.Tx) error { return errOf(tx.RejectTask(task.ID, r.reason())) })
	})
}

// approve passes a task, unless a message has come that its reviewer did not see.
func approve(tx *workflow.Tx, id record.TaskID, body string) error {
	t, err := tx.Task(id)
	if err != nil {
		return err
	}
	in, err := inboxOf(tx.View, t)
	if err != nil {
		return err
	}
	if len(in.messages) > 0 {
		return errUnread
	}
	return errOf(tx.ApproveTask(id, body))
}

func (s *session) reviewPhase(c crew, j *job) error {
	if err := s.followLandings(c); err != nil {
		return err
	}
	read := func(t *turn, v *workflow.View) error {
		work, err := judge.PhaseWorkOf(v, j.PhaseID)
		t.wanted = func(v *workflow.View) error {
			now, err := work.Reread(v)
			if err != nil {
				return err
			}
			if now.Phase.Status != record.PhaseInReview || !slices.Equal(now.Phase.Acceptance, work.Phase.Acceptance) {
				return record.Conflict.Errorf("phase %d changed meanwhile, and is now %s", j.PhaseID, now.Phase.Status)
			}
			return work.CheckSame(now)
		}
		return err
	}
	return s.unlessCollision(c, j, s.inScratch(c, j, read, func(t *turn) conclusion {
		r := replyOf(t.out.Message)
		return verdict(r,
			func(tx *workflow.Tx) error { return errOf(tx.ApprovePhase(j.PhaseID, r.Body)) },
			func(tx *workflow.Tx) error { return errOf(tx.RejectPhase(j.PhaseID, r.reason())) })
	}))
}
