package replica

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A heartbeat tries a push if none was tried for heartbeatInterval.
const heartbeatInterval = time.Minute

// A Change is one transaction, and how it may reach the remote.
type Change struct {
	Access
	Actor string
	// Rule is as for [workflow.Tracker.Update].
	Rule func(*workflow.Tx) error
	// MayDecide says that a refusal is an answer too, and so must not come from even a recent copy.
	MayDecide bool
	// HeedsVerdicts stops the change if it would pass over a [Verdict] that no reply has shown.
	HeedsVerdicts bool
	// OnCommit, if set, is told the commit that the change has become, if it changed anything.
	OnCommit func(gitstore.ID)
}

// apply runs the rule on a store that must exist.
func (c Change) apply(w *state.Writer) error {
	w.OnCommit = c.OnCommit
	return state.NeedingStore(func(w *state.Writer) error { return c.Rule(workflow.Rules(w)) })(w)
}

// A Receipt says how a change stands with the remote.
type Receipt struct {
	// Unpublished counts the commits that the remote lacks. It is zero if the remote has the change.
	Unpublished int
	// Pulled counts the commits that arrived on the way.
	Pulled  int
	Notices []string
}

// Submit is [workflow.Tracker.Update] in a clone that may be shared. In live mode the change is on the
// remote when it returns, or the receipt says that it is not. A claim or another decision is made on the
// remote's tip, so that exactly one of any number of racing clones wins.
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
	rule := c.apply
	if c.HeedsVerdicts {
		rule = heedingVerdicts(rule)
	}
	if settings.Live() && !c.Offline {
		err = x.submit(rule, c.MayDecide)
		if x.withdrew {
			x.pushIfDue()
		}
	} else {
		err = x.submitLocally(rule)
	}
	return x.receipt(), err
}

func (x *exchange) receipt() Receipt {
	for _, conflict := range x.result.Conflicts {
		x.notice("merge conflict on %s: %s (issue %d)", conflict.Record, conflict.Message, conflict.IssueID)
	}
	for _, r := range x.result.Renumbered {
		x.notice("%s %d is now %[1]s %[3]d", r.Kind, r.From, r.To)
	}
	receipt := Receipt{Pulled: x.result.Pulled, Notices: x.result.Notices}
	if !x.delivered {
		receipt.Unpublished = unpublished(x.Store, x.contact)
	}
	return receipt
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
	errNeedsIDs    = errors.New("the change needs more ids than this clone can spare")
	errNoChange    = errors.New("the rule found nothing to do")
)

// A trial is what running a rule on this clone's copy has shown.
type trial struct {
	weight weight
	// needed is how many ids the clone should own first, of each kind that it is short of.
	needed state.IDStock
}

// submit makes a change in live mode. Most are made on the remote's tip, as if all clones were one. But
// while another process of this clone is at the remote, a plain write is made here, and one push serves all
// that have been.
func (x *exchange) submit(rule func(*state.Writer) error, mayDecide bool) error {
	t, err := x.try(rule, true)
	if t.weight < decisionWeight && (!mayDecide || err == nil) && !x.Prompt {
		x.Access = x.Hurried()
	}
	if errors.Is(err, errNeedsIDs) {
		x.reserve(t.needed)
		t, err = x.try(rule, false)
	}
	switch {
	case err == nil && t.weight == heartbeatWeight:
		x.pushIfDue()
	case err == nil:
		x.sharePush()
	case errors.Is(err, errNeedsRemote), IsMiss(err), IsRefusal(err) && (mayDecide || !x.isFresh()):
		return x.decide(rule, t.weight)
	}
	return err
}

// try runs the rule here to learn what kind of change it is, and commits it if it need not wait for the remote.
func (x *exchange) try(rule func(*state.Writer) error, mayReserve bool) (t trial, err error) {
	busy := x.remoteIsBusy()
	err = x.UpdateWith(x.actor, x.settings, func(tx *state.Writer) error {
		tx.LowestBlocks = mayReserve
		t = trial{weight: plainWeight}
		if err := rule(tx); err != nil {
			return err
		}
		t.weight = weightOf(tx)
		if mayReserve && tx.TookIDs() {
			if err := tx.KeepSpareIDs(); err != nil {
				return err
			}
			t.needed = tx.Needed
		}
		switch {
		case len(t.needed) > 0:
			return errNeedsIDs
		case t.weight == heartbeatWeight, t.weight == plainWeight && busy && !changedNothing(tx):
			return nil
		}
		return errNeedsRemote
	})
	return t, err
}

