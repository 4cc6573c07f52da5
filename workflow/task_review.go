package workflow

import (
	"fmt"
	"strings"
)

// An Approval is what a reviewer says in accepting a task.
type Approval struct {
	Body string
	// Commit, or the start of its hash, is the change that the reviewer read. Any other is refused.
	Commit string
	// Waiver is a person's reason to approve although gates have not passed.
	Waiver string
}

func checkApprover(t *Task, plan *Plan, actor string, a Approval) error {
	alone := plan.Review == ReviewNone
	switch {
	case t.ClaimedBy == actor && (!alone || a.Waiver == ""):
		return Invalid.Errorf("%s holds task %d, and cannot approve its own work", actor, t.ID).WithHint("%s --actor REVIEWER", t.ApproveCommand())
	case t.wroteIt(actor) && !alone:
		return Invalid.Errorf("%s handed task %d off or once held it, and cannot approve its own work", actor, t.ID).
			WithHint("%s --actor REVIEWER", t.ApproveCommand())
	}
	return nil
}

// checkChangeRead refuses an approval of another change than the task has.
func (t *Task) checkChangeRead(given string) error {
	const shortest = 7
	commit := Normalize(given)
	switch {
	case given == "":
		return nil
	case len(commit) < shortest || strings.Trim(commit, "0123456789abcdef") != "":
		return Invalid.Errorf("%.80q is not the hash of a change; give at least %d of its digits", given, shortest).WithHint("stint task diff %d", t.ID)
	case t.Work == nil:
		return Conflict.Errorf("task %d has handed off no change, and so not %s", t.ID, commit).WithHint("stint task show %d --bare", t.ID)
	case !strings.HasPrefix(t.Work.Commit, commit):
		return Conflict.Errorf("the change of task %d is %.12s, not %s; read it before you approve it", t.ID, t.Work.Commit, commit).
			WithHint("stint task diff %d --patch", t.ID)
	}
	return nil
}

// CheckApproval refuses an approval for what does not depend on gates or issues.
func (tx *Tx) CheckApproval(t *Task, a Approval) error {
	if !t.awaitsVerdict() {
		obstacles, err := tx.judgeDone(t)
		if err != nil {
			return err
		}
		if t.Status != Done || !t.Unlanded() || len(obstacles) == 0 {
			return errNoEdge(t, Done)
		}
	}
	plan, err := tx.Plan(t.PlanID)
	if err != nil {
		return err
	}
	if err := checkApprover(t, plan, tx.actor, a); err != nil {
		return err
	}
	if a.Waiver != "" {
		if err := requireText("waive", a.Waiver); err != nil {
			return err
		}
	}
	return t.checkChangeRead(a.Commit)
}

// ApproveTask is [Tx.Approve] of whichever change the task has, with no waiver.
func (tx *Tx) ApproveTask(id TaskID, body string) (*Task, error) {
	return tx.Approve(id, Approval{Body: body})
}

// Approve finishes a task that is in review, or that its cap has stopped. It also
// makes up for what a done task lacks to land, as when its plan came to need review later.
func (tx *Tx) Approve(id TaskID, a Approval) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := tx.CheckApproval(t, a); err != nil {
		return nil, err
	}
	if err := tx.recordVerdict(t, Review{Verdict: Approved, Waiver: a.Waiver}, a.Body); err != nil {
		return nil, err
	}
	t.ReviewedBy = tx.actor
	tx.describeTask("approve", t)
	if t.Status != Done {
		return t, tx.finish(t)
	}
	obstacles, err := tx.judgeDone(t)
	if err != nil {
		return nil, err
	}
	if len(obstacles) > 0 {
		return nil, refuse(obstacles)
	}
	return t, tx.saveTask(t, Updated, "reviews")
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
	if err := requireText("body", body); err != nil {
		return nil, err
	}
	if err := tx.recordVerdict(t, Review{Verdict: Rejected}, body); err != nil {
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
func (tx *Tx) recordVerdict(t *Task, review Review, body string) error {
	review.Round, review.By, review.At = t.ReviewRound+1, tx.actor, tx.now
	if t.Work != nil {
		review.Commit = t.Work.Commit
	}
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
