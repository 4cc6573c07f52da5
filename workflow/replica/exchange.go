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
	// syncLock gives one process of a clone its turn at the remote. Local writes do not wait for it.
	syncLock = "sync.lock"

	// remotePatience is how long the remote may stay silent.
	remotePatience = 15 * time.Second
	// PromptPatience is how long the remote may stay silent when a person may be typing a password.
	PromptPatience = time.Minute
	exchangeLimit  = 30 * time.Minute
	// A failure that took longer than slowFailure is not risked again for stallPause, except by a claim.
	slowFailure = 2 * time.Second
	stallPause  = time.Minute
)

// Access says how a call may reach the remote.
type Access struct {
	Context context.Context
	Offline bool
	// Prompt lets git ask for a password on the terminal.
	Prompt bool
}

// An exchange holds the state of one call that may fetch from the remote or push to it.
type exchange struct {
	*state.Store
	Access
	actor    string
	settings record.CloneSettings
	contact  contact
	// tip is the remote's, as far as is known. fresh is set once this call has fetched it.
	tip   gitstore.ID
	fresh bool

	// how holds the options for every merge of this call.
	how merge.Incoming
	// republish lets it push to a remote that has lost commits, as only an explicit sync may.
	republish bool
	// oneOff is set if the remote is not this clone's usual one, and is not remembered.
	oneOff bool

	result  SyncResult
	adopted bool
	// withdrew is set once this call has released a claim that got no answer.
	withdrew bool
}

func newExchange(t *state.Store, a Access, actor string, settings record.CloneSettings) *exchange {
	a.Context = cmp.Or(a.Context, context.Background())
	return &exchange{
		Store: t, Access: a, actor: actor, settings: settings, contact: lastContact(t, settings),
		how: merge.Incoming{Pushing: true},
	}
}

// inTurn runs fn once no other process of this clone is at the remote.
func (x *exchange) inTurn(lock func(name string) (func(), error), fn func() error) error {
	unlock, err := lock(syncLock)
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	defer unlock()
	x.contact = lastContact(x.Store, x.settings)
	if !x.has(x.contact.publishedID()) { // a push with a lease on it would drop commits from the remote
		x.contact.Published = ""
		x.contact.Commits = 0
	}
	x.tip = x.contact.publishedID()
	defer x.remember()
	return fn()
}

func (x *exchange) has(commit gitstore.ID) bool {
	head, _, err := x.Files().Len()
	if err != nil {
		return false
	}
	has, err := x.Files().Contains(head, commit)
	return has && err == nil
}

func (x *exchange) remember() {
	if !x.oneOff && !x.how.DryRun {
		_ = x.SaveLocal(state.ContactFile, x.contact) // without it the next call fetches first
	}
}

func (x *exchange) notice(format string, args ...any) {
	x.result.Notices = append(x.result.Notices, fmt.Sprintf(format, args...))
}

// call makes one network call, and notes a slow failure.
func (x *exchange) call(fn func(context.Context, gitstore.Remote) error) (err error) {
	remote := gitstore.Remote{
		Name: x.settings.Remote, Ref: x.settings.StoreRef(), Patience: remotePatience, Prompt: x.Prompt,
	}
	if x.Prompt {
		remote.Patience = PromptPatience
	}
	if remote.Name == "" {
		remote.Name, err = DefaultRemote(x.Store)
		if err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(x.Context, exchangeLimit)
	defer cancel()
	start := time.Now()
	err = fn(ctx, remote)
	switch {
	case err == nil || errors.Is(err, gitstore.ErrRejected):
		x.contact.StalledAt = time.Time{}
	case ctx.Err() == nil && time.Since(start) > slowFailure:
		x.contact.StalledAt = x.Now()
	}
	return err
}

func (x *exchange) remoteName() string {
	return gitstore.WithoutPassword(cmp.Or(x.settings.Remote, "the remote"))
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
	m, err := merge.Integrate(x.Store, x.actor, in)
	if err != nil {
		return err
	}
	if !own && m.Commits > 0 {
		x.result.Pulled += m.Commits
		x.contact.Streak = 0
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
		x.contact = contact{Remote: x.contact.Remote, Ref: x.contact.Ref}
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
	return nil
}
