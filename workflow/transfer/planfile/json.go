package planfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/lib/when"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// parseJSON reads a plan. Fields that are unknown or of the wrong type go into
// its Faults, so that the import can report them together with all the others.
func parseJSON(data []byte) (*transfer.PlanSpec, error) {
	if err := checkCounts(data); err != nil {
		return nil, err
	}
	var spec transfer.PlanSpec
	if jsonx.ExactLists[transfer.TaskSpec](data, &spec) == nil {
		return &spec, nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		before := data[:syntax.Offset]
		line, column := bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n')-1
		return nil, record.Faults{
			{Place: fmt.Sprintf("line %d, column %d", line, column), Problem: "not valid JSON: " + syntax.Error()},
		}.Err()
	}
	spec = transfer.PlanSpec{}
	fitting := checkShape(&spec.Faults, "", data, reflect.TypeFor[transfer.PlanSpec]())
	if err := json.Unmarshal(fitting, &spec); err != nil {
		return nil, record.Invalid.Wrap(err)
	}
	return &spec, nil
}

// checkCounts refuses too large a plan before it takes up memory. Values of no size take none.
func checkCounts(data []byte) error {
	if bytes.Count(data, []byte("{")) <= record.MaxImportTasks {
		return nil
	}
	var outline struct{ Phases []struct{ Tasks []struct{} } }
	_ = json.Unmarshal(data, &outline) // the reading proper reports what is malformed
	tasks := 0
	for _, phase := range outline.Phases {
		tasks += len(phase.Tasks)
	}
	if tasks > record.MaxImportTasks {
		return errTooLarge(tasks, "tasks")
	}
	if len(outline.Phases) > record.MaxImportTasks {
		return errTooLarge(len(outline.Phases), "phases")
	}
	return nil
}

// checkShape finds every place where valid JSON does not fit a type. It returns the JSON
// without those values, since decoding would stop at a bad priority or time, and hide the later faults.
func checkShape(faults *record.Faults, place string, data json.RawMessage, t reflect.Type) json.RawMessage {
	var object jsonx.Object
	var items []json.RawMessage
	switch {
	case t.Kind() == reflect.Struct && json.Unmarshal(data, &object) == nil:
		names, types := jsonx.Fields(t)
		seen := map[int]bool{}
		var fitting jsonx.Object
		for _, member := range object {
			inner := strings.TrimPrefix(place+"."+text.Cut(member.Name, 80), ".")
			if i := slices.Index(names, strings.ToLower(member.Name)); seen[i] {
				faults.Add(inner, "is given twice")
			} else if i >= 0 {
				seen[i] = true
				fitting.Set(names[i], checkShape(faults, inner, member.Value, types[i]))
			} else {
				faults.Add(inner, "unknown field; the nearest known one is %q", text.Nearest(member.Name, names))
			}
		}
		return fitting.Raw()
	case t.Kind() == reflect.Slice && json.Unmarshal(data, &items) == nil:
		for i, item := range items {
			items[i] = checkShape(faults, fmt.Sprintf("%s[%d]", place, i), item, t.Elem())
		}
		data, _ = jsonx.Marshal(items) // each is valid JSON
	case json.Unmarshal(data, reflect.New(t).Interface()) != nil:
		if place == "" {
			place = "the plan"
		}
		faults.Add(place, "must be %s, not %s", describe(t), text.Cut(text.Line(string(data)), 40))
		return json.RawMessage("null")
	}
	return data
}

func describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return describe(t.Elem())
	case t == reflect.TypeFor[when.Written]():
		return when.ErrMalformed.Error()
	case t == reflect.TypeFor[record.Priority]():
		return "low, normal, high, urgent or a whole number"
	case t == reflect.TypeFor[record.Estimate]():
		return `points, such as 3, or a time, such as "4h"`
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Struct:
		return "an object"
	case kind == reflect.Slice:
		return "an array"
	case kind == reflect.String:
		return "a string"
	}
	return "a whole number"
}