// reserve takes blocks of ids by a push. If that fails, a rule that has run out takes a random block.
func (x *exchange) reserve(stock state.IDStock) {
	_ = x.atRemote(plainWeight, func() error {
		return x.publish(func(tx *state.Writer) error { return tx.Reserve(stock) })
	})
}

// changedNothing reports that a transaction has changed no record and logged no event.
func changedNothing(tx *state.Writer) bool { return len(tx.Changed) == 0 && len(tx.Events) == 0 }

// IsMiss reports the error for a record that is not found, which another clone may have made.
func IsMiss(err error) bool {
	return record.CodeOf(err) == record.NotFound && !errors.Is(err, record.ErrNoStore)
}

// IsRefusal reports an error that might not occur on newer state, such as a task that is not found.
func IsRefusal(err error) bool {
	refusals := []record.Code{record.Conflict, record.Invalid, record.PlanNotApproved}
	return errors.Is(err, errNoChange) || IsMiss(err) || slices.Contains(refusals, record.CodeOf(err))
}

// decide makes a change on the remote's tip. Without the remote it makes it here, unless it is a claim.
func (x *exchange) decide(rule func(*state.Writer) error, w weight) error {
	decision := func(tx *state.Writer) error {
		err := rule(tx)
		if err == nil && changedNothing(tx) {
			return errNoChange
		}
		tx.Stands = true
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
	err = x.UpdateWith(x.actor, x.settings, func(tx *state.Writer) error {
		if err := rule(tx); err != nil || weightOf(tx) < claimWeight {
			return err
		}
		return errClaimNeedsRemote(x.errUnreachable(errStalled))
	})
	if err == nil && unpublished(x.Store, x.contact) > 0 {
		x.noticeUnpublished(x.errUnreachable(errStalled))
	}
	return err
}

// errClaimNeedsRemote returns nil for no cause.
func errClaimNeedsRemote(cause error) error {
	if cause == nil {
		return nil
	}
	const advice = "try again, or add --offline to decide in this clone alone"
	return record.Unavailable.Errorf("a claim needs the remote: %w", cause).
		WithRemedy(cmp.Or(record.RemedyOf(cause), remedy.Advice(advice)))
}

func (x *exchange) noticeUnpublished(cause error) {
	x.notice("this is saved in this clone only, and not published yet: %v", cause)
}

// sharePush publishes what this call has committed, unless the push of another process has by its turn.
func (x *exchange) sharePush() {
	written, _, _ := x.Files().Len() // the push reports a store that cannot be read
	published := func() bool {
		has, _ := x.Files().Contains(x.contact.publishedID(), written)
		return has
	}
	err := x.atRemote(plainWeight, func() error {
		if published() {
			return nil
		}
		return x.publish(nothing)
	})
	x.delivered = published()
	if errors.Is(err, errStalled) {
		err = x.errUnreachable(err)
	}
	if !x.delivered && err != nil {
		x.noticeUnpublished(err)
	}
}

// nothing is the rule with which [exchange.publish] pushes the store as it is.
func nothing(*state.Writer) error { return nil }

// pushIfDue keeps heartbeats visible and pushes few. The write stands whatever happens here.
func (x *exchange) pushIfDue() {
	due := func() bool { return !x.within(heartbeatInterval, x.contact.PushTriedAt) && !x.stalled() }
	if !due() {
		return
	}
	x.Access = x.Hurried()
	_ = x.inTurn(x.Files().Repo().LocalDir().TryLock, func() error {
		if !due() {
			return nil
		}
		if err := x.publish(nothing); err != nil {
			x.noticeUnpublished(err)
		}
		return nil
	})
}
