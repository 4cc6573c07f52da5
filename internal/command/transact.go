package command

import (
	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
	"github.com/stint/stint/workflow/schedule"
)

// view runs fn on the latest snapshot, or on the one that --at names.
func view[Out any](c *Call, fn func(*workflow.View) (Out, error)) (out Out, err error) {
	tracker, err := c.open()
	if err != nil {
		return out, err
	}
	run := func(v *workflow.View) (err error) {
		out, err = fn(v)
		return err
	}
	if c.At != "" {
		err = history.ViewPast(tracker, c.At, run)
	} else {
		err = c.confirmed(func() error { return tracker.View(run) })
	}
	return out, err
}

// confirmed runs a read. In a command that decides, a refusal must not come from
// a stale copy, so the read then runs again on what the remote has. (Whoever
// waits for work fetches on an interval instead.)
func (c *Call) confirmed(read func() error) error {
	err := read()
	if replica.IsRefusal(err) && !schedule.IsIdle(err) && c.mayDecide() && c.catchUp() {
		return read()
	}
	return err
}

func (c *Call) mayDecide() bool { return c.command.Effect == Decide || c.command.Effect == Execute }

// catchUp fetches in live mode, and reports whether that brought anything. A
// command calls it before work that a lost race could not undo.
func (c *Call) catchUp() bool {
	tracker, err := c.open()
	if err != nil || c.ReadOnly {
		return false
	}
	receipt := replica.CatchUp(tracker, c.actor(), c.access())
	c.noticeArrivals(receipt.Notices)
	return receipt.Pulled > 0
}

// openAt also returns the commit that --at names, or zero without it.
func (c *Call) openAt() (tracker *workflow.Tracker, at gitstore.ID, err error) {
	if tracker, err = c.open(); err == nil && c.At != "" {
		at, err = history.Resolve(tracker, c.At)
	}
	return tracker, at, err
}

// update runs fn as one transaction in the actor's name.
func update[Out any](c *Call, fn func(*workflow.Tx) (Out, error)) (out Out, err error) {
	tracker, err := c.open()
	if err != nil {
		return out, err
	}
	receipt, err := replica.Submit(tracker, replica.Change{
		Access: c.access(), Actor: c.actor(), MayDecide: c.mayDecide(),
		Rule: c.underClaims(func(tx *workflow.Tx) (err error) {
			out, err = fn(tx)
			return err
		}),
	})
	c.meta.Unpublished = receipt.Unpublished
	c.noticeArrivals(receipt.Notices)
	return out, err
}

func (c *Call) access() replica.Access {
	setting := record.Normalize(c.env("STINT_OFFLINE"))
	return replica.Access{Context: c.Context, Offline: c.Offline || setting != "" && setting != "0" && setting != "false", Prompt: c.Terminal != nil}
}

// rehearse is update, but with dryRun it commits nothing.
func rehearse[Out any](c *Call, dryRun bool, fn func(*workflow.Tx) (Out, error)) (out Out, err error) {
	if !dryRun {
		return update(c, fn)
	}
	tracker, err := c.open()
	if err != nil {
		return out, err
	}
	c.meta.DryRun = true
	err = tracker.Preview(c.actor(), func(tx *workflow.Tx) (err error) {
		out, err = fn(tx)
		return err
	})
	return out, err
}
