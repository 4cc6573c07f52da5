package workflow

import (
	"errors"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/index"
)

// ErrNoStore is the cause of the error for a repository that has no store yet.
var ErrNoStore = errors.New("this repository has no stint store")

// Options configure a [Tracker].
type Options struct {
	// Now is the clock. The default is [time.Now].
	Now func() time.Time
}

// A Tracker is the project in one repository. It is safe for concurrent use.
type Tracker struct {
	store *gitstore.Store
	cache index.Cache
	clock func() time.Time
}

// Open returns the tracker of a repository, which need not have a store yet.
func Open(repo *gitstore.Repo, options Options) *Tracker {
	t := &Tracker{
		store: gitstore.Open(repo, gitstore.Options{Tally: tallyEvents}),
		cache: index.Cache{Dir: repo.LocalDir().Sub("index"), Version: catalogVersion},
		clock: options.Now,
	}
	if t.clock == nil {
		t.clock = time.Now
	}
	return t
}

// Store returns the files beneath the records.
func (t *Tracker) Store() *gitstore.Store { return t.store }

// Close releases open files and helper processes.
func (t *Tracker) Close() error { return t.store.Close() }

// Now returns the time as records keep it.
func (t *Tracker) Now() time.Time { return t.clock().UTC().Truncate(time.Millisecond) }

// View runs fn on the latest snapshot. It waits for no writer.
//
// If the index turns out to be damaged, fn runs again on a new one. So fn must
// only compute, and must not keep the view or an iterator from it.
func (t *Tracker) View(fn func(*View) error) error {
	snapshot, err := t.store.Head()
	if err != nil {
		return Unavailable.Wrap(err)
	}
	return t.view(snapshot, fn)
}

// ViewAt is [Tracker.View] on the snapshot of an earlier commit.
func (t *Tracker) ViewAt(commit gitstore.ID, fn func(*View) error) error {
	snapshot, err := t.store.At(commit)
	if err != nil {
		return Unavailable.Wrap(err)
	}
	return t.view(snapshot, fn)
}

func (t *Tracker) view(snapshot *gitstore.Snapshot, fn func(*View) error) error {
	if snapshot.ID() == "" {
		return errNoStore()
	}
	v, err := t.withView(snapshot, func(v *View) error {
		if v.catalog.Name() != snapshot.ID().String() {
			t.store.IfIdleAt(snapshot.ID(), func(acknowledged gitstore.ID) bool {
				v.saveCatalog(snapshot.ID())
				return v.checkAdvance(acknowledged) == nil
			})
		}
		return fn(v)
	})
	v.close()
	return Unavailable.Wrap(err)
}

func errNoStore() error {
	return NotFound.Errorf("%w", ErrNoStore).WithHint("stint init, or stint sync --pull in a clone of a shared project")
}

// Update runs fn on the latest snapshot, and commits what it changed in the
// name of actor. If fn fails, nothing changes. When Update returns, the commit
// is durable.
//
// Other writers wait meanwhile, and fn may run more than once. So it must only
// compute, as in [Tracker.View].
//
// The change stays in this clone. [Tracker.Submit] is for one that may be shared.
func (t *Tracker) Update(actor string, fn func(*Tx) error) error {
	settings, err := t.CloneSettings()
	if err != nil {
		return err
	}
	return t.update(actor, settings, needingStore(fn))
}

func needingStore(fn func(*Tx) error) func(*Tx) error {
	return func(tx *Tx) error {
		if tx.snapshot.ID() == "" {
			return errNoStore()
		}
		return fn(tx)
	}
}

func (t *Tracker) update(actor string, settings CloneSettings, fn func(*Tx) error) error {
	return t.write(actor, "", func(files *gitstore.Tx) (*View, error) { return t.apply(files, actor, settings, fn) })
}

// write is one transaction on the files. The view that fn returns, if any, stays
// open until the commit. merging names the history that fn will merge, if any.
func (t *Tracker) write(actor string, merging gitstore.ID, fn func(*gitstore.Tx) (*View, error)) error {
	var views []*View
	defer func() {
		for _, v := range without(views, nil) {
			v.close()
		}
	}()
	return errUnwritable(t.mending(actor, func() error {
		_, err := t.store.Update(func(files *gitstore.Tx) error {
			if err := t.checkRef(files, merging); err != nil {
				return err
			}
			v, err := fn(files)
			views = append(views, v)
			return err
		})
		return err
	}))
}

func errUnwritable(err error) error {
	if CodeOf(err) == Internal {
		return Unavailable.Errorf("the store cannot be written: %w", err)
	}
	return err
}

// apply runs fn and puts its changes in files. The caller closes the view once
// files is committed or dropped.
func (t *Tracker) apply(files *gitstore.Tx, actor string, settings CloneSettings, fn func(*Tx) error) (*View, error) {
	return t.withView(files.Base(), func(v *View) error {
		tx, err := newTx(v, actor)
		if err != nil {
			return err
		}
		tx.sawRemote = settings.Shared || settings.Pulled
		if err := fn(tx); err != nil {
			return err
		}
		return tx.flush(files)
	})
}

// Preview is [Tracker.Update] without the commit: it shows what would happen.
func (t *Tracker) Preview(actor string, fn func(*Tx) error) error {
	return t.View(func(v *View) error {
		tx, err := newTx(v, actor)
		if err != nil {
			return err
		}
		return fn(tx)
	})
}

// withView runs fn on a snapshot with its catalog, and again with a catalog
// built afresh if the saved one is damaged. The caller closes the view.
func (t *Tracker) withView(snapshot *gitstore.Snapshot, fn func(*View) error) (v *View, err error) {
	run := func(saved *index.Index) {
		v = newView(t, snapshot)
		if err = v.openCatalog(saved); err == nil {
			err = fn(v)
		}
	}
	if !index.Guard(func() { run(t.savedCatalog(snapshot.ID())) }) {
		v.close()
		run(nil)
	}
	return v, err
}
