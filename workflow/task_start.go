package workflow

import (
	"cmp"
	"slices"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// WorkIn says which checkout the caller is in. A claim or a link of a file then records the task's start there.
func (tx *Tx) WorkIn(start *record.Start) { tx.start = start }

func (tx *Tx) recordStart(t *record.Task) {
	if tx.start != nil && t.StartIn(tx.start.Checkout) == nil {
		t.Starts = append(t.Starts, *tx.start)
	}
}

// recordLinking notes the checkout in which a task's files are linked, and reports whether that
// changed the task.
func (tx *Tx) recordLinking(t *record.Task) bool {
	if tx.start == nil || t.Frozen() || t.LinkedIn == tx.start.Checkout {
		return false
	}
	tx.recordStart(t)
	t.LinkedIn = tx.start.Checkout
	return true
}

// CheckBegin refuses a task that an agent, or else the actor, neither holds nor can claim.
func (tx *Tx) CheckBegin(t *record.Task, agent string) error {
	agent = cmp.Or(agent, tx.Actor())
	if t.Held() && t.ClaimedBy == agent {
		return judge.CheckFence(t, tx.caller(agent))
	}
	return checkClaimable(tx.View, t, agent)
}

// Begin is [Tx.Claim] that its holder may repeat. start, if set, replaces the task's start in that checkout,
// unless that is on the same branch of its own.
func (tx *Tx) Begin(id record.TaskID, agent string, start *record.Start) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := tx.CheckBegin(t, agent); err != nil {
		return nil, err
	}
	moves := start != nil && !t.OwnsBranch(start.Checkout, start.Branch)
	if moves {
		here := func(s record.Start) bool { return s.Checkout == start.Checkout }
		t.Starts = append(slices.DeleteFunc(slices.Clone(t.Starts), here), *start)
	}
	switch {
	case !t.Held():
		return tx.Claim(id, agent)
	case moves:
		tx.raw.DescribeTask("start", t)
		return t, tx.raw.SaveTask(t, event.Updated, event.Edited("starts"))
	}
	return t, nil
}
