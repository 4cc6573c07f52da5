package workflow

import (
	"errors"
	"io/fs"
	"time"

	"github.com/stint/stint/gitstore"
)

// A View answers queries from one snapshot. The records that it returns are
// shared between its callers: change them only through the rules of a [Tx].
type View struct {
	tracker  *Tracker
	snapshot *gitstore.Snapshot
	catalog  catalog
	now      time.Time

	// records holds what was read or written, by path. A deleted one is nil.
	records map[string]record
	// stored keeps the bytes of those that have fields we do not know.
	stored map[string][]byte
}

func newView(t *Tracker, snapshot *gitstore.Snapshot) *View {
	return &View{tracker: t, snapshot: snapshot, now: t.Now(), records: map[string]record{}, stored: map[string][]byte{}}
}

func (v *View) close() {
	if v.catalog.Index != nil {
		v.catalog.Close()
	}
}

// Commit names the snapshot.
func (v *View) Commit() gitstore.ID { return v.snapshot.ID() }

// Now returns the time of the query or the change.
func (v *View) Now() time.Time { return v.now }

// load returns the record at path, or nil if there is none.
func load[R record](v *View, path string) (none R, _ error) {
	if r, known := v.records[path]; known {
		found, _ := r.(R)
		return found, nil
	}
	data, err := v.snapshot.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return none, nil
	}
	if err != nil {
		return none, Unavailable.Wrap(err)
	}
	r := newRecord(path)
	hasUnknown, err := decodeRecord(path, data, r)
	if err != nil {
		return none, Unavailable.Wrap(err)
	}
	if hasUnknown {
		v.stored[path] = data
	}
	v.records[path] = r
	return r.(R), nil
}

// loadNumbered returns a record that must exist.
func loadNumbered[R interface {
	comparable
	record
}, ID ~int64](v *View, noun, dir string, id ID) (R, error) {
	var none R
	r, err := load[R](v, numberedPath(dir, id))
	if err == nil && r == none {
		err = missing(noun, id)
	}
	return r, err
}

func missing[ID ~int64](noun string, id ID) error {
	return NotFound.Errorf("%s %d does not exist", noun, id).WithHint("stint %s list", noun)
}

// loadAll returns the snapshot's records in a directory, in the order of their paths.
func loadAll[R record](v *View, dir string) ([]R, error) {
	files, err := v.snapshot.Files(dir)
	if err != nil {
		return nil, Unavailable.Wrap(err)
	}
	return loadEach(files, func(file gitstore.Change) (R, error) { return load[R](v, file.Path) })
}

// changesSince lists the files that differ from a commit's. The zero commit has none.
func (v *View) changesSince(commit gitstore.ID) ([]gitstore.Change, error) {
	older, err := v.tracker.store.At(commit)
	if err != nil {
		return nil, err
	}
	return v.snapshot.Since(older)
}
