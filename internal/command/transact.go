package command

import (
	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
	"github.com/stint/stint/workflow/schedule"
)

// View runs fn on the latest snapshot, or on the one that --at names.
func View[Out any](c *Call, fn func(*workflow.View) (Out, error)) (out Out, err error) {
	tracker, err := c.Tracker()
	if err != nil {
		return out, err
	}
	run := func(v *workflow.View) (err error) {
		c.Read = v.Commit()
		out, err = fn(v)
		return err
	}
	if c.At != "" {
		err = history.ViewPast(tracker, c.At, run)
	} else {
		err = c.retryIfBehind(func() error { return tracker.View(run) })
	}
	return out, err
}

// ViewCurrent is [View] for an answer that an old copy of the store must not give. See [replica.Current].
func ViewCurrent[Out any](c *Call, fn func(*workflow.View) (Out, error)) (out Out, err error) {
	tracker, err := c.Tracker()
	if err != nil {
		return out, err
	}
	receipt, err := replica.Current(tracker, c.ActorName(), c.Access(), c.ReadOnly)
	c.NoticeSync(receipt.Notices)
	if err != nil {
		return out, err
	}
	return View(c, fn)
}

// retryIfBehind runs a read. If it misses a record, or refuses a command that decides, this clone may
// only be behind the remote, so it fetches and runs the read again. It does not
// fetch for "there is no work": whoever waits for work fetches on an interval.
func (c *Call) retryIfBehind(read func() error) error {
	err := read()
	behind := replica.IsMiss(err) || replica.IsRefusal(err) && c.mayDecide()
	if behind && !schedule.IsIdle(err) && c.catchUp() {
		return read()
	}
	return err
}

func (c *Call) mayDecide() bool { return c.command.Effect == Decide || c.command.Effect == Execute }

// catchUp fetches in live mode, and reports whether that brought anything. A
// command calls it before work that a lost race could not undo.
func (c *Call) catchUp() bool {
	tracker, err := c.Tracker()
	if err != nil || c.ReadOnly {
		return false
	}
	access := c.Access()
	if !c.command.Effect.Changes() {
		access = access.Hurried()
	}
	receipt := replica.CatchUp(tracker, c.ActorName(), access)
	c.NoticeSync(receipt.Notices)
	return receipt.Pulled > 0
}

// TrackerAt returns the tracker and the commit that --at names, which is zero without that flag.
func (c *Call) TrackerAt() (*workflow.Tracker, gitstore.ID, error) {
	tracker, err := c.Tracker()
	if err != nil || c.At == "" {
		return tracker, "", err
	}
	at, err := history.Resolve(tracker, c.At)
	return tracker, at, err
}

// Update runs fn as one transaction in the actor's name.
func Update[Out any](c *Call, fn func(*workflow.Tx) (Out, error)) (out Out, err error) {
	tracker, err := c.Tracker()
	if err != nil {
		return out, err
	}
	receipt, err := replica.Submit(tracker, replica.Change{
		Access: c.Access(), Actor: c.ActorName(), MayDecide: c.mayDecide(), HeedsVerdicts: true,
		OnCommit: func(commit gitstore.ID) { c.Wrote = commit },
		Rule: c.underClaims(func(tx *workflow.Tx) (err error) {
			out, err = fn(tx)
			return err
		}),
	})
	c.Meta.Unpublished = receipt.Unpublished
	c.NoticeSync(receipt.Notices)
	return out, err
}

// Access says whether and how the call may reach the remote.
func (c *Call) Access() replica.Access {
	setting := record.Normalize(c.Env("STINT_OFFLINE"))
	offline := c.Offline || setting != "" && setting != "0" && setting != "false"
	return replica.Access{Context: c.Context, Offline: offline, Prompt: c.Terminal != nil}
}

// UpdateOrPreview is [Update], but with dryRun it commits nothing.
func UpdateOrPreview[Out any](c *Call, dryRun bool, fn func(*workflow.Tx) (Out, error)) (out Out, err error) {
	if !dryRun {
		return Update(c, fn)
	}
	tracker, err := c.Tracker()
	if err != nil {
		return out, err
	}
	c.Meta.DryRun = true
	err = tracker.Preview(c.ActorName(), c.underClaims(func(tx *workflow.Tx) (err error) {
		out, err = fn(tx)
		return err
	}))
	return out, err
}
