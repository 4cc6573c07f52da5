package state

import (
	"slices"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// A relation is how one task names another, other than by depending on it.
type relation int64

const (
	childOf relation = iota
	relatedTo
	duplicateOf
)

// relationEntries yields the keys by which a task is found from those that it names.
func relationEntries(r *record.TaskRow, yield func(key, value string)) {
	entry := func(other record.TaskID, kind relation) {
		if other != 0 {
			yield(index.Key(relatives, int64(other), int64(kind), int64(r.ID)), "")
		}
	}
	entry(r.Parent, childOf)
	entry(r.DuplicateOf, duplicateOf)
	for _, other := range r.Related {
		entry(other, relatedTo)
	}
	if r.Key != "" {
		yield(keyPrefix(r.Key)+index.Key(0, int64(r.ID)), packInt(r.ID))
	}
}

func keyPrefix(key string) string { return index.Key(taskKeys) + key + "\x00" }

func (v *View) naming(id record.TaskID, kind relation) []record.TaskID {
	return slices.Collect(IDs[record.TaskID](v.catalog, index.Key(relatives, int64(id), int64(kind))))
}

// Children lists the tasks whose parent is this one.
func (v *View) Children(id record.TaskID) []record.TaskID { return v.naming(id, childOf) }

// Duplicates lists the tasks that are duplicates of this one.
func (v *View) Duplicates(id record.TaskID) []record.TaskID { return v.naming(id, duplicateOf) }

// RelatedFrom lists the tasks that name this one as related.
func (v *View) RelatedFrom(id record.TaskID) []record.TaskID { return v.naming(id, relatedTo) }

// TasksKeyed lists the tasks that have a key. Keys are unique only within a plan.
func (v *View) TasksKeyed(key string) []record.TaskID {
	return lists.Collect(values(v.catalog, keyPrefix(key), unpackInt[record.TaskID]))
}
