package state

import (
	"errors"
	"io/fs"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A View answers queries from one snapshot. The records that it returns are
// shared between its callers: change them only through the methods of a [Writer].
type View struct {
	store    *Store
	snapshot *gitstore.Snapshot
	catalog  Catalog
	now      time.Time

	// records holds what was read or written, by path. A deleted one is nil.
	records map[string]record.Record
	// stored keeps the bytes of those that have fields we do not know.
	stored map[string][]byte
	// indexed holds the first of the records that brought the catalog up to date, by path.
	// Whatever is new to the catalog is likely to be checked next.
	indexed map[string]record.Record
}

// NewView returns a view of a snapshot. It has no catalog until [View.OpenCatalog] is called.
func NewView(s *Store, snapshot *gitstore.Snapshot) *View {
	return &View{
		store:    s,
		snapshot: snapshot,
		now:      s.Now(),
		records:  map[string]record.Record{},
		stored:   map[string][]byte{},
	}
}

// Close releases a view's index.
func Close(v *View) {
	if v.catalog.Index != nil {
		v.catalog.Close()
	}
}

// Commit names the snapshot.
func (v *View) Commit() gitstore.ID { return v.snapshot.ID() }

// Now returns the time of the query or the change.
func (v *View) Now() time.Time { return v.now }

// Load returns the record at path, or nil if there is none.
func Load[R record.Record](v *View, path string) (none R, _ error) {
	if r, known := v.records[path]; known {
		found, _ := r.(R)
		return found, nil
	}
	data, err := v.snapshot.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return none, nil
	}
	if err != nil {
		return none, record.Unavailable.Wrap(err)
	}
	r := record.New(path)
	hasUnknown, err := record.Decode(path, data, r)
	if err != nil {
		return none, record.Unavailable.Wrap(err)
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
	record.Record
}, ID ~int64](v *View, noun, dir string, id ID) (R, error) {
	var none R
	r, err := Load[R](v, record.NumberedPath(dir, id))
	if err == nil && r == none {
		err = missing(noun, id)
	}
	return r, err
}

func missing[ID ~int64](noun string, id ID) error {
	list := map[string]remedy.Remedy{
		"plan": remedy.ListPlans(), "phase": remedy.ListAllPhases(), "task": remedy.ListTasks(),
		"note": remedy.ListNotes(), "artifact": remedy.ListArtifacts(),
	}
	return record.NotFound.Errorf("%s %d does not exist", noun, id).WithRemedy(list[noun])
}

// LoadAll returns the snapshot's records in a directory, in the order of their paths.
func LoadAll[R record.Record](v *View, dir string) ([]R, error) {
	files, err := v.snapshot.Files(dir)
	if err != nil {
		return nil, record.Unavailable.Wrap(err)
	}
	return lists.MapErr(files, func(file gitstore.Change) (R, error) { return Load[R](v, file.Path) })
}

// ChangesSince lists the files that differ from a commit's. The zero commit has none.
func (v *View) ChangesSince(commit gitstore.ID) ([]gitstore.Change, error) {
	older, err := v.store.files.At(commit)
	if err != nil {
		return nil, err
	}
	return v.snapshot.Since(older)
}

// The accessors below are functions, because package workflow exports View, and with it every method.

// StoreOf returns the store that a view reads.
func StoreOf(v *View) *Store { return v.store }

// Snapshot returns the files that a view reads.
func Snapshot(v *View) *gitstore.Snapshot { return v.snapshot }

// CatalogOf returns a view's index.
func CatalogOf(v *View) Catalog { return v.catalog }

// Records returns what a view has read or written, by path. A deleted record is nil.
func Records(v *View) map[string]record.Record { return v.records }

// Stored returns the bytes of the records that have fields which this version does not know, by path.
func Stored(v *View) map[string][]byte { return v.stored }
