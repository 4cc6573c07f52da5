package workflow

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
)

const (
	// A plain write tries a push if none was tried for pushInterval, and waits for it at most pushWait.
	pushInterval = time.Minute
	pushWait     = 3 * time.Second

	fetchInterval = 3 * time.Second
)

// A weight says how much a change needs the remote in live mode.
type weight int

const (
	plainWeight    weight = iota // it is written at once, and published later
	decisionWeight               // it is decided on the remote's tip, if that can be reached
	claimWeight                  // it is decided there or not at all
)

func (tx *Tx) weight() (w weight) {
	creates := slices.ContainsFunc(tx.events, func(e storedEvent) bool { return e.Kind == Created })
	for _, e := range tx.events {
		switch e.Kind {
		case Claimed, Reclaimed:
			return claimWeight
		case Released, StatusChanged, PlanSubmitted, PlanApproval, PlanRejection, PlanAmended:
			w = decisionWeight
		case LinkAdded:
			if strings.HasPrefix(e.Payload, string(CommitLink)+":") { // a landing is often a clone's last write, and others wait for it
				w = decisionWeight
			}
		case PhaseStatusChanged, PlanStatusChanged:
			if !creates { // making room for a new task decides nothing
				w = decisionWeight
			}
		}
	}
	return w
}

// A Change is one transaction, and how it may reach the remote.
type Change struct {
	Access
	Actor string
	// Rule is as for [Tracker.Update].
	Rule func(*Tx) error
	// MayDecide says that a refusal, or finding nothing to do, is an answer too,
	// and so must not come from a stale copy.
	MayDecide bool
}

// A Receipt says how a change stands with the remote.
type Receipt struct {
	Unpublished int
	// Pulled counts the commits that arrived on the way.
	Pulled  int
	Notices []string
}

// Submit is [Tracker.Update] in a clone that may be shared. In live mode a claim
// or another decision is made on the remote's tip, so that exactly one of any
// number of racing clones wins.
func (t *Tracker) Submit(c Change) (Receipt, error) {
	settings, err := t.CloneSettings()
	if err != nil {
		return Receipt{}, err
	}
	if !settings.metRemote() {
		return Receipt{}, t.update(c.Actor, settings, needingStore(c.Rule))
	}
	x := t.newExchange(c.Access, c.Actor, settings)
	if c.Rule = needingStore(c.Rule); settings.live() && !c.Offline {
		if err = x.submit(c, true); x.withdrew {
			x.pushIfDue()
		}
	} else {
		err = x.submitLocally(c.Rule)
	}
	return x.receipt(), err
}

// CatchUp fetches and merges in live mode, if the remote can be reached.
func (t *Tracker) CatchUp(actor string, a Access) Receipt {
	settings, err := t.CloneSettings()
	if err != nil || !settings.live() || a.Offline {
		return Receipt{}
	}
	x := t.newExchange(a, actor, settings)
	x.how.pushing = false
	_ = x.atRemote(plainWeight, x.pull) // the change that follows says what is wrong
	return x.receipt()
}

func (x *exchange) receipt() Receipt {
	for _, conflict := range x.result.Conflicts {
		x.notice("merge conflict on %s: %s (issue %d)", conflict.Record, conflict.Message, conflict.IssueID)
	}
	for _, r := range x.result.Renumbered {
		x.notice("%s %d is now %[1]s %[3]d", r.Kind, r.From, r.To)
	}
	return Receipt{x.unpublished(x.contact), x.result.Pulled, x.result.Notices}
}

func (x *exchange) submitLocally(rule func(*Tx) error) error {
	var w weight
	err := x.update(x.actor, x.settings, func(tx *Tx) error {
		defer func() { w = tx.weight() }()
		return rule(tx)
	})
	if w == claimWeight && !x.settings.Shared && x.settings.Mode != Manual {
		x.notice("this clone has only pulled, so other clones cannot see its claims; run stint sync")
	}
	return err
}

var (
	errNeedsRemote = errors.New("the change is not for this clone alone to make")
	errNoChange    = errors.New("the rule found nothing to do")
)

