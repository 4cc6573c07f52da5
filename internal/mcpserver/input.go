package mcpserver

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// decode reads the input of a tool with these members. It returns the names of any others, which clients add
// for themselves, as Gemini CLI does wait_for_previous. One that resembles a member is refused as a misspelling.
func (f fields) decode(input json.RawMessage, into any) (others []string, err error) {
	object := jsonValue{raw: unquoted(input, "{")}
	if !object.isObject() && !object.isNull() {
		return nil, record.Usage.Errorf("the input must be an object")
	}
	names := slices.Sorted(maps.Keys(f))
	own := jsonx.Object{}
	for _, member := range object.children() {
		nearest := text.Nearest(member.name, names)
		switch schema := f[member.name]; {
		case schema != nil && schema.Type == "integer":
			own.Set(member.name, wholeNumber(member.raw))
		case schema != nil:
			own.Set(member.name, member.raw)
		case text.Resembles(member.name, nearest):
			return nil, errMisfit("it has no member %q; the nearest is %q", text.Cut(member.name, 80), nearest)
		default:
			others = append(others, member.name)
		}
	}
	if err := jsonx.Exact(own.Raw(), into); err != nil {
		return nil, errMisfit("%w", err)
	}
	return others, nil
}

func errMisfit(format string, args ...any) error {
	return record.Usage.Errorf("the input does not fit the tool's schema: "+format, args...).
		WithHint("a command's own arguments go inside args")
}

// checkNotArgs refuses a command's argument that was given beside args, since dropping it would change the call.
func checkNotArgs(cmd *command.Command, others []string) error {
	for _, p := range slices.Concat(cmd.Params(), command.GlobalParams()) {
		if slices.ContainsFunc(others, func(name string) bool { return command.ParamName(name) == p.Name }) {
			return errMisfit("it has no member %q", p.Name)
		}
	}
	return nil
}

// digits are what a JSON number can start with.
const digits = "-0123456789"

// unquoted returns the JSON inside a string, if that starts with one of some characters, and otherwise the value
// as it is. Some clients send an object, an array or a number as text.
func unquoted(value json.RawMessage, starts string) json.RawMessage {
	inner := strings.TrimSpace((&jsonValue{raw: value}).content())
	if json.Valid([]byte(inner)) && strings.Contains(starts, inner[:1]) {
		return json.RawMessage(inner)
	}
	return value
}

// wholeNumber turns "1" and 1.0 into 1, and leaves what is no number as it is.
func wholeNumber(value json.RawMessage) json.RawMessage {
	value = unquoted(value, digits)
	if bytes.ContainsAny(value[:1], digits) {
		return json.RawMessage(command.FlagText(value))
	}
	return value
}

// asDeclared is [unquoted] for the value of a parameter. A text stays a text, whatever it looks like.
func asDeclared(p command.Param, value json.RawMessage) json.RawMessage {
	if p.List {
		value = unquoted(value, "[")
	}
	if p.Type == command.Integer {
		value = unquoted(value, digits)
	}
	return value
}
