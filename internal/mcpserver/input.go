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

// decode reads the input of a tool with these members. It refuses any other, since dropping it could change the call.
func (f fields) decode(input json.RawMessage, into any) error {
	object := jsonValue{raw: unquoted(input, "{")}
	if !object.isObject() && !object.isNull() {
		return record.Usage.Errorf("the input must be an object")
	}
	own := jsonx.Object{}
	for _, member := range object.children() {
		switch schema := f[member.name]; {
		case schema != nil && schema.Type == "integer":
			own.Set(member.name, wholeNumber(member.raw))
		case schema != nil:
			own.Set(member.name, member.raw)
		case !isClientsOwn(member.name):
			return f.errNoMember(member.name)
		}
	}
	if err := jsonx.Exact(own.Raw(), into); err != nil {
		return errMisfit("%w", err)
	}
	return nil
}

// isClientsOwn reports whether clients add a member for themselves, as Gemini CLI does wait_for_previous.
func isClientsOwn(name string) bool {
	return name == "wait_for_previous" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, "$")
}

func (f fields) errNoMember(name string) error {
	if nearest := text.Nearest(name, slices.Sorted(maps.Keys(f))); text.Resembles(name, nearest) {
		return errMisfit("it has no member %q; the nearest is %q", text.Cut(name, 80), nearest)
	}
	return errMisfit("it has no member %q", text.Cut(name, 80))
}

func errMisfit(format string, args ...any) error {
	return record.Usage.Errorf("the input does not fit the tool's schema: "+format, args...).
		WithHint("a command's own arguments go inside args")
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
