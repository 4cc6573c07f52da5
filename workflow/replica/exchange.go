package replica

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/internal/merge"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

const (
	// remotePatience is how long the remote may stay silent.
	remotePatience = 15 * time.Second
	// promptPatience is how long the remote may stay silent when a person may be typing a password.
	promptPatience = time.Minute
	// briefPatience is how long it may for a read or a plain write, which can do without it.
	briefPatience = 5 * time.Second
	exchangeLimit = 30 * time.Minute
)

// Access says how a call may reach the remote.
type Access struct {
	Context context.Context
	Offline bool
	// Prompt lets git ask for a password on the terminal.
	Prompt bool
	// hurried is set for a call that can do without the remote, and so waits for it only briefly.
	hurried bool
}

// Hurried returns the access for what nobody has asked for, such as the fetch before a read. It asks for
// no password, and does not wait long.
func (a Access) Hurried() Access {
	a.Prompt = false
	a.hurried = true
	return a
}

// To returns how git is to reach a remote, given by its name or its address.
func (a Access) To(name string) gitstore.Remote {
	remote := gitstore.Remote{Name: name, Patience: remotePatience, Prompt: a.Prompt}
	switch {
	case a.hurried:
		remote.Patience = briefPatience
	case a.Prompt:
		remote.Patience = promptPatience
	}
	return remote
}

// An exchange holds the state of one call that may fetch from the remote or push to it.
type exchange struct {
	*state.Store
	Access
	actor    string
	settings record.CloneSettings
	contact  contact
	// home is where the store is, once [exchange.locate] has found it.
	home place
	// tip is the remote's, as far as is known. fresh is set once this call has fetched it.
	tip   gitstore.ID
	fresh bool

	// how holds the options for every merge of this call.
	how merge.Incoming
	// republish lets it push to a remote that has lost commits, as only an explicit sync may.
	republish bool
	// oneOff is set if the remote is not this clone's usual one, and is not remembered.
	oneOff bool
	// joining makes the clone shared as soon as it has the remote's store.
	joining bool

	result  SyncResult
	adopted bool
	// withdrew is set once this call has released a claim that got no answer.
	withdrew bool
	// delivered is set once the remote has this call's change.
	delivered bool
}

func newExchange(t *state.Store, a Access, actor string, settings record.CloneSettings) *exchange {
	a.Context = cmp.Or(a.Context, context.Background())
	return &exchange{
		Store: t, Access: a, actor: actor, settings: settings, contact: lastContact(t, settings),
		how: merge.Incoming{Pushing: true},
	}
}

func (x *exchange) has(commit gitstore.ID) bool {
	head, _, err := x.Files().Len()
	if err != nil {
		return false
	}
	has, err := x.Files().Contains(head, commit)
	return has && err == nil
}

// recall reads what the clone remembers of its usual remote.
func (x *exchange) recall() {
	x.contact = contact{Ref: x.settings.StoreRef()}
	if !x.oneOff {
		x.contact = lastContact(x.Store, x.settings)
	}
}

func (x *exchange) remember() {
	if !x.oneOff && !x.how.DryRun {
		_ = x.SaveLocal(state.ContactFile, x.contact) // without it the next call fetches first
	}
}

func (x *exchange) notice(format string, args ...any) {
	x.result.Notices = append(x.result.Notices, fmt.Sprintf(format, args...))
}

// call makes one network call to the store's home.
func (x *exchange) call(fn func(context.Context, gitstore.Remote) error) error {
	home, err := x.locate()
	if err != nil {
		return err
	}
	return x.callAt(home, fn)
}

// remoteAt returns how git is to reach a place.
func (x *exchange) remoteAt(p place) gitstore.Remote {
	remote := x.To(p.remote)
	remote.Ref = x.settings.StoreRef()
	if !p.only {
		remote.Name = p.address
		remote.IsAddress = true
	}
	return remote
}

