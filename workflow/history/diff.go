package history

import (
	"cmp"
	"encoding/json"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/parallel"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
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
	record.Ref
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
func Diff(tracker *workflow.Tracker, from, to gitstore.ID, limit int) (changes []RecordChange, more bool, err error) {
	t := tracker.State(state.Key{})
	files, err := t.ChangedRecords(from, to)
	if err != nil {
		return nil, false, record.Unavailable.Wrap(err)
	}
	more = limit > 0 && len(files) > limit
	if more {
		files = files[:limit]
	}
	changes, err = parallel.Map(files, func(file gitstore.Change) (RecordChange, error) {
		old, err := state.ReadRecord(t.Files(), file.Path, file.Old)
		if err != nil {
			return RecordChange{}, err
		}
		next, err := state.ReadRecord(t.Files(), file.Path, file.New)
		if err != nil {
			return RecordChange{}, err
		}
		return CompareRecords(file.Path, old, next), nil
	})
	return changes, more, record.Unavailable.Wrap(err)
}

// CompareRecords lists the fields in which two versions of a record differ.
// Pass nil for a version that does not exist.
func CompareRecords(path string, old, next record.Record) RecordChange {
	before, after := jsonx.ObjectOf(old), jsonx.ObjectOf(next)
	change := RecordChange{Ref: record.RefOf(path), Title: nameOf(cmp.Or(next, old)), Change: RecordChanged}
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

func nameOf(r record.Record) string {
	switch r := r.(type) {
	case *record.Project:
		return r.Name
	case *record.Agent:
		return r.ID
	case *record.Plan:
		return r.Title
	case *record.Phase:
		return r.Title
	case *record.Task:
		return r.Title
	case *record.Note:
		return record.Gist(r.Body)
	case *record.Artifact:
		return r.Title
	}
	return ""
}
