package state

import (
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/parallel"
	"github.com/stint/stint/workflow/record"
)

// maxIndexed bounds the memory of [View.indexed].
const maxIndexed = 50_000

// savedCatalog returns the saved catalog that is nearest to a commit, or nil.
func (s *Store) savedCatalog(commit gitstore.ID) *index.Index {
	if commit == "" {
		return nil
	}
	if saved := s.CatalogCache.Open(commit.String()); saved != nil {
		return saved
	}
	return s.CatalogCache.OpenLatest()
}

// OpenCatalog brings a saved catalog up to the view's snapshot from the
// difference between their trees. Without a usable one it starts from nothing.
func (v *View) OpenCatalog(saved *index.Index) error {
	if saved != nil {
		v.catalog = newCatalog(saved)
		from, err := gitstore.ParseID(saved.Name())
		if err == nil && (from == v.Commit() || v.catalog.CatchUp(v, from) == nil) {
			return nil
		}
		saved.Close()
	}
	v.catalog = newCatalog(v.store.CatalogCache.New())
	return v.catalog.CatchUp(v, "")
}

// CatchUp changes a catalog of the commit from into one of a view. From "", it fills an empty one.
func (c Catalog) CatchUp(v *View, from gitstore.ID) error {
	if err := v.checkFormat(); err != nil {
		return err
	}
	c = newCatalog(c.Index) // its strips are packed before it returns, so it needs only the index
	store := v.store.files
	changes, err := v.ChangesSince(from)
	if err != nil {
		return err
	}
	// Drop every old version before adding a new one,
	// because a slug or a link's id may have passed from one record to another.
	err = eachVersion(store, changes, oldBlob, c.Drop)
	if err != nil {
		return err
	}
	v.indexed = make(map[string]record.Record, min(len(changes), maxIndexed))
	err = eachVersion(store, changes, newBlob, func(r record.Record) {
		c.Add(r)
		if len(v.indexed) < maxIndexed {
			v.indexed[r.StorePath()] = r
		}
	})
	if err != nil {
		return err
	}
	c.packStrips()
	return nil
}

func oldBlob(change gitstore.Change) gitstore.ID { return change.Old }
func newBlob(change gitstore.Change) gitstore.ID { return change.New }

// eachVersion visits the records on one side of some changes, in order.
func eachVersion(
	store *gitstore.Store, changes []gitstore.Change, side func(gitstore.Change) gitstore.ID, visit func(record.Record),
) error {
	for batch := range slices.Chunk(changes, 4096) { // to bound the memory
		records, err := parallel.Map(batch, func(c gitstore.Change) (record.Record, error) {
			return ReadRecord(store, c.Path, side(c))
		})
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
	index.Guard(func() {
		v.catalog.packStrips()
		_ = v.catalog.Save(commit.String())
	})
}

// BuildCatalog brings an index from one commit up to a snapshot.
func (s *Store) BuildCatalog(x *index.Index, from gitstore.ID, to *gitstore.Snapshot) error {
	v := NewView(s, to)
	v.catalog = newCatalog(x)
	return v.catalog.CatchUp(v, from)
}

// The text index holds the searchable text of every file, uncompressed. Like
// the catalog it is named after its commit, but only a search brings it up to
// date, so that no write pays for it.
const (
	TextsDir     = "search"
	textsVersion = "texts 2"
)

// TextCache returns the place where the text index is saved.
func (s *Store) TextCache() index.Cache {
	return index.Cache{Dir: s.files.Repo().LocalDir().Sub(TextsDir), Version: textsVersion}
}
