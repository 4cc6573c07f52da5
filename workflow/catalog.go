package workflow

import (
	"iter"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/index"
	"github.com/stint/stint/internal/parallel"
)

// The catalog is the index that queries use. It is derived from the records
// alone, saved under the name of its commit, and can be deleted at any time.
type catalog struct{ *index.Index }

// catalogVersion must change with the tables below, the encoding of a row, or FormatVersion.
const catalogVersion = "catalog 3"

// The catalog's tables, each with its key and its value. A task's turn is its
// priority, plan, phase seq, phase, seq and id: the order in which work is given out.
const (
	planRows      = 'A' // plan → PlanRow
	planSlugs     = 'B' // slug → plan
	planCounts    = 'C' // plan, role → Counts
	phaseRows     = 'D' // phase → PhaseRow
	planPhases    = 'E' // plan, seq, phase → PhaseRow
	phaseCounts   = 'F' // phase → Counts
	followers     = 'G' // phase, task that follows it
	activeTasks   = 'H' // task that is in progress, in review or blocked
	openIssues    = 'I' // note → issueRow
	assignedQueue = 'J' // assignee, turn of a task to do → its id
	queue         = 'K' // turn of a task to do → its role
	taskRows      = 'L' // task → TaskRow
	phaseTasks    = 'M' // phase, seq, task
	dependents    = 'N' // task, task that depends on it
	linkOwners    = 'O' // link → task
	taskNotes     = 'P' // task or 0, note
	closedIssues  = 'Q' // note → issueRow
	ownedArtifact = 'R' // plan, phase and task, of which two are 0, and artifact
	phaseWaiters  = 'S' // phase, phase that depends on it → the latter's PhaseRow
	withCommands  = 'T' // phase or task that has a check or gates → its path
)

// ids yields the last number of each key that has a prefix.
func ids[ID ~int64](c catalog, prefix string) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for key := range c.Scan(prefix) {
			if !yield(ID(index.Last(key))) {
				return
			}
		}
	}
}

// values yields the value of each key that has a prefix.
func values[V any](c catalog, prefix string, unpack func(string) V) iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, value := range c.Scan(prefix) {
			if !yield(unpack(value)) {
				return
			}
		}
	}
}

func lookup[V any](c catalog, key string, unpack func(string) V) (none V, _ bool) {
	if value, ok := c.Get(key); ok {
		return unpack(value), true
	}
	return none, false
}

// collect is [slices.Collect] that never returns nil. It may walk seq more than
// once: counting a long list first costs less than the memory that growing it touches.
func collect[T any](seq iter.Seq[T]) []T {
	const short = 256
	list, length := []T{}, 0
	for item := range seq {
		if length++; length <= short {
			list = append(list, item)
		}
	}
	if length <= short {
		return list
	}
	return slices.AppendSeq(make([]T, 0, length), seq)
}

func packInt[N ~int64](n N) string {
	var w index.Writer
	w.Int(int64(n))
	return string(w)
}

func unpackInt[N ~int64](value string) N {
	r := index.Reader(value)
	return N(r.Int())
}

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
	older, err := store.At(from)
	if err != nil {
		return err
	}
	changes, err := v.snapshot.Since(older)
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

// readRecord decodes one version of a file. It returns nil for no blob, and for
// a file that is not a record.
func readRecord(store *gitstore.Store, path string, blob gitstore.ID) (record, error) {
	r := newRecord(path)
	if r == nil || blob == "" {
		return nil, nil
	}
	data, err := store.Blob(blob)
	if err != nil {
		return nil, err
	}
	_, err = decodeRecord(path, data, r)
	return r, err
}

// saveCatalog needs the write lock. A failure costs only time, later.
func (v *View) saveCatalog(commit gitstore.ID) {
	index.Guard(func() { _ = v.catalog.Save(commit.String()) })
}
