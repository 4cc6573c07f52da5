package replica

import (
	"errors"
	"time"

	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/workflow/record"
)

const (
	// syncLock gives one process of a clone its turn at the remote.
	syncLock = "sync.lock"

	// A failure that took longer than slowFailure is not risked again for stallPause, except by a claim.
	slowFailure = 2 * time.Second
	stallPause  = time.Minute
)

var errStalled = errors.New("it did not answer a moment ago")

// inTurn runs fn once no other process of this clone is at the remote.
func (x *exchange) inTurn(lock func(name string) (func(), error), fn func() error) error {
	unlock, err := lock(syncLock)
	x.recall()
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	defer unlock()
	if !x.has(x.contact.publishedID()) { // a push with a lease on it would drop commits from the remote
		x.contact.Published = ""
		x.contact.Commits = 0
	}
	x.tip = x.contact.publishedID()
	defer x.remember()
	return fn()
}

// atRemote runs fn in this process's turn, unless that would likely mean a long wait for nothing.
func (x *exchange) atRemote(w weight, fn func() error) error {
	if w < claimWeight && x.stalled() {
		return errStalled
	}
	stalled := x.contact.StalledAt
	return x.inTurn(x.awaitTurn, func() error {
		if x.contact.StalledAt.After(stalled) { // while this process waited for its turn
			return errStalled
		}
		return fn()
	})
}

// awaitTurn takes a lock. A call in a hurry gives up when its patience ends.
func (x *exchange) awaitTurn(name string) (unlock func(), err error) {
	dir := x.Files().Repo().LocalDir()
	if !x.hurried {
		return dir.Lock(name)
	}
	unlock, err = dir.LockWithin(name, briefPatience)
	if errors.Is(err, disk.ErrLocked) {
		return nil, errStalled
	}
	return unlock, err
}

// remoteIsBusy reports whether another process of this clone has its turn.
func (x *exchange) remoteIsBusy() bool {
	unlock, err := x.Files().Repo().LocalDir().TryLock(syncLock)
	if err == nil {
		unlock()
	}
	return err != nil
}

func (x *exchange) stalled() bool { return x.within(stallPause, x.contact.StalledAt) }

// within reports that less than d has passed since a time. It also holds if the clock was set back a little.
func (x *exchange) within(d time.Duration, when time.Time) bool { return x.Now().Sub(when).Abs() < d }
