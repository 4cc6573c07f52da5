package replica

import (
	"cmp"
	"context"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

const (
	// MaxAge is how old a clone's copy may be before a read fetches.
	MaxAge = 30 * time.Second
	// watchInterval is the same for a reader that waits for news.
	watchInterval = 3 * time.Second
)

func (x *exchange) isFresh() bool { return x.within(MaxAge, x.contact.SyncedAt) }

// reading returns an exchange that only fetches, or nil if the clone or the call is not to.
func reading(tracker *workflow.Tracker, actor string, a Access) *exchange {
	t := tracker.State(state.Key{})
	settings, err := t.CloneSettings()
	if err != nil || !settings.Follows() || a.Offline {
		return nil
	}
	x := newExchange(t, a, actor, settings)
	x.how.Pushing = false
	return x
}

// Freshen fetches and merges if the clone's copy is older than [MaxAge]. It asks for no password, waits
// only briefly, and after a failure does not try again for as long. actor is called only if it fetches.
func Freshen(tracker *workflow.Tracker, actor func() string, a Access) Receipt {
	x := reading(tracker, "", a.Hurried())
	due := func() bool { return !x.isFresh() && !x.within(MaxAge, x.contact.FetchFailedAt) }
	if x == nil || !due() {
		return Receipt{}
	}
	x.actor = actor()
	err := x.atRemote(plainWeight, func() error {
		if !due() {
			return nil
		}
		return x.pull()
	})
	if err != nil && !x.stalled() {
		x.notice("%v", err)
	}
	return x.receipt()
}

// CatchUp fetches and merges, if the remote can be reached, however recently that was done.
func CatchUp(tracker *workflow.Tracker, actor string, a Access) Receipt {
	x := reading(tracker, actor, a)
	if x == nil {
		return Receipt{}
	}
	_ = x.atRemote(plainWeight, x.pull) // what follows says what is wrong
	return x.receipt()
}

// Current is [CatchUp] for a reader that must not answer from an old copy. It also fetches in manual mode,
// and fails if it cannot. Only a clone that has never met a remote, or an offline call, is current as it is.
func Current(tracker *workflow.Tracker, actor string, a Access, readOnly bool) (Receipt, error) {
	t := tracker.State(state.Key{})
	settings, err := t.CloneSettings()
	if err != nil || !settings.MetRemote() || a.Offline {
		return Receipt{}, err
	}
	const advice = "add --offline to answer from this clone's copy, which may be out of date"
	if readOnly {
		return Receipt{}, record.Unavailable.Errorf("this needs the remote's store, and --readonly forbids a fetch").
			WithHint(advice)
	}
	x := newExchange(t, a, actor, settings)
	x.how.Pushing = false
	if err := x.atRemote(claimWeight, x.pull); err != nil {
		return x.receipt(), record.Unavailable.Errorf("this needs the remote's store: %w", err).
			WithRemedy(cmp.Or(record.RemedyOf(err), remedy.Advice("try again, or "+advice)))
	}
	return x.receipt(), nil
}

// Refresh fetches and merges for a reader that waits. It does so only if no process has in the last few
// seconds, so call it as often as you like. A failure leaves the store as it was, and sync would say why.
func Refresh(ctx context.Context, tracker *workflow.Tracker) {
	x := reading(tracker, "stint", Access{Context: ctx})
	if x != nil && !x.within(watchInterval, x.contact.FetchTriedAt) && !x.stalled() {
		_ = x.inTurn(x.Files().Repo().LocalDir().TryLock, x.pull)
	}
}

// Age returns how long ago a clone last knew the remote's tip, if that is more than [MaxAge], and otherwise zero.
func Age(tracker *workflow.Tracker, settings record.CloneSettings) time.Duration {
	t := tracker.State(state.Key{})
	synced := lastContact(t, settings).SyncedAt
	if age := t.Now().Sub(synced); !synced.IsZero() && age > MaxAge {
		return age
	}
	return 0
}
