package workflow

import (
	"cmp"
	"fmt"
	"strings"
)

func checkApprover(t *Task, actor string) error {
	switch {
	case t.Status != InReview && !t.Capped:
		return errNoEdge(t, Done)
	case t.ClaimedBy == actor:
		return Invalid.Errorf("%s holds task %d, and cannot approve its own work", actor, t.ID).WithHint("stint task approve %d --actor REVIEWER", t.ID)
	}
	return nil
}

// ApproveTask finishes a task that is in review, or that its cap has stopped.
func (tx *Tx) ApproveTask(id TaskID, body string) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := checkApprover(t, tx.actor); err != nil {
		return nil, err
	}
	if err := tx.recordVerdict(t, Approved, body); err != nil {
		return nil, err
	}
	t.ReviewedBy = tx.actor
	tx.describeTask("approve", t)
	return t, tx.finish(t)
}

// RejectTask sends a task back to its holder. The rejection past the task's cap
// blocks it for a person to decide.
func (tx *Tx) RejectTask(id TaskID, body string) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if t.Status != InReview {
		return nil, Invalid.Errorf("task %d is %s; only a task in review is rejected, and the next step is: %s", id, t.Status, verbFor(t, InReview)).
			WithHint("%s", verbFor(t, InReview))
	}
	if err := cmp.Or(requireText("body", body), tx.recordVerdict(t, Rejected, body)); err != nil {
		return nil, err
	}
	t.ReviewRound++
	t.HeartbeatAt = new(tx.now)
	tx.describeTask("reject", t)
	if t.Capped, err = tx.pastCap(t); err != nil {
		return nil, err
	}
	if t.Capped {
		return t, tx.moveTask(t, Blocked)
	}
	return t, tx.moveTask(t, InProgress)
}

// recordVerdict keeps what the reviewer said as a note, where the holder will look.
func (tx *Tx) recordVerdict(t *Task, verdict Verdict, body string) error {
	review := Review{Round: t.ReviewRound + 1, Verdict: verdict, By: tx.actor, At: tx.now}
	if strings.TrimSpace(body) != "" {
		note, err := tx.addNote(NewNote{Task: t.ID, Kind: ReviewNote, Body: body})
		if err != nil {
			return err
		}
		review.Note = note.ID
	}
	t.Reviews = append(t.Reviews, review)
	return nil
}

func (v *View) pastCap(t *Task) (bool, error) {
	if t.MaxReviewRounds > 0 {
		return t.ReviewRound > t.MaxReviewRounds, nil
	}
	plan, err := v.Plan(t.PlanID)
	return err == nil && plan.Strict() && t.ReviewRound > strictTaskRounds, err
}

// liftCap lets a capped task go on once its cap has been raised.
func (tx *Tx) liftCap(t *Task) error {
	if !t.Capped {
		return nil
	}
	if past, err := tx.pastCap(t); past || err != nil {
		return err
	}
	t.Capped = false
	return tx.unblock(t)
}

func errCapped(t *Task) error {
	return Invalid.Errorf("task %d was rejected %d times, past its cap, and a person must decide: raise the cap or approve the task", t.ID, t.ReviewRound).
		WithHint("%s", raiseCap(t))
}

func raiseCap(t *Task) string {
	return fmt.Sprintf("stint task update %d --max-review-rounds %d", t.ID, t.ReviewRound)
}

// checkCapLifted keeps abandoning and reopening from being a way round a task's cap.
func (v *View) checkCapLifted(t *Task) error {
	if past, err := v.pastCap(t); err != nil || !past || t.Status != Abandoned || !lastRejected(t.Reviews) {
		return err
	}
	return Invalid.Errorf("task %d was abandoned past its cap of review rounds, which a person must raise first", t.ID).WithHint("%s", raiseCap(t))
}
