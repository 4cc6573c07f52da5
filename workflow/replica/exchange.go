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
)

const (
	// syncLock gives one process of a clone its turn at the remote. Local writes do not wait for it.
	syncLock = "sync.lock"

	remotePatience = 15 * time.Second // of silence
	PromptPatience = time.Minute      // when a person may be typing a password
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

// An exchange is one call's dealings with the remote.
type exchange struct {
	*state.Store
	Access
	actor    string
	settings record.CloneSettings
	contact  contact
	// tip is the remote's, as far as is known. fresh is set once this call has fetched it.
	tip   gitstore.ID
	fresh bool

	// how describes every arrival.
	how merge.Incoming
	// republish lets it push to a remote that has lost commits, as only an explicit sync may.
	republish bool
	// passing is set if the remote is not this clone's usual one, and is not remembered.
	passing bool

	result  SyncResult
	adopted bool
	// withdrew is set once this call has released a claim that got no answer.
	withdrew bool
}

func newExchange(t *state.Store, a Access, actor string, settings record.CloneSettings) *exchange {
	a.Context = cmp.Or(a.Context, context.Background())
	return &exchange{Store: t, Access: a, actor: actor, settings: settings, contact: lastContact(t, settings), how: merge.Incoming{Pushing: true}}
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
		x.contact.Published, x.contact.Commits = "", 0
	}
	x.tip = x.contact.publishedID()
	defer x.remember()
	return fn()
}

func (x *exchange) has(commit gitstore.ID) bool {
	head, _, err := x.Files().Len()
	has, containsErr := x.Files().Contains(head, commit)
	return has && cmp.Or(err, containsErr) == nil
}

func (x *exchange) remember() {
	if !x.passing && !x.how.DryRun {
		_ = x.SaveLocal(state.ContactFile, x.contact) // without it the next call fetches first
	}
}

func (x *exchange) notice(format string, args ...any) {
	x.result.Notices = append(x.result.Notices, fmt.Sprintf(format, args...))
}

// call makes one network call, and notes a slow failure.
func (x *exchange) call(fn func(context.Context, gitstore.Remote) error) (err error) {
	remote := gitstore.Remote{Name: x.settings.Remote, Ref: x.settings.StoreRef(), Patience: remotePatience, Prompt: x.Prompt}
	if x.Prompt {
		remote.Patience = PromptPatience
	}
	if remote.Name == "" {
		if remote.Name, err = DefaultRemote(x.Store); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(x.Context, exchangeLimit)
	defer cancel()
	start := time.Now()
	switch err = fn(ctx, remote); {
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
	x.tip, x.fresh = tip, true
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
	return record.Unavailable.Errorf("%s lacks commits that were published, since its %s was deleted or rewound; stint sync publishes them again", x.remoteName(), x.settings.StoreRef()).
		WithHint("stint sync")
}

// take merges a commit into the store.
func (x *exchange) take(tip gitstore.ID, own bool) error {
	a := x.how
	a.Tip, a.Own, a.Adopt, a.Published = tip, own, a.Adopt || own, x.contact.publishedID()
	if !own {
		a.Pending = x.contact.Pending
	}
	m, err := merge.Integrate(x.Store, x.actor, a)
	if err != nil {
		return err
	}
	if !own && m.Commits > 0 {
		x.result.Pulled, x.contact.Streak = x.result.Pulled+m.Commits, 0
	}
	x.result.Conflicts, x.result.Renumbered = append(x.result.Conflicts, m.Conflicts...), append(x.result.Renumbered, m.Renumbered...)
	if len(m.Withdrawn) > 0 { // other clones wait for those tasks, so a push is due
		x.withdrew, x.contact.PushTriedAt = true, time.Time{}
		x.notice("the claims of calls that got unavailable are released, on tasks: %s", record.List(m.Withdrawn))
	}
	if m.Adopted {
		x.adopted, x.contact = true, contact{Remote: x.contact.Remote, Ref: x.contact.Ref}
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
	x.tip, x.contact.Published, x.contact.Commits, x.contact.SyncedAt = tip, tip.String(), commits-len(unpublished), x.Now()
	return nil
}
