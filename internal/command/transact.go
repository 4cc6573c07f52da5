package command

import (
	"context"
	"sync"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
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
		err = tracker.ViewPast(c.At, run)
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
	if workflow.IsRefusal(err) && !workflow.IsIdle(err) && c.mayDecide() && c.catchUp() {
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
	receipt := tracker.CatchUp(c.actor(), c.access())
	c.meta.Notices = append(c.meta.Notices, receipt.Notices...)
	return receipt.Pulled > 0
}

// openAt also returns the commit that --at names, or zero without it.
func (c *Call) openAt() (tracker *workflow.Tracker, at gitstore.ID, err error) {
	if tracker, err = c.open(); err == nil && c.At != "" {
		at, err = tracker.Resolve(c.At)
	}
	return tracker, at, err
}

// update runs fn as one transaction in the actor's name.
func update[Out any](c *Call, fn func(*workflow.Tx) (Out, error)) (out Out, err error) {
	tracker, err := c.open()
	if err != nil {
		return out, err
	}
	receipt, err := tracker.Submit(workflow.Change{
		Access: c.access(), Actor: c.actor(), MayDecide: c.mayDecide(),
		Rule: func(tx *workflow.Tx) (err error) {
			out, err = fn(tx)
			return err
		},
	})
	c.meta.Unpublished, c.meta.Notices = receipt.Unpublished, append(c.meta.Notices, receipt.Notices...)
	return out, err
}

func (c *Call) access() workflow.Access {
	setting := workflow.Normalize(c.env("STINT_OFFLINE"))
	return workflow.Access{Context: c.Context, Offline: c.Offline || setting != "" && setting != "0" && setting != "false", Prompt: c.Terminal != nil}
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

// createStore makes the store, unless the repository or its remote has one.
func (c *Call) createStore(name, description string) (project *workflow.Project, created bool, err error) {
	tracker, err := c.open()
	if err != nil {
		return nil, false, err
	}
	switch joined, err := tracker.Join(c.actor(), c.access()); {
	case joined:
		c.meta.Notices = append(c.meta.Notices, "the remote has a store, so stint adopted it; run stint sync to share this clone's work")
	case workflow.CodeOf(err) == workflow.Unavailable:
		c.meta.Notices = append(c.meta.Notices, err.Error()+"; if it has a store, stint sync will merge the two")
	case err != nil:
		return nil, false, err
	}
	return tracker.Init(c.actor(), name, description)
}

// KeepFresh brings in other clones' changes in the background, until stop is
// called. It does nothing unless the clone is in live mode, and the call may use the remote.
func (c *Call) KeepFresh() (stop func()) {
	repo, err := c.storeRepo()
	if err != nil || c.access().Offline || c.ReadOnly || c.At != "" {
		return func() {}
	}
	ctx, cancel := context.WithCancel(c.Context)
	var fetching sync.WaitGroup
	fetching.Go(func() {
		tracker := workflow.Open(repo, workflow.Options{Now: c.Now})
		defer tracker.Close()
		for ctx.Err() == nil {
			tracker.Refresh(ctx)
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
			}
		}
	})
	return func() {
		cancel()
		fetching.Wait()
	}
}

// poll calls step at an interval until it is done. It reports false if the
// time limit, of which zero is none, or an interrupt came first.
func (c *Call) poll(interval, limit time.Duration, step func() (done bool, err error)) (bool, error) {
	if interval <= 0 || limit < 0 {
		return false, workflow.Invalid.Errorf("an interval must be above zero, and a time limit must not be negative")
	}
	defer c.KeepFresh()()
	var deadline <-chan time.Time
	if limit > 0 {
		deadline = time.After(limit)
	}
	for {
		if done, err := step(); done || err != nil {
			return done, err
		}
		select {
		case <-time.After(interval):
		case <-deadline:
			return step()
		case <-c.Context.Done():
			return false, nil
		}
	}
}
