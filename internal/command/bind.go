package command

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/lib/when"
	"github.com/stint/stint/workflow/record"
)

// Args holds what a caller gave, as text, by the names of the parameters. Every
// adapter produces these, so all read input alike.
type Args map[string][]string

// Bind fills a struct that declares parameters, from text that did not come as a command's arguments.
func Bind[In any](c *Call, args Args) (*In, error) {
	input, err := c.bind(&Command{Spec: c.command.Spec, input: reflect.TypeFor[In]()}, args)
	if err != nil {
		return nil, err
	}
	return input.(*In), nil
}

// bind fills a new input for a command.
func (c *Call) bind(cmd *Command, args Args) (any, error) {
	input := reflect.New(cmd.input)
	params := cmd.Params()
	if err := checkNames(cmd, params, args); err != nil {
		return nil, err
	}
	if err := checkCombination(params, args); err != nil {
		return nil, err
	}
	for _, p := range params {
		values, err := c.valuesOf(p, args)
		if err != nil {
			return nil, err
		}
		if values == nil {
			continue
		}
		if err := c.set(p, input.Elem().FieldByIndex(p.field), values); err != nil {
			return nil, err
		}
		if p.NamesActor {
			c.namedActor = values[0]
		}
	}
	return input.Interface(), nil
}

func checkNames(cmd *Command, params []Param, args Args) error {
	for name := range args {
		matches := func(p Param) bool { return name == p.Name || p.HasFile && name == p.Name+FileSuffix }
		if !slices.ContainsFunc(params, matches) {
			return record.Usage.Errorf("%s has no parameter %q", cmd.Path, name)
		}
	}
	return nil
}

// valuesOf returns nil if the parameter was not given and has no default.
func (c *Call) valuesOf(p Param, args Args) ([]string, error) {
	values := args[p.Name]
	if p.HasFile {
		var err error
		values, err = c.readTexts(p, values, args[p.Name+FileSuffix])
		if err != nil {
			return nil, err
		}
	}
	switch {
	case len(values) > 1 && !p.List:
		return nil, record.Usage.Errorf("%s was given more than once", p.Label())
	case len(values) > 0:
		return values, nil
	case p.Required:
		return nil, MissingParam(p.Label())
	case p.Default != "":
		return []string{p.Default}, nil
	}
	return nil, nil
}

func (c *Call) set(p Param, field reflect.Value, values []string) error {
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
		if field.Type() == reflect.TypeFor[record.TaskID]() && values[0] == "" { // which clears a relation
			return nil
		}
	}
	if !p.List {
		return c.parse(p, field, values[0])
	}
	if !p.whole {
		values = SplitList(values)
	}
	if field.Type() == reflect.TypeFor[[]record.TaskStatus]() {
		values = expandStates(values)
	}
	values = slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" })
	field.Set(reflect.MakeSlice(field.Type(), len(values), len(values)))
	for i, value := range values {
		if err := c.parse(p, field.Index(i), value); err != nil {
			return err
		}
	}
	return nil
}

// expandStates replaces the states that other trackers have, open, closed and all, by the statuses in them.
func expandStates(values []string) (statuses []string) {
	for _, value := range values {
		state := record.Normalize(value)
		if state != "open" && state != "closed" && state != "all" {
			statuses = append(statuses, value)
			continue
		}
		for _, status := range record.Todo.Choices() {
			if state == "all" || record.TaskStatus(status).Finished() == (state == "closed") {
				statuses = append(statuses, status)
			}
		}
	}
	return statuses
}

// SplitList cuts at commas, except inside the braces of a glob. A value may
// also be a JSON array of strings, as in a plan file.
func SplitList(values []string) (items []string) {
	for _, value := range values {
		var array []string
		if strings.HasPrefix(value, "[") && json.Unmarshal([]byte(value), &array) == nil {
			items = append(items, array...)
			continue
		}
		start, depth := 0, 0
		for i, r := range value {
			switch {
			case r == '{':
				depth++
			case r == '}':
				depth--
			case r == ',' && depth <= 0:
				items = append(items, strings.TrimSpace(value[start:i]))
				start = i + 1
			}
		}
		items = append(items, strings.TrimSpace(value[start:]))
	}
	return items
}

func (c *Call) parse(p Param, field reflect.Value, value string) error {
	malformed := func(want string) error {
		return record.Usage.Errorf("%s must be %s, not %q", p.Label(), want, text.Cut(value, 40))
	}
	switch target := field.Addr().Interface().(type) {
	case interface{ UnmarshalFlag(string) error }:
		return target.UnmarshalFlag(value)
	case *record.TaskID:
		if isName(value) {
			id, err := c.taskKeyed(strings.TrimSpace(value))
			*target = id
			return err
		}
		value = strings.TrimPrefix(strings.TrimSpace(value), "#")
	case *record.PhaseID:
		if isName(value) {
			id, err := c.phaseCalled(strings.TrimSpace(value))
			*target = id
			return err
		}
	case *record.Date:
		date, ok := record.ParseDate(value, c.Time())
		switch {
		case ok:
			*target = date
		case value != "":
			return malformed("a date, a weekday, today, tomorrow or a time from now such as 3d or 2w")
		}
		return nil
	case *time.Time:
		t, ok := when.Future(value, c.Time())
		if !ok && value != "" { // the empty text is the zero time
			return malformed("a date, an RFC 3339 time or a duration from now")
		}
		*target = t
		return nil
	}
	switch p.Type {
	case Duration:
		d, ok := when.Duration(value)
		if !ok {
			return malformed("a duration such as 90s, 1h30m or 2d")
		}
		field.SetInt(int64(d))
	case Boolean:
		b, err := strconv.ParseBool(value)
		if err != nil {
			return malformed("true or false")
		}
		field.SetBool(b)
	case Integer:
		n, err := strconv.ParseInt(strings.TrimSpace(value), 10, 64)
		if err != nil {
			return malformed("a whole number")
		}
		if isID := field.Kind() == reflect.Int64; isID && n < 1 {
			return record.NotFound.Errorf("%s: there is no id %d; ids start at 1", p.Label(), n)
		}
		field.SetInt(n)
	case String:
		return setString(p, field, value)
	}
	return nil
}

func setString(p Param, field reflect.Value, value string) error {
	if p.Choices != nil {
		value = record.Normalize(value)
		if !slices.Contains(p.Choices, value) {
			return record.Invalid.Errorf("%s: %q is not one of %s", p.Label(), text.Cut(value, 40), record.List(p.Choices))
		}
	}
	field.SetString(value)
	return nil
}

// MissingParam is the refusal of a call that lacks a parameter. label is such as "--title".
func MissingParam(label string) error { return record.Usage.Errorf("%s is required", label) }
