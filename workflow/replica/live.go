package replica

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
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

func weightOf(tx *state.Writer) (w weight) {
	creates := slices.ContainsFunc(tx.Events, func(e event.Line) bool { return e.Kind == event.Created })
	for _, e := range tx.Events {
		switch e.Kind {
		case event.Claimed, event.Reclaimed, event.PlanClaimed:
			return claimWeight
		case event.Released, event.StatusChanged, event.PlanSubmitted, event.PlanApproval, event.PlanRejection,
			event.PlanAmended, event.PlanReleased:
			w = decisionWeight
		case event.LinkAdded:
			// A landing is often a clone's last write, and others wait for it.
			if link, _ := e.Payload().(event.Link); link.Kind == record.CommitLink {
				w = decisionWeight
			}
		case event.PhaseStatusChanged, event.PlanStatusChanged:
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
	// Rule is as for [workflow.Tracker.Update].
	Rule func(*workflow.Tx) error
	// MayDecide says that a refusal, or finding nothing to do, is an answer too,
	// and so must not come from a stale copy.
	MayDecide bool
}

// apply runs the rule on a store that must exist.
func (c Change) apply(w *state.Writer) error {
	return state.NeedingStore(func(w *state.Writer) error { return c.Rule(workflow.Rules(w)) })(w)
}

// A Receipt says how a change stands with the remote.
type Receipt struct {
	Unpublished int
	// Pulled counts the commits that arrived on the way.
	Pulled  int
	Notices []string
}

// Submit is [workflow.Tracker.Update] in a clone that may be shared. In live mode a claim
// or another decision is made on the remote's tip, so that exactly one of any
// number of racing clones wins.
func Submit(tracker *workflow.Tracker, c Change) (Receipt, error) {
	t := tracker.State(state.Key{})
	settings, err := t.CloneSettings()
	if err != nil {
		return Receipt{}, err
	}
	if !settings.MetRemote() {
		return Receipt{}, t.UpdateWith(c.Actor, settings, c.apply)
	}
	x := newExchange(t, c.Access, c.Actor, settings)
	if settings.Live() && !c.Offline {
		err = x.submit(c, true)
		if x.withdrew {
			x.pushIfDue()
		}
	} else {
		err = x.submitLocally(c.apply)
	}
	return x.receipt(), err
}

// CatchUp fetches and merges in live mode, if the remote can be reached.
func CatchUp(tracker *workflow.Tracker, actor string, a Access) Receipt {
	t := tracker.State(state.Key{})
	settings, err := t.CloneSettings()
	if err != nil || !settings.Live() || a.Offline {
		return Receipt{}
	}
	x := newExchange(t, a, actor, settings)
	x.how.Pushing = false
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
	return Receipt{unpublished(x.Store, x.contact), x.result.Pulled, x.result.Notices}
}

func (x *exchange) submitLocally(rule func(*state.Writer) error) error {
	var w weight
	err := x.UpdateWith(x.actor, x.settings, func(tx *state.Writer) error {
		defer func() { w = weightOf(tx) }()
		return rule(tx)
	})
	if w == claimWeight && !x.settings.Shared && x.settings.Mode != record.Manual {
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
	err := x.UpdateWith(x.actor, x.settings, func(tx *state.Writer) error {
		tx.LowestBlocks = mayReserve
		if err := c.apply(tx); err != nil {
			return err
		}
		w, blocks = weightOf(tx), tx.NewBlocks
		if w > plainWeight || len(blocks) > 0 || c.MayDecide && changedNothing(tx) {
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
		_ = x.atRemote(plainWeight, func() error {
			return x.publish(func(tx *state.Writer) error { return tx.Reserve(blocks) })
		})
		return x.submit(c, false)
	case errors.Is(err, errNeedsRemote), c.MayDecide && IsRefusal(err):
		return x.decide(c.apply, w)
	}
	return err
}

// changedNothing reports that a transaction has changed no record and logged no event.
func changedNothing(tx *state.Writer) bool { return len(tx.Changed) == 0 && len(tx.Events) == 0 }

// IsRefusal reports an error that might not occur on newer state, such as a task that is not found.
func IsRefusal(err error) bool {
	refusals := []record.Code{record.NotFound, record.Conflict, record.Invalid, record.PlanNotApproved}
	return errors.Is(err, errNoChange) ||
		slices.Contains(refusals, record.CodeOf(err)) && !errors.Is(err, record.ErrNoStore)
}

var errStalled = errors.New("it did not answer a moment ago")

// atRemote runs fn in this process's turn, unless that would likely mean a long wait for nothing.
func (x *exchange) atRemote(w weight, fn func() error) error {
	if w < claimWeight && within(x.Store, stallPause, x.contact.StalledAt) {
		return errStalled
	}
	stalled := x.contact.StalledAt
	return x.inTurn(x.Files().Repo().LocalDir().Lock, func() error {
		if x.contact.StalledAt.After(stalled) { // while this process waited for its turn
			return errStalled
		}
		return fn()
	})
}

func (x *exchange) decide(rule func(*state.Writer) error, w weight) error {
	decision := func(tx *state.Writer) error {
		err := rule(tx)
		if err == nil && changedNothing(tx) {
			return errNoChange
		}
		tx.Decides = true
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
	return x.UpdateWith(x.actor, x.settings, func(tx *state.Writer) error {
		if err := rule(tx); err != nil || weightOf(tx) < claimWeight {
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
	return record.Unavailable.Errorf("a claim needs the remote: %w", cause).
		WithRemedy(cmp.Or(record.RemedyOf(cause), remedy.Advice("try again, or add --offline to decide in this clone alone")))
}

// within reports that less than d has passed since a time. It also holds if the clock was set back a little.
func within(t *state.Store, d time.Duration, when time.Time) bool { return t.Now().Sub(when).Abs() < d }

// pushIfDue keeps heartbeats visible and pushes few. The write stands whatever happens here.
func (x *exchange) pushIfDue() {
	due := func() bool {
		return !within(x.Store, pushInterval, x.contact.PushTriedAt) && !within(x.Store, stallPause, x.contact.StalledAt)
	}
	if !due() {
		return
	}
	ctx, cancel := context.WithTimeout(x.Context, pushWait)
	defer cancel()
	x.Context = ctx
	x.Prompt = false
	_ = x.inTurn(x.Files().Repo().LocalDir().TryLock, func() error {
		if !due() {
			return nil
		}
		if err := x.publish(func(*state.Writer) error { return nil }); err != nil {
			x.notice("this is not published yet: %v", err)
		}
		return nil
	})
}

// Refresh fetches and merges for a reader that waits. It does so only in live
// mode, and only if no process has in the last few seconds, so call it as often
// as you like. A failure leaves the store as it was, and sync would say why.
func Refresh(ctx context.Context, tracker *workflow.Tracker) {
	t := tracker.State(state.Key{})
	settings, err := t.CloneSettings()
	if err != nil || !settings.MetRemote() || settings.Mode == record.Manual {
		return
	}
	x := newExchange(t, Access{Context: ctx}, "stint", settings)
	x.how.Pushing = false
	if !within(x.Store, fetchInterval, x.contact.FetchTriedAt) && !within(x.Store, stallPause, x.contact.StalledAt) {
		_ = x.inTurn(t.Files().Repo().LocalDir().TryLock, x.pull)
	}
}
