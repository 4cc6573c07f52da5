package workflow

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/parallel"
)

// ChangeKind says what became of a record.
type ChangeKind string

// The kinds of change.
const (
	RecordAdded   ChangeKind = "added"
	RecordRemoved ChangeKind = "removed"
	RecordChanged ChangeKind = "changed"
)

// A RecordChange is how one record differs between two states.
type RecordChange struct {
	RecordRef
	// Title is the record's title, or else its name or the start of its text.
	Title  string     `json:"title"`
	Change ChangeKind `json:"change"`
	// Fields of an added or removed record are those that are not empty.
	Fields []FieldChange `json:"fields"`
}

// A FieldChange is the two values of a field. One that is absent is null.
type FieldChange struct {
	Field string          `json:"field"`
	From  json.RawMessage `json:"from"`
	To    json.RawMessage `json:"to"`
}

// Diff lists the records that differ between two commits, by kind and id. The
// zero commit has no records. With a limit it stops there, and says whether there are more.
func (t *Tracker) Diff(from, to gitstore.ID, limit int) (changes []RecordChange, more bool, err error) {
	files, err := t.changedRecords(from, to)
	if err != nil {
		return nil, false, Unavailable.Wrap(err)
	}
	if more = limit > 0 && len(files) > limit; more {
		files = files[:limit]
	}
	changes, err = parallel.Map(files, func(file gitstore.Change) (RecordChange, error) {
		old, oldErr := readRecord(t.store, file.Path, file.Old)
		next, err := readRecord(t.store, file.Path, file.New)
		return compareRecords(file.Path, old, next), cmp.Or(oldErr, err)
	})
	return changes, more, Unavailable.Wrap(err)
}

// changedRecords leaves out the store's own bookkeeping, and puts a record before those that it holds.
func (t *Tracker) changedRecords(from, to gitstore.ID) ([]gitstore.Change, error) {
	snapshot, err := t.store.At(to)
	if err != nil {
		return nil, err
	}
	files, err := newView(t, snapshot).changesSince(from)
	files = slices.DeleteFunc(files, func(file gitstore.Change) bool {
		switch newRecord(file.Path).(type) {
		case nil, *clone, *format:
			return true
		}
		return false
	})
	slices.SortStableFunc(files, func(a, b gitstore.Change) int { return refOf(a.Path).compare(refOf(b.Path)) })
	return files, err
}

// compareRecords takes nil for a record that does not exist.
func compareRecords(path string, old, next record) RecordChange {
	before, after := jsonx.ObjectOf(old), jsonx.ObjectOf(next)
	change := RecordChange{RecordRef: refOf(path), Title: nameOf(cmp.Or(next, old)), Change: RecordChanged}
	if old == nil {
		change.Change = RecordAdded
	} else if next == nil {
		change.Change = RecordRemoved
	}
	for _, name := range jsonx.Changed(before, after) {
		from, to := before.Get(name), after.Get(name)
		if change.Change == RecordChanged || !jsonx.Blank(from) || !jsonx.Blank(to) {
			change.Fields = append(change.Fields, FieldChange{name, from, to})
		}
	}
	return change
}

func nameOf(r record) string {
	switch r := r.(type) {
	case *Project:
		return r.Name
	case *Agent:
		return r.ID
	case *Plan:
		return r.Title
	case *Phase:
		return r.Title
	case *Task:
		return r.Title
	case *Note:
		return gist(r.Body)
	case *Artifact:
		return r.Title
	}
	return ""
}
