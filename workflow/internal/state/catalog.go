package state

import (
	"iter"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/workflow/record"
)

// Catalog is the index that queries use. It is derived from the records alone, saved under the name of
// its commit, and can be deleted at any time.
type Catalog struct {
	*index.Index
	open *openGroup
}

func newCatalog(x *index.Index) Catalog { return Catalog{Index: x, open: new(openGroup)} }

// catalogVersion must change with the tables below, the encoding of a row, or FormatVersion.
// The columns that are declared on a task's fields change it by themselves.
const catalogVersion = "catalog 11 " + record.TaskRowLayout

// The catalog's tables, each with its key and its value. A task's position is its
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
	assignedQueue = 'J' // assignee, position of a task to do → its id
	queue         = 'K' // position of a task to do → its role
	TaskRows      = 'L' // task → TaskRow
	phaseTasks    = 'M' // phase, seq, task
	dependents    = 'N' // task, task that depends on it
	linkOwners    = 'O' // link → task
	taskNotes     = 'P' // task or 0, note
	closedIssues  = 'Q' // note → issueRow
	OwnedArtifact = 'R' // plan, phase and task, of which two are 0, and artifact
	phaseWaiters  = 'S' // phase, phase that depends on it → the latter's PhaseRow
	withCommands  = 'T' // phase or task that has a check or gates → its path
	leftChanges   = 'U' // task → the checkout that it has left a change in
	planRuns      = 'V' // plan, note of a run that is no task's
	relatives     = 'W' // task, relation, task that names it so
	taskKeys      = 'X' // key, task
	openConflicts = 'Y' // open issue that a merge opened
	people        = 'Z' // name or email in lower case, name → name
	taskStrips    = 'a' // column, group of tasks → their cells
	fileChangers  = 'f' // file, task that has a change of it → the task
	changedFiles  = 'g' // task → those files
)

// Add enters a record in the catalog, or brings its entries up to date. No query looks up the kinds that are not listed.
func (c Catalog) Add(r record.Record) {
	switch r := r.(type) {
	case *record.Plan:
		c.indexPlan(r)
	case *record.Phase:
		c.indexPhase(r)
	case *record.Task:
		c.indexTask(r)
	case *record.Note:
		c.indexNote(r)
	case *record.Artifact:
		c.indexArtifact(r)
	case *record.Agent:
		c.indexAgent(r)
	}
}

// Drop removes a record's entries.
func (c Catalog) Drop(r record.Record) {
	switch r := r.(type) {
	case *record.Plan:
		c.unindexPlan(r)
	case *record.Phase:
		c.unindexPhase(r)
	case *record.Task:
		c.unindexTask(r)
	case *record.Note:
		c.unindexNote(r)
	case *record.Artifact:
		c.unindexArtifact(r)
	case *record.Agent:
		c.unindexAgent(r)
	}
}

// IDs yields the last number of each key that has a prefix.
func IDs[ID ~int64](c Catalog, prefix string) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for key := range c.Scan(prefix) {
			if !yield(ID(index.Last(key))) {
				return
			}
		}
	}
}

// values yields the value of each key that has a prefix.
func values[V any](c Catalog, prefix string, unpack func(string) V) iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, value := range c.Scan(prefix) {
			if !yield(unpack(value)) {
				return
			}
		}
	}
}

func lookup[V any](c Catalog, key string, unpack func(string) V) (none V, _ bool) {
	if value, ok := c.Get(key); ok {
		return unpack(value), true
	}
	return none, false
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
