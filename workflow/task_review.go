package workflow

import (
	"strings"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// An Approval is what a reviewer says in accepting a task.
type Approval struct {
	Body string
	// Commit, or the start of its hash, is the change that the reviewer read. Any other is refused.
	Commit string
	// Waiver is a person's reason to approve although gates have not passed.
	Waiver string
}

// CheckApprover refuses an actor who would approve their own work.
func CheckApprover(t *record.Task, plan *record.Plan, actor string, a Approval) error {
	alone := plan.Review == record.ReviewNone
	switch {
	case t.ClaimedBy == actor && (!alone || a.Waiver == ""):
		return record.Invalid.Errorf("%s holds task %d, and cannot approve its own work", actor, t.ID).
			WithHint("%s --actor REVIEWER", t.ApproveCommand())
	case t.WroteIt(actor) && !alone:
		return record.Invalid.Errorf("%s handed task %d off or once held it, and cannot approve its own work",
			actor, t.ID).
			WithHint("%s --actor REVIEWER", t.ApproveCommand())
	}
	return nil
}

// checkChangeRead refuses a verdict on another change than the task has.
func checkChangeRead(t *record.Task, given, verb string) error {
	const shortest = 7
	commit := record.Normalize(given)
	switch {
	case given == "":
		return nil
	case len(commit) < shortest || strings.Trim(commit, "0123456789abcdef") != "":
		return record.Invalid.Errorf("%.80q is not the hash of a change; give at least %d of its digits",
			given, shortest).
			WithRemedy(remedy.DiffTask(t.ID))
	case t.Work == nil:
		return record.Conflict.Errorf("task %d has handed off no change, and so not %s", t.ID, commit).
			WithRemedy(remedy.ShowTask(t.ID))
	case !strings.HasPrefix(t.Work.Commit, commit):
		return record.Conflict.Errorf("the change of task %d is %.12s, not %s; read it before you %s it", t.ID,
			t.Work.Commit, commit, verb).
			WithRemedy(remedy.DiffTaskPatch(t.ID))
	}
	return nil
}

// CheckApproval refuses an approval for what does not depend on gates or issues.
func (tx *Tx) CheckApproval(t *record.Task, a Approval) error {
	if !t.AwaitsVerdict() {
		obstacles, err := judge.DoneTask(tx.View, t)
		if err != nil {
			return err
		}
		if t.Status != record.Done || !t.Unlanded() || len(obstacles) == 0 {
			return record.ErrNoEdge(t, record.Done)
		}
	}
	plan, err := tx.Plan(t.PlanID)
	if err != nil {
		return err
	}
	if err := CheckApprover(t, plan, tx.Actor(), a); err != nil {
		return err
	}
	if plan.Review != record.ReviewNone {
		if err := tx.checkNotAuthor(t); err != nil {
			return err
		}
	}
	if a.Waiver != "" {
		if err := record.RequireText("waive", a.Waiver); err != nil {
			return err
		}
	}
	return checkChangeRead(t, a.Commit, "approve")
}

// ApproveTask is [Tx.Approve] of whichever change the task has, with no waiver.
func (tx *Tx) ApproveTask(id record.TaskID, body string) (*record.Task, error) {
	return tx.Approve(id, Approval{Body: body})
}

// Approve finishes a task that is in review, or blocked by its cap of review rounds. It also approves
// a done task that cannot land without that, as when its plan came to need review later.
func (tx *Tx) Approve(id record.TaskID, a Approval) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := tx.CheckApproval(t, a); err != nil {
		return nil, err
	}
	if err := tx.recordVerdict(t, record.Review{Verdict: record.Approved, Waiver: a.Waiver}, a.Body); err != nil {
		return nil, err
	}
	t.ReviewedBy = tx.Actor()
	tx.raw.DescribeTask("approve", t)
	if t.Status != record.Done {
		return t, tx.finish(t)
	}
	obstacles, err := judge.DoneTask(tx.View, t)
	if err != nil {
		return nil, err
	}
	if len(obstacles) > 0 {
		return nil, judge.Refuse(obstacles)
	}
	return t, tx.raw.SaveTask(t, event.Updated, event.Edited("reviews"))
}

// RejectTask is [Tx.Reject] of whichever change the task has.
func (tx *Tx) RejectTask(id record.TaskID, body string) (*record.Task, error) {
	return tx.Reject(id, "", body)
}

// Reject sends a task back to its holder, unless a commit is given and its change is another.
// The rejection past the task's cap blocks it for a person to decide.
func (tx *Tx) Reject(id record.TaskID, commit, body string) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if t.Status != record.InReview {
		return nil, record.Invalid.Errorf("task %d is %s; only a task in review is rejected, and the next step is: %s",
			id, t.Status, record.VerbFor(t, record.InReview)).
			WithRemedy(record.VerbFor(t, record.InReview))
	}
	if err := record.RequireText("body", body); err != nil {
		return nil, err
	}
	if err := checkChangeRead(t, commit, "reject"); err != nil {
		return nil, err
	}
	if err := tx.recordVerdict(t, record.Review{Verdict: record.Rejected}, body); err != nil {
		return nil, err
	}
	t.ReviewRound++
	t.HeartbeatAt = new(tx.Now())
	tx.raw.DescribeTask("reject", t)
	t.Capped, err = pastCap(tx.View, t)
	if err != nil {
		return nil, err
	}
	if t.Capped {
		return t, tx.raw.MoveTask(t, record.Blocked)
	}
	return t, tx.raw.MoveTask(t, record.InProgress)
}

// recordVerdict keeps what the reviewer said as a note, where the holder will look.
func (tx *Tx) recordVerdict(t *record.Task, review record.Review, body string) error {
	review.Round = t.ReviewRound + 1
	review.By = tx.Actor()
	review.At = tx.Now()
	if t.Work != nil {
		review.Commit = t.Work.Commit
	}
	if strings.TrimSpace(body) != "" {
		note, err := tx.raw.AddNote(record.NewNote{Task: t.ID, Kind: record.ReviewNote, Body: body})
		if err != nil {
			return err
		}
		review.Note = note.ID
	}
	t.Reviews = append(t.Reviews, review)
	return nil
}

func pastCap(v *View, t *record.Task) (bool, error) {
	if t.MaxReviewRounds > 0 {
		return t.ReviewRound > t.MaxReviewRounds, nil
	}
	plan, err := v.Plan(t.PlanID)
	return err == nil && plan.Strict() && t.ReviewRound > record.StrictTaskRounds, err
}

// liftCap lets a capped task go on once its cap has been raised.
func (tx *Tx) liftCap(t *record.Task) error {
	if !t.Capped {
		return nil
	}
	if past, err := pastCap(tx.View, t); past || err != nil {
		return err
	}
	t.Capped = false
	return tx.unblock(t)
}

// checkCapLifted refuses to reopen a task that was abandoned past its cap, which would get round the
// cap.
func checkCapLifted(v *View, t *record.Task) error {
	if past, err := pastCap(v, t); err != nil || !past || t.Status != record.Abandoned ||
		!record.LastRejected(t.Reviews) {
		return err
	}
	return record.Invalid.Errorf(
		"task %d was abandoned past its cap of review rounds, which a person must raise first", t.ID).
		WithRemedy(record.RaiseCap(t))
}