// submit runs the rule here to learn what kind of change it is, and keeps it if it is a plain one.
func (x *exchange) submit(c Change, mayReserve bool) error {
	var w weight
	var blocks map[string]int
	err := x.update(x.actor, x.settings, func(tx *Tx) error {
		tx.lowestBlocks = mayReserve
		if err := c.Rule(tx); err != nil {
			return err
		}
		if w, blocks = tx.weight(), tx.newBlocks; w > plainWeight || len(blocks) > 0 || c.MayDecide && tx.idle() {
			return errNeedsRemote
		}
		return nil
	})
	switch {
	case err == nil:
		x.pushIfDue()
		return nil
	case len(blocks) > 0:
		// If this fails, the rule takes a random block.
		_ = x.atRemote(plainWeight, func() error { return x.publish(func(tx *Tx) error { return tx.reserve(blocks) }) })
		return x.submit(c, false)
	case errors.Is(err, errNeedsRemote), c.MayDecide && IsRefusal(err):
		return x.decide(c.Rule, w)
	}
	return err
}

func (tx *Tx) idle() bool { return len(tx.changed) == 0 && len(tx.events) == 0 }

// IsRefusal reports an answer that newer state could change.
func IsRefusal(err error) bool {
	return errors.Is(err, errNoChange) || slices.Contains([]Code{NotFound, Conflict, Invalid, PlanNotApproved}, CodeOf(err)) && !errors.Is(err, ErrNoStore)
}

var errStalled = errors.New("it did not answer a moment ago")

// atRemote runs fn in this process's turn, unless that would likely mean a long wait for nothing.
func (x *exchange) atRemote(w weight, fn func() error) error {
	if w < claimWeight && x.within(stallPause, x.contact.StalledAt) {
		return errStalled
	}
	stalled := x.contact.StalledAt
	return x.inTurn(x.store.Repo().LocalDir().Lock, func() error {
		if x.contact.StalledAt.After(stalled) { // while this process waited for its turn
			return errStalled
		}
		return fn()
	})
}

func (x *exchange) decide(rule func(*Tx) error, w weight) error {
	decision := func(tx *Tx) error {
		err := rule(tx)
		if err == nil && tx.idle() {
			return errNoChange
		}
		tx.leastWeight = decisionWeight
		return err
	}
	err := x.atRemote(w, func() error {
		err := x.publish(decision)
		if IsRefusal(err) && !x.fresh && x.pull() == nil {
			err = x.publish(decision)
		}
		return err
	})
	switch {
	case errors.Is(err, errNoChange):
		return nil
	case !errors.Is(err, errStalled):
		return err
	}
	return x.update(x.actor, x.settings, func(tx *Tx) error {
		if err := rule(tx); err != nil || tx.weight() < claimWeight {
			return err
		}
		return errClaimNeedsRemote(x.errUnreachable(errStalled))
	})
}

// errClaimNeedsRemote returns nil for no cause.
func errClaimNeedsRemote(cause error) error {
	if cause == nil {
		return nil
	}
	return Unavailable.Errorf("a claim needs the remote: %w", cause).
		WithHint("%s", cmp.Or(HintOf(cause), "try again, or add --offline to decide in this clone alone"))
}

// within also holds if the clock was set back a little.
func (t *Tracker) within(d time.Duration, when time.Time) bool { return t.Now().Sub(when).Abs() < d }

// pushIfDue keeps heartbeats visible and pushes few. The write stands whatever happens here.
func (x *exchange) pushIfDue() {
	due := func() bool {
		return !x.within(pushInterval, x.contact.PushTriedAt) && !x.within(stallPause, x.contact.StalledAt)
	}
	if !due() {
		return
	}
	ctx, cancel := context.WithTimeout(x.Context, pushWait)
	defer cancel()
	x.Context, x.Prompt = ctx, false
	_ = x.inTurn(x.store.Repo().LocalDir().TryLock, func() error {
		if !due() {
			return nil
		}
		if err := x.publish(func(*Tx) error { return nil }); err != nil {
			x.notice("this is not published yet: %v", err)
		}
		return nil
	})
}

// Refresh fetches and merges for a reader that waits. It does so only in live
// mode, and only if no process has in the last few seconds, so call it as often
// as you like. A failure leaves the store as it was, and sync would say why.
func (t *Tracker) Refresh(ctx context.Context) {
	settings, err := t.CloneSettings()
	if err != nil || !settings.metRemote() || settings.Mode == Manual {
		return
	}
	x := t.newExchange(Access{Context: ctx}, "stint", settings)
	x.how.pushing = false
	if !x.within(fetchInterval, x.contact.FetchTriedAt) && !x.within(stallPause, x.contact.StalledAt) {
		_ = x.inTurn(t.store.Repo().LocalDir().TryLock, x.pull)
	}
}
