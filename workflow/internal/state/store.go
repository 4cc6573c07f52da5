package state

import (
	"errors"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// A Key lets its holder reach the raw state behind a tracker or a transaction.
// No package outside workflow can make one.
type Key struct{ _ struct{} }

// A Store is the records of one repository. It is safe for concurrent use.
type Store struct {
	files        *gitstore.Store
	CatalogCache index.Cache
	clock        func() time.Time
	mergeStray   StrayMerger
}

// A StrayMerger merges a history that another program has put under the store's ref.
type StrayMerger func(s *Store, actor string, commit gitstore.ID) error

// Open returns the store of a repository, which need not exist yet.
func Open(repo *gitstore.Repo, clock func() time.Time, mergeStray StrayMerger) *Store {
	return &Store{
		files:        gitstore.Open(repo, gitstore.Options{Tally: event.Tally, Signs: signs}),
		CatalogCache: index.Cache{Dir: repo.LocalDir().Sub("index"), Version: catalogVersion},
		clock:        clock,
		mergeStray:   mergeStray,
	}
}

// Files returns the files beneath the records.
func (s *Store) Files() *gitstore.Store { return s.files }

// Now returns the time as records keep it.
func (s *Store) Now() time.Time { return s.clock().UTC().Truncate(time.Millisecond) }

// View runs fn on the latest snapshot. It waits for no writer.
//
// If the index turns out to be damaged, fn runs again on a new one. So fn must
// only compute, and must not keep the view or an iterator from it.
func (s *Store) View(fn func(*View) error) error {
	snapshot, err := s.files.Head()
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	return s.viewOf(snapshot, fn)
}

// ViewAt is [Store.View] on the snapshot of an earlier commit.
func (s *Store) ViewAt(commit gitstore.ID, fn func(*View) error) error {
	snapshot, err := s.files.At(commit)
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	return s.viewOf(snapshot, fn)
}

func (s *Store) viewOf(snapshot *gitstore.Snapshot, fn func(*View) error) error {
	if snapshot.ID() == "" {
		return record.NoStore()
	}
	v, err := s.withView(snapshot, func(v *View) error {
		if v.catalog.Name() != snapshot.ID().String() {
			s.files.IfIdleAt(snapshot.ID(), func(acknowledged gitstore.ID) bool {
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
// compute, as in [Store.View].
//
// The change stays in this clone. Package replica submits one that may be shared.
func (s *Store) Update(actor string, fn func(*Writer) error) error {
	settings, err := s.CloneSettings()
	if err != nil {
		return err
	}
	return s.UpdateWith(actor, settings, NeedingStore(fn))
}

// NeedingStore wraps a change so that it fails if there is no store yet.
func NeedingStore(fn func(*Writer) error) func(*Writer) error {
	return func(tx *Writer) error {
		if tx.snapshot.ID() == "" {
			return record.NoStore()
		}
		return fn(tx)
	}
}

// UpdateWith is [Store.Update] with the given settings. It also runs if there is no store yet.
func (s *Store) UpdateWith(actor string, settings record.CloneSettings, fn func(*Writer) error) error {
	return s.Write(actor, "", func(files *gitstore.Tx) (*View, error) { return s.Apply(files, actor, settings, fn) })
}

// Write is one transaction on the files. The view that fn returns, if any, stays
// open until the commit. merging names the history that fn will merge, if any.
func (s *Store) Write(actor string, merging gitstore.ID, fn func(*gitstore.Tx) (*View, error)) error {
	var views []*View
	defer func() {
		for _, v := range lists.Without(views, nil) {
			Close(v)
		}
	}()
	return ErrUnwritable(s.MergingStrayHistory(actor, func() error {
		_, err := s.files.Update(func(files *gitstore.Tx) error {
			if err := s.CheckRef(files, merging); err != nil {
				return err
			}
			v, err := fn(files)
			views = append(views, v)
			return err
		})
		return err
	}))
}

// ErrUnwritable reports an error that has no code as a failure to write the store. It leaves any other
// as it is.
func ErrUnwritable(err error) error {
	if record.CodeOf(err) == record.Internal && errors.Is(err, gitstore.ErrSigning) {
		return record.Unavailable.Errorf("this project sets sign-commits, and %w", err).
			WithHint("set git's user.signingKey and gpg.format so that git commit -S works")
	}
	if record.CodeOf(err) == record.Internal {
		return record.Unavailable.Errorf("the store cannot be written: %w", err)
	}
	return err
}

// Apply runs fn and puts its changes in files. The caller closes the view once
// files is committed or dropped.
func (s *Store) Apply(
	files *gitstore.Tx, actor string, settings record.CloneSettings, fn func(*Writer) error,
) (*View, error) {
	return s.withView(files.Base(), func(v *View) error {
		tx, err := newWriter(v, actor)
		if err != nil {
			return err
		}
		tx.metRemote = settings.MetRemote()
		tx.manual = settings.Mode == record.Manual
		if err := fn(tx); err != nil {
			return err
		}
		return tx.flush(files)
	})
}

// Preview is [Store.Update] without the commit: it shows what would happen.
func (s *Store) Preview(actor string, fn func(*Writer) error) error {
	return s.View(func(v *View) error {
		tx, err := newWriter(v, actor)
		if err != nil {
			return err
		}
		return fn(tx)
	})
}

// withView runs fn on a snapshot with its catalog, and again with a catalog
// built afresh if the saved one is damaged. The caller closes the view.
func (s *Store) withView(snapshot *gitstore.Snapshot, fn func(*View) error) (v *View, err error) {
	run := func(saved *index.Index) {
		v = NewView(s, snapshot)
		err = v.OpenCatalog(saved)
		if err == nil {
			err = fn(v)
		}
	}
	if !index.Guard(func() { run(s.savedCatalog(snapshot.ID())) }) {
		Close(v)
		run(nil)
	}
	return v, err
}

// ViewThen is [Store.ViewAt] with the view's clock set to an earlier time.
func (s *Store) ViewThen(commit gitstore.ID, then time.Time, fn func(*View) error) error {
	return s.ViewAt(commit, func(v *View) error {
		v.now = then
		return fn(v)
	})
}
