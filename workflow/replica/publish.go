package replica

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/internal/merge"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

const (
	pushRetries = 6
	maxPending  = 20

	// After longestStreak pushes in a row, a clone leaves the remote alone for as
	// long as pauseInPushes of them take, and at most longestPause.
	longestStreak = 8
	pauseInPushes = 4
	longestPause  = 10 * time.Second
)

// A draft is a change that is written but not yet part of the store.
type draft struct {
	*gitstore.Draft
	weight weight
	// stands is set for a caller's change, which unless it is a claim is kept if it cannot be pushed.
	stands  bool
	summary string
	orphan  bool
	// tellCommit is for when the store has taken it.
	tellCommit func(gitstore.ID)
}

func newDraft(
	t *state.Store, actor string, settings record.CloneSettings, rule func(*state.Writer) error,
) (d draft, err error) {
	err = t.MergingStrayHistory(actor, func() (err error) {
		d.Draft, err = t.Files().Draft(func(files *gitstore.Tx) error {
			if err := t.CheckRef(files, ""); err != nil {
				return err
			}
			v, err := t.Apply(files, actor, settings, func(tx *state.Writer) error {
				if err := rule(tx); err != nil {
					return err
				}
				d.weight = weightOf(tx)
				d.stands = tx.Stands
				d.tellCommit = tx.TellCommit
				d.summary = tx.Subject + ", by " + actor
				d.orphan = tx.PreviousOps != nil
				if d.orphan {
					files.Uproot()
					files.Write(record.PreviousOpsPath, tx.PreviousOps)
				}
				return tx.ReserveIDs()
			})
			state.Close(v)
			return err
		})
		return err
	})
	return d, state.ErrUnwritable(err)
}

// publish runs a rule on top of the remote's tip and pushes it, again and again
// until it wins. The store gets it only then.
func (x *exchange) publish(rule func(*state.Writer) error) error {
	x.giveWay()
	for {
		d, err := newDraft(x.Store, x.actor, x.settings, rule)
		if err != nil {
			return err
		}
		won, err := x.deliver(d)
		d.Close()
		if won {
			d.tellCommit(d.ID)
		}
		if won || err != nil {
			return err
		}
		x.ReleaseIDs() // the draft lost its race, and the next would skip them
	}
}

// giveWay keeps a busy clone from starving the others. The winner of a race can
// push again at once, while a loser must first fetch, and so would always be late.
func (x *exchange) giveWay() {
	if x.contact.Streak < longestStreak {
		return
	}
	select {
	case <-time.After(x.contact.endStreak(x.Now())):
	case <-x.Context.Done():
	}
}

// endStreak resets the streak, and returns how much longer to pause. The time
// since the last sync counts towards the pause.
func (c *contact) endStreak(now time.Time) time.Duration {
	c.Streak = 0
	return max(min(pauseInPushes*c.PushTook, longestPause)-now.Sub(c.SyncedAt).Abs(), 0)
}

func (x *exchange) deliver(d draft) (won bool, err error) {
	if d.ID == x.tip {
		return true, nil
	}
	if pending := x.contact.Pending; d.weight == claimWeight {
		if len(pending) > 0 && !x.fresh {
			// Settle the earlier claims first. Otherwise the retries during an outage
			// would push the oldest claim, which may have arrived, off the list.
			return false, errClaimNeedsRemote(x.pull())
		}
		x.contact.Pending = slices.Concat(pending[max(0, len(pending)-maxPending):], []merge.PendingClaim{
			{Op: d.Op, Summary: d.summary},
		})
		x.remember() // in case this process is killed
	}
	x.contact.PushTriedAt = x.Now()
	start := time.Now()
	won, err = x.send(d)
	switch {
	case won:
		x.contact.Streak++
		x.contact.PushTook = time.Since(start)
		x.delivered = x.delivered || d.stands
		return true, x.accept(d)
	case err != nil && d.weight == claimWeight:
		return false, errClaimNeedsRemote(err)
	case err != nil && d.stands:
		// The very same commit is kept, so it counts once whether or not the remote has it.
		x.noticeUnpublished(err)
		return true, x.take(d.ID, true)
	}
	return false, err
}

func (x *exchange) accept(d draft) error {
	pushed, err := x.Files().Between(x.tip, d.ID)
	x.result.Pushed += len(pushed)
	takeErr := x.take(d.ID, true) // the remote has the commit, so the store takes it even if the count failed
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	if takeErr != nil {
		return takeErr
	}
	x.contact.Pending = nil // this one is answered, and it has moved the tip that the others needed
	return x.notePublished(d.ID)
}

// send pushes a draft until the remote has it, or has moved on without it. As
// long as the remote stands still, a push whose answer was lost may yet arrive,
// so it is the same commit that is sent again.
func (x *exchange) send(d draft) (won bool, _ error) {
	for try := 1; ; try++ {
		failure := x.push(d)
		if failure == nil {
			return true, nil
		}
		if errors.Is(failure, gitstore.ErrSilent) {
			return false, x.errUnreachable(failure)
		}
		if record.CodeOf(failure) != record.Internal { // there was nowhere to push to
			return false, failure
		}
		tip, err := x.fetch()
		if err != nil {
			return false, err
		}
		if tip != x.tip || tip == "" && !x.republish {
			won, _ = x.Files().Contains(tip, d.ID)
			if won {
				return true, nil
			}
			return false, x.absorb(tip)
		}
		if try == pushRetries || !gitstore.Transient(failure) {
			return false, x.answerRefusal(failure)
		}
		time.Sleep(time.Duration(try) * 20 * time.Millisecond)
	}
}

func (x *exchange) push(d draft) error {
	lease := x.tip
	if x.republish && !d.orphan {
		lease = ""
	} else if x.tip == "" && !x.republish {
		return errors.New("the remote's tip is not known")
	}
	return x.call(func(ctx context.Context, remote gitstore.Remote) error {
		return x.Files().Push(ctx, remote, d.ID, lease)
	})
}

// settlePending tells of the pending claims that the remote did take. Once its
// tip has moved, the others can never arrive.
func (x *exchange) settlePending(tip gitstore.ID) {
	if len(x.contact.Pending) == 0 {
		return
	}
	arrived, _ := x.Files().Between(x.contact.publishedID(), tip) // they were just merged
	for _, p := range x.contact.Pending {
		if slices.ContainsFunc(arrived, func(c *gitstore.Commit) bool { return c.Op == p.Op }) {
			x.notice("an earlier call got unavailable, but the remote did take it: %s", p.Summary)
		}
	}
	x.contact.Pending = nil
}
