package command

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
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

// CheckFields refuses --fields that the data will not have, before anything is changed.
// A handler that changes something, and whose output type is any, calls it itself.
func (c *Call) CheckFields(data reflect.Type) error {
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

// EmitRecord sends one record of a stream, with the fields that --fields picks.
func (c *Call) EmitRecord(item any) error {
	picked, err := c.pickFields(item)
	if err != nil {
		return err
	}
	return c.Emit(picked)
}
