package workflow

import (
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/parallel"
)

// savedCatalog returns the saved catalog that is nearest to a commit, or nil.
func (t *Tracker) savedCatalog(commit gitstore.ID) *index.Index {
	if commit == "" {
		return nil
	}
	if saved := t.cache.Open(commit.String()); saved != nil {
		return saved
	}
	return t.cache.OpenLatest()
}

// openCatalog brings a saved catalog up to the view's snapshot from the
// difference between their trees. Without a usable one it starts from nothing.
func (v *View) openCatalog(saved *index.Index) error {
	if saved != nil {
		v.catalog = catalog{saved}
		from, err := gitstore.ParseID(saved.Name())
		if err == nil && (from == v.Commit() || v.catchUp(from) == nil) {
			return nil
		}
		saved.Close()
	}
	v.catalog = catalog{v.tracker.cache.New()}
	return v.catchUp("")
}

func (v *View) catchUp(from gitstore.ID) error {
	if err := v.checkFormat(); err != nil {
		return err
	}
	store := v.tracker.store
	changes, err := v.changesSince(from)
	if err != nil {
		return err
	}
	// All that is old goes first, because a slug or a link's id may have passed from one record to another.
	err = eachVersion(store, changes, func(c gitstore.Change) gitstore.ID { return c.Old }, func(r record) { r.unindex(v.catalog) })
	if err != nil {
		return err
	}
	return eachVersion(store, changes, func(c gitstore.Change) gitstore.ID { return c.New }, func(r record) { r.index(v.catalog) })
}

// eachVersion visits the records on one side of some changes, in order.
func eachVersion(store *gitstore.Store, changes []gitstore.Change, side func(gitstore.Change) gitstore.ID, visit func(record)) error {
	for batch := range slices.Chunk(changes, 4096) { // to bound the memory
		records, err := parallel.Map(batch, func(c gitstore.Change) (record, error) { return readRecord(store, c.Path, side(c)) })
		if err != nil {
			return err
		}
		for _, r := range records {
			if r != nil {
				visit(r)
			}
		}
	}
	return nil
}

// saveCatalog needs the write lock. A failure costs only time, later.
func (v *View) saveCatalog(commit gitstore.ID) {
	index.Guard(func() { _ = v.catalog.Save(commit.String()) })
}
