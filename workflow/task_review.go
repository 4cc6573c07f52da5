package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
	return checkFence(t, tx.actor)
}

// FinishTask takes a task to done in one step, in a plan that asks for no review.
func (tx *Tx) FinishTask(id TaskID, work *Work) (*Task, error) {
	t, err := tx.Task(id)
	if err = cmp.Or(err, tx.CheckFinish(id)); err == nil && t.Status == Todo {
		_, err = tx.Claim(id, "")
	}
	if err != nil {
		return nil, err
	}
	return t, tx.finishWith(t, work)
}

// finishWith finishes a task without a review, with a new snapshot if there is one.
func (tx *Tx) finishWith(t *Task, work *Work) error {
	if t.Status != InReview {
		if err := tx.takeWork(t, work); err != nil {
			return err
		}
	}
	tx.describeTask("finish", t)
	return tx.finish(t)
}

func (v *View) checkFinishable(t *Task) error {
	if open := v.openIssueIDs(func(i issueRow) bool { return i.task == t.ID && i.severity == Major }); len(open) > 0 {
		return Invalid.Errorf("task %d has open major issues: %s", t.ID, List(open)).WithHint("stint issue resolve %d --body TEXT", open[0])
	}
	return v.checkTaskEvidence(t)
}

// finish is the only way to done.
func (tx *Tx) finish(t *Task) error {
	if err := tx.checkFinishable(t); err != nil {
		return err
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
