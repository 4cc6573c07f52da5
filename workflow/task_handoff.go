package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// HandOff puts a task in review, with its change if it has files. The holder keeps the claim.
func (tx *Tx) HandOff(id record.TaskID, work *record.Work) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := tx.checkHandOff(t); err != nil {
		return nil, err
	}
	if err := tx.takeWork(t, work); err != nil {
		return nil, err
	}
	if err := checkReadyForReview(tx.View, t); err != nil {
		return nil, err
	}
	tx.raw.DescribeTask("hand off", t)
	return t, tx.raw.MoveTask(t, record.InReview)
}

func (tx *Tx) checkHandOff(t *record.Task) error {
	if err := judge.CheckFence(t, tx.caller(tx.Actor())); err != nil {
		return err
	}
	if t.Status == record.InProgress {
		return nil
	}
	if t.Status == record.InReview {
		return record.Invalid.Errorf("task %d is already in review, and waits for a reviewer's verdict", t.ID).
			WithRemedy(remedy.AwaitVerdict(t.ID))
	}
	return record.ErrNoEdge(t, record.InReview)
}

// checkReadyForReview refuses a hand-off in a strict plan if anything but the review keeps the task
// from done.
func checkReadyForReview(v *View, t *record.Task) error {
	plan, err := v.Plan(t.PlanID)
	if err != nil || !plan.Strict() {
		return err
	}
	obstacles, err := judge.Task(v, t)
	if err != nil {
		return err
	}
	return judge.Refuse(judge.ApartFrom(obstacles, record.WhyReview))
}

// CheckUnmoved refuses a task whose holder, status or hand-off differs from seen. Call it before
// writing the result of work that was done outside the transaction.
func CheckUnmoved(v *View, seen *record.Task) error {
	t, err := v.Task(seen.ID)
	if err != nil {
		return err
	}
	if t.UID != seen.UID || t.Status != seen.Status || t.ClaimToken != seen.ClaimToken || t.HandOff != seen.HandOff {
		return record.Conflict.Errorf("task %d changed hands or status meanwhile, and is now %s", t.ID, t.Status).
			WithRemedy(remedy.ShowTask(t.ID))
	}
	return nil
}

// takeWork starts a new hand-off, and links any file of its change that is not linked yet.
func (tx *Tx) takeWork(t *record.Task, work *record.Work) error {
	return tx.takeWorkFrom(tx.Actor(), t, work)
}

// takeWorkFrom is [Tx.takeWork] in the name of whoever hands off.
func (tx *Tx) takeWorkFrom(by string, t *record.Task, work *record.Work) error {
	previous := t.Work
	t.HandOff = record.NewToken()
	t.HandedOffBy = by
	t.Work = work
	if work == nil {
		return nil
	}
	if by != t.ClaimedBy {
		t.Helpers = lists.SortedSet(append(t.Helpers, by))
	}
	// A run on the very files that are now handed off is about this change, whatever was linked at the time.
	for i, e := range t.Evidence {
		if e.Tree == work.Tree && (previous == nil || e.Change != previous.Commit) {
			t.Evidence[i].Change = work.Commit
		}
	}
	for _, file := range slices.DeleteFunc(slices.Clone(work.Paths), t.Files().Cover) {
		link, _, err := tx.raw.Attach(t, record.Link{Kind: record.FileLink, Value: file})
		if err != nil {
			return err
		}
		tx.raw.Emit(event.New(event.LinkAdded, record.Owner{Task: t.ID}, event.Linked(link)))
	}
	return nil
}

// ReplaceWork gives a new change to a task that was finished without a review, as
// when someone who works alone links the files only afterwards.
func (tx *Tx) ReplaceWork(id record.TaskID, work *record.Work) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if replaceable, err := WorkReplaceable(tx.View, t); err != nil || !replaceable {
		return nil, record.Invalid.Errorf("the change of task %d is frozen", id).
			WithRemedy(record.VerbFor(t, record.InProgress))
	}
	if err := tx.takeWork(t, work); err != nil {
		return nil, err
	}
	tx.raw.DescribeTask("link", t)
	return t, tx.raw.SaveTask(t, event.Updated, event.Edited("work"))
}

// WorkReplaceable reports whether a task is done, and neither it nor its phase had or needs a review.
func WorkReplaceable(v *View, t *record.Task) (bool, error) {
	plan, err := v.Plan(t.PlanID)
	if err != nil {
		return false, err
	}
	p, err := v.Phase(t.PhaseID)
	return err == nil && t.Status == record.Done && t.ReviewedBy == "" && plan.Review == record.ReviewNone &&
		!p.NeedsReview(), err
}
