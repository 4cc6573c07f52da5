package workflow

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// An Overtaken is the data of the refusal of an edit that would overwrite what its author has not seen.
type Overtaken struct {
	// Commit is where the fields have the values that are given as theirs. Name it as read to overwrite those.
	Commit string           `json:"commit"`
	Fields []OvertakenField `json:"overtaken"`
}

// An OvertakenField is one that two edits have given different values. A value that is empty may be null.
type OvertakenField struct {
	Task   record.TaskID   `json:"task_id"`
	Field  string          `json:"field"`
	Theirs json.RawMessage `json:"theirs"`
	Yours  json.RawMessage `json:"yours"`
}

// TasksAsRead returns tasks as they were at an earlier commit. One that was made since has only empty fields.
func (tx *Tx) TasksAsRead(commit gitstore.ID, ids []record.TaskID) ([]*record.Task, error) {
	snapshot, err := state.StoreOf(tx.View).Files().At(commit)
	if err != nil {
		return nil, record.Unavailable.Wrap(err)
	}
	past := state.NewView(state.StoreOf(tx.View), snapshot)
	return lists.MapErr(ids, func(id record.TaskID) (*record.Task, error) {
		read, err := state.Load[*record.Task](past, record.NumberedPath(record.TasksDir, id))
		if err == nil && read == nil {
			read = &record.Task{ID: id}
		}
		return read, err
	})
}

// UnlessOvertaken runs change, which revises some tasks by r. It refuses with an [Overtaken] if that replaces
// the value of a field which is no longer as it was read. In a live clone it is decided on the remote's tip.
func (tx *Tx) UnlessOvertaken(read []*record.Task, r Revision, change func() error) error {
	tx.raw.Decides = true
	present, err := lists.MapErr(read, tx.copyOfPresent)
	if err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	replaced := r.replacedFields()
	var overtaken []OvertakenField
	for i, theirs := range present {
		yours, err := tx.Task(theirs.ID)
		if err != nil {
			return err
		}
		changed := record.ChangedFields(theirs, yours)
		for _, field := range record.ChangedFields(read[i], theirs) {
			if slices.Contains(replaced, field) && slices.Contains(changed, field) {
				overtaken = append(overtaken, OvertakenField{
					Task: theirs.ID, Field: field,
					Theirs: jsonx.ObjectOf(theirs).Get(field), Yours: jsonx.ObjectOf(yours).Get(field),
				})
			}
		}
	}
	if len(overtaken) == 0 {
		return nil
	}
	return errOvertaken(Overtaken{Commit: tx.Commit().String(), Fields: overtaken})
}

func (tx *Tx) copyOfPresent(read *record.Task) (*record.Task, error) {
	t, err := tx.Task(read.ID)
	if err != nil {
		return nil, err
	}
	if read.UID != "" && read.UID != t.UID {
		return nil, record.Conflict.Errorf("a sync has given the id %d to another task since you read it", t.ID)
	}
	return new(*t), nil
}

func errOvertaken(o Overtaken) error {
	fields := lists.SortedSet(lists.Map(o.Fields, func(f OvertakenField) string { return f.Field }))
	tasks := lists.SortedSet(lists.Map(o.Fields, func(f OvertakenField) record.TaskID { return f.Task }))
	return record.Conflict.Errorf("someone changed the %s of task %s since you read it",
		record.List(fields), record.List(tasks)).
		WithHint("to overwrite that, give --read %.12s", o.Commit).WithData(o)
}

// replacedFields returns the JSON names of the fields that r gives a whole new value. Adding to a set, or
// taking from it, loses nobody's edit.
func (r Revision) replacedFields() (names []string) {
	for field, value := range reflect.ValueOf(r.TaskEdit).Fields() {
		if value.Kind() == reflect.Pointer && !value.IsNil() {
			stored, _ := reflect.TypeFor[record.Task]().FieldByName(field.Name)
			name, _, _ := strings.Cut(stored.Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	for name, isSet := range map[string]bool{
		"gates": r.Gates.Replace, "parent": r.Parent != nil, "phase_id": r.Phase != 0 || r.Plan != 0,
		"status": r.Status != "" || r.DuplicateOf != nil, "duplicate_of": r.DuplicateOf != nil,
	} {
		if isSet {
			names = append(names, name)
		}
	}
	return names
}