// callAt makes one network call, and notes a slow failure.
func (x *exchange) callAt(p place, fn func(context.Context, gitstore.Remote) error) error {
	ctx, cancel := context.WithTimeout(x.Context, exchangeLimit)
	defer cancel()
	start := time.Now()
	err := fn(ctx, x.remoteAt(p))
	switch {
	case err == nil || errors.Is(err, gitstore.ErrRejected):
		x.contact.StalledAt = time.Time{}
	case ctx.Err() == nil && time.Since(start) > slowFailure:
		x.contact.StalledAt = x.Now()
	}
	return err
}

func (x *exchange) remoteName() string {
	return gitstore.WithoutPassword(cmp.Or(x.home.remote, x.settings.Remote, "the remote"))
}

func (x *exchange) errUnreachable(cause error) error {
	return record.Unavailable.Errorf("%s cannot be reached: %w", x.remoteName(), cause)
}

func (x *exchange) fetch() (tip gitstore.ID, err error) {
	x.contact.FetchTriedAt = x.Now()
	err = x.call(func(ctx context.Context, remote gitstore.Remote) (err error) {
		tip, err = x.Files().Fetch(ctx, remote)
		return err
	})
	if err != nil {
		x.contact.FetchFailedAt = x.Now()
	}
	if record.CodeOf(err) == record.Internal {
		err = x.errUnreachable(err)
	}
	return tip, err
}

// pull fetches the remote's tip and merges it.
func (x *exchange) pull() error {
	tip, err := x.fetch()
	if err != nil {
		return err
	}
	return x.absorb(tip)
}

func (x *exchange) absorb(tip gitstore.ID) error {
	x.tip = tip
	x.fresh = true
	if err := x.take(tip, false); err != nil || x.how.DryRun {
		return err
	}
	if tip != "" {
		if whole, _ := x.Files().Contains(tip, x.contact.publishedID()); whole {
			return x.notePublished(tip)
		}
	}
	if x.republish {
		return nil
	}
	const message = "%s lacks commits that were published, since its %s was deleted or rewound; " +
		"stint sync publishes them again"
	return record.Unavailable.Errorf(message, x.remoteName(), x.settings.StoreRef()).
		WithRemedy(remedy.Sync())
}

// take merges a commit into the store.
func (x *exchange) take(tip gitstore.ID, own bool) error {
	in := x.how
	in.Tip = tip
	in.Own = own
	in.Adopt = in.Adopt || own
	in.Published = x.contact.publishedID()
	if !own {
		in.Pending = x.contact.Pending
	}
	before, _, _ := x.Files().Len() // the merge reports a store that cannot be read
	m, err := merge.Integrate(x.Store, x.actor, in)
	if err != nil {
		return err
	}
	if !own && m.Commits > 0 {
		x.result.Pulled += m.Commits
		x.contact.Streak = 0
		if !x.republish {
			_ = x.noteVerdicts(before) // the merge stands, and the records have them
		}
	}
	x.result.Conflicts = append(x.result.Conflicts, m.Conflicts...)
	x.result.Renumbered = append(x.result.Renumbered, m.Renumbered...)
	if len(m.Withdrawn) > 0 { // other clones wait for those tasks, so a push is due
		x.withdrew = true
		x.contact.PushTriedAt = time.Time{}
		x.notice("the claims of calls that got unavailable are released, on tasks: %s", record.List(m.Withdrawn))
	}
	if m.Adopted {
		x.adopted = true
		x.contact = contact{Ref: x.contact.Ref}
	}
	return nil
}

// notePublished records that the remote is at a commit which the store has.
func (x *exchange) notePublished(tip gitstore.ID) error {
	head, commits, err := x.Files().Len()
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	unpublished, err := x.Files().Between(tip, head)
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	if tip != x.contact.publishedID() {
		x.settlePending(tip)
	}
	x.tip = tip
	x.contact.Published = tip.String()
	x.contact.Commits = commits - len(unpublished)
	x.contact.SyncedAt = x.Now()
	x.contact.FetchFailedAt = time.Time{}
	if x.republish || x.home.address == "" || x.settings.Remote == x.home.remote && x.settings.Address == x.home.shown() {
		return nil
	}
	return x.saveSettings(func(*record.CloneSettings) {})
}
