package state

import (
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// A Key lets its holder reach the raw state behind a tracker or a transaction. No package outside workflow can make one.
type Key struct{ _ struct{} }

// A Store is the records of one repository. It is safe for concurrent use.
type Store struct {
	store        *gitstore.Store
	CatalogCache index.Cache
	clock        func() time.Time
	mergeStray   StrayMerger
}

// A StrayMerger merges a history that another program has put under the store's ref.
type StrayMerger func(s *Store, actor string, commit gitstore.ID) error

// Open returns the store of a repository, which need not exist yet.
func Open(repo *gitstore.Repo, clock func() time.Time, mergeStray StrayMerger) *Store {
	return &Store{
		store:        gitstore.Open(repo, gitstore.Options{Tally: event.Tally}),
		CatalogCache: index.Cache{Dir: repo.LocalDir().Sub("index"), Version: catalogVersion},
		clock:        clock,
		mergeStray:   mergeStray,
	}
}

// Files returns the files beneath the records.
func (t *Store) Files() *gitstore.Store { return t.store }

// Now returns the time as records keep it.
func (t *Store) Now() time.Time { return t.clock().UTC().Truncate(time.Millisecond) }

// View runs fn on the latest snapshot. It waits for no writer.
//
// If the index turns out to be damaged, fn runs again on a new one. So fn must
// only compute, and must not keep the view or an iterator from it.
func (t *Store) View(fn func(*View) error) error {
	snapshot, err := t.store.Head()
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	return t.viewOf(snapshot, fn)
}

// ViewAt is [Tracker.View] on the snapshot of an earlier commit.
func (t *Store) ViewAt(commit gitstore.ID, fn func(*View) error) error {
	snapshot, err := t.store.At(commit)
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	return t.viewOf(snapshot, fn)
}

func (t *Store) viewOf(snapshot *gitstore.Snapshot, fn func(*View) error) error {
	if snapshot.ID() == "" {
		return record.NoStore()
	}
	v, err := t.withView(snapshot, func(v *View) error {
		if v.catalog.Name() != snapshot.ID().String() {
			t.store.IfIdleAt(snapshot.ID(), func(acknowledged gitstore.ID) bool {
				v.saveCatalog(snapshot.ID())
				return v.CheckAdvance(acknowledged) == nil
			})
		}
		return fn(v)
	})
	Close(v)
	return record.Unavailable.Wrap(err)
}

// Update runs fn on the latest snapshot, and commits what it changed in the
// name of actor. If fn fails, nothing changes. When Update returns, the commit
// is durable.
//
// Other writers wait meanwhile, and fn may run more than once. So it must only
// compute, as in [Tracker.View].
//
// The change stays in this clone. [Tracker.Submit] is for one that may be shared.
func (t *Store) Update(actor string, fn func(*Writer) error) error {
	settings, err := t.CloneSettings()
	if err != nil {
		return err
	}
	return t.UpdateWith(actor, settings, NeedingStore(fn))
}

func NeedingStore(fn func(*Writer) error) func(*Writer) error {
	return func(tx *Writer) error {
		if tx.snapshot.ID() == "" {
			return record.NoStore()
		}
		return fn(tx)
	}
}

func (t *Store) UpdateWith(actor string, settings record.CloneSettings, fn func(*Writer) error) error {
	return t.Write(actor, "", func(files *gitstore.Tx) (*View, error) { return t.Apply(files, actor, settings, fn) })
}

// Write is one transaction on the files. The view that fn returns, if any, stays
// open until the commit. merging names the history that fn will merge, if any.
func (t *Store) Write(actor string, merging gitstore.ID, fn func(*gitstore.Tx) (*View, error)) error {
	var views []*View
	defer func() {
		for _, v := range lists.Without(views, nil) {
			Close(v)
		}
	}()
	return ErrUnwritable(t.Mending(actor, func() error {
		_, err := t.store.Update(func(files *gitstore.Tx) error {
			if err := t.CheckRef(files, merging); err != nil {
				return err
			}
			v, err := fn(files)
			views = append(views, v)
			return err
		})
		return err
	}))
}

func ErrUnwritable(err error) error {
	if record.CodeOf(err) == record.Internal {
		return record.Unavailable.Errorf("the store cannot be written: %w", err)
	}
	return err
}

// Apply runs fn and puts its changes in files. The caller closes the view once
// files is committed or dropped.
func (t *Store) Apply(
	files *gitstore.Tx, actor string, settings record.CloneSettings, fn func(*Writer) error,
) (*View, error) {
	return t.withView(files.Base(), func(v *View) error {
		tx, err := newTx(v, actor)
		if err != nil {
			return err
		}
		tx.sawRemote = settings.MetRemote()
		if err := fn(tx); err != nil {
			return err
		}
		return tx.flush(files)
	})
}

// Preview is [Tracker.Update] without the commit: it shows what would happen.
func (t *Store) Preview(actor string, fn func(*Writer) error) error {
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
func (t *Store) withView(snapshot *gitstore.Snapshot, fn func(*View) error) (v *View, err error) {
	run := func(saved *index.Index) {
		v = NewView(t, snapshot)
		err = v.OpenCatalog(saved)
		if err == nil {
			err = fn(v)
		}
	}
	if !index.Guard(func() { run(t.savedCatalog(snapshot.ID())) }) {
		Close(v)
		run(nil)
	}
	return v, err
}

// ViewThen is [Tracker.ViewAt] with the view's clock set to an earlier time.
func (t *Store) ViewThen(commit gitstore.ID, then time.Time, fn func(*View) error) error {
	return t.ViewAt(commit, func(v *View) error {
		v.now = then
		return fn(v)
	})
}

// The text index holds the searchable text of every file, uncompressed. Like
// the catalog it is named after its commit, but only a search brings it up to
// date, so that no write pays for it.
const (
	TextsDir     = "search"
	textsVersion = "texts 2"
)

func (t *Store) TextCache() index.Cache {
	return index.Cache{Dir: t.store.Repo().LocalDir().Sub(TextsDir), Version: textsVersion}
}
