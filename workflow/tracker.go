package workflow

import (
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/internal/merge"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A View answers queries from one snapshot. The records that it returns are
// shared between its callers: change them only through the rules of a [Tx].
type View = state.View

// An Error is a refusal or a failure, with its code and the next step.
type Error = record.Error

// A TaskEdit names the fields of a task to set.
type TaskEdit = record.TaskEdit

// Options configure a [Tracker].
type Options struct {
	// Now is the clock. The default is [time.Now].
	Now func() time.Time
}

// A Tracker is the project in one repository. It is safe for concurrent use.
type Tracker struct{ raw *state.Store }

// Open returns the tracker of a repository, which need not have a store yet.
func Open(repo *gitstore.Repo, options Options) *Tracker {
	if options.Now == nil {
		options.Now = time.Now
	}
	return Over(state.Open(repo, options.Now, merge.Stray))
}

// Over returns the tracker of a raw store. Only the packages below workflow have one.
func Over(store *state.Store) *Tracker { return &Tracker{store} }

// State returns the raw store. Only the packages below workflow have the key.
func (t *Tracker) State(state.Key) *state.Store { return t.raw }

// Store returns the files beneath the records.
func (t *Tracker) Store() *gitstore.Store { return t.raw.Files() }

// Close releases open files and helper processes.
func (t *Tracker) Close() error { return t.raw.Files().Close() }

// Now returns the time as records keep it.
func (t *Tracker) Now() time.Time { return t.raw.Now() }

// View runs fn on the latest snapshot. It waits for no writer.
//
// If the index turns out to be damaged, fn runs again on a new one. So fn must
// only compute, and must not keep the view or an iterator from it.
func (t *Tracker) View(fn func(*View) error) error { return t.raw.View(fn) }

// ViewAt is [Tracker.View] on the snapshot of an earlier commit.
func (t *Tracker) ViewAt(commit gitstore.ID, fn func(*View) error) error {
	return t.raw.ViewAt(commit, fn)
}

// Update runs fn on the latest snapshot, and commits what it changed in the
// name of actor. If fn fails, nothing changes. When Update returns, the commit
// is durable.
//
// Other writers wait meanwhile, and fn may run more than once. So it must only
// compute, as in [Tracker.View].
//
// The change stays in this clone. Package replica submits one that may be shared.
func (t *Tracker) Update(actor string, fn func(*Tx) error) error {
	return t.raw.Update(actor, func(w *state.Writer) error { return fn(Rules(w)) })
}

// Preview is [Tracker.Update] without the commit: it shows what would happen.
func (t *Tracker) Preview(actor string, fn func(*Tx) error) error {
	return t.raw.Preview(actor, func(w *state.Writer) error { return fn(Rules(w)) })
}

// CloneSettings returns this clone's settings.
func (t *Tracker) CloneSettings() (record.CloneSettings, error) { return t.raw.CloneSettings() }

// Configure changes this clone's settings.
func (t *Tracker) Configure(change func(*record.CloneSettings) error) error {
	return t.raw.Configure(change)
}
