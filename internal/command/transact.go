package command

import (
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
)

// view runs fn on the latest snapshot, or on the one that --at names.
func view[Out any](c *Call, fn func(*workflow.View) (Out, error)) (out Out, err error) {
	tracker, at, err := c.openAt()
	if err != nil {
		return out, err
	}
	run := func(v *workflow.View) (err error) {
		out, err = fn(v)
		return err
	}
	if at == "" {
		err = tracker.View(run)
	} else {
		err = tracker.ViewAt(at, run)
	}
	return out, err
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
	err = tracker.Update(c.actor(), func(tx *workflow.Tx) (err error) {
		out, err = fn(tx)
		return err
	})
	return out, err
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

// createStore makes the store unless the repository has one.
func (c *Call) createStore(name, description string) (project *workflow.Project, created bool, err error) {
	tracker, err := c.open()
	if err != nil {
		return nil, false, err
	}
	return tracker.Init(c.actor(), name, description)
}

// poll calls step at an interval until it is done. It reports false if the
// time limit, of which zero is none, or an interrupt came first.
func (c *Call) poll(interval, limit time.Duration, step func() (done bool, err error)) (bool, error) {
	if interval <= 0 || limit < 0 {
		return false, workflow.Invalid.Errorf("an interval must be above zero, and a time limit must not be negative")
	}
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
