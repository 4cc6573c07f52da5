package command

import (
	"context"
	"sync"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

// KeepFresh brings in other clones' changes in the background, until stop is
// called. It does nothing unless the clone is in live mode, and the call may use the remote.
func (c *Call) KeepFresh() (stop func()) {
	repo, err := c.StoreRepo()
	if err != nil || c.Access().Offline || c.ReadOnly || c.At != "" {
		return func() {}
	}
	ctx, cancel := context.WithCancel(c.Context)
	var fetching sync.WaitGroup
	fetching.Go(func() {
		tracker := workflow.Open(repo, workflow.Options{Now: c.Now})
		defer tracker.Close()
		for ctx.Err() == nil {
			replica.Refresh(ctx, tracker)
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

// Poll calls step at an interval until it is done. It reports false if the
// time limit, of which zero is none, or an interrupt came first.
func (c *Call) Poll(interval, limit time.Duration, step func() (done bool, err error)) (bool, error) {
	if interval <= 0 || limit < 0 {
		return false, record.Invalid.Errorf("an interval must be above zero, and a time limit must not be negative")
	}
	stopFetching := c.KeepFresh()
	defer stopFetching()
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
