package command

import (
	"bytes"
	"encoding/json"
	"iter"
	"reflect"
	"slices"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// fieldsOf names the fields of a record, or of a list's records. It returns nil for anything else.
func fieldsOf(t reflect.Type) []string {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || t == reflect.TypeFor[Streamed]() {
		return nil
	}
	names, _ := jsonx.Fields(t)
	return names
}

// checkFields refuses --fields that the data will not have, before anything is changed.
// A handler that changes something, and whose output type is any, calls it itself.
func (c *Call) checkFields(data reflect.Type) error {
	if len(c.Fields) == 0 {
		return nil
	}
	known := fieldsOf(data)
	for _, name := range c.Fields {
		if known != nil && !slices.Contains(known, name) {
			return record.Invalid.Errorf("--fields: there is no field %q; the nearest is %q", name, text.Nearest(name, known))
		}
	}
	return nil
}

// pickFields applies --fields to a record or a list of records.
func (c *Call) pickFields(data any) (any, error) {
	if len(c.Fields) == 0 || data == (Streamed{}) {
		return data, nil
	}
	pick := func(from jsonx.Object) (picked jsonx.Object) {
		for _, name := range c.Fields {
			value := from.Get(name)
			if value == nil {
				value = json.RawMessage("null")
			}
			picked.Set(name, value)
		}
		return picked
	}
	raw, err := jsonx.Marshal(data)
	if err != nil || !bytes.HasPrefix(raw, []byte("{")) && !bytes.HasPrefix(raw, []byte("[{")) {
		return data, err
	}
	var object jsonx.Object
	if object.UnmarshalJSON(raw) == nil {
		return pick(object), nil
	}
	var list []jsonx.Object
	err = json.Unmarshal(raw, &list)
	for i := range list {
		list[i] = pick(list[i])
	}
	return list, err
}

// emitRecord sends one record of a stream, with the fields that --fields picks.
func (c *Call) emitRecord(item any) error {
	picked, err := c.pickFields(item)
	if err != nil {
		return err
	}
	return c.Emit(picked)
}

// A taskList is compact rows, or whole tasks if --fields asks for more than a row has.
type taskList any

func (c *Call) listTasks(v *workflow.View, limit Limit, tasks iter.Seq[record.TaskRow]) (taskList, error) {
	if c.checkFields(reflect.TypeFor[record.TaskLine]()) != nil {
		if err := c.checkFields(reflect.TypeFor[record.TaskDetail]()); err != nil {
			return nil, err
		}
		return details(v, take(c, limit, tasks))
	}
	// Growing a long list costs more than the rest of the command, and room that stays unused costs nothing.
	room := v.TaskCounts().Total()
	if limit > 0 {
		room = min(room, int(limit))
	}
	return takeInto(make([]record.TaskLine, 0, room), c, limit, func(yield func(record.TaskLine) bool) {
		tasks(func(row record.TaskRow) bool { return yield(row.TaskLine) })
	}), nil
}

func details(v *workflow.View, rows []record.TaskRow) ([]record.TaskDetail, error) {
	tasks := make([]record.TaskDetail, len(rows))
	for i, row := range rows {
		t, err := v.Task(row.ID)
		if err != nil {
			return nil, err
		}
		tasks[i] = v.Detail(t)
	}
	return tasks, nil
}
