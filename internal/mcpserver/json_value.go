package mcpserver

import (
	"encoding/json"
	"strconv"

	"github.com/stint/stint/internal/lib/jsonx"
)

// A jsonValue is valid JSON whose shape is not known in advance. It decodes one
// level when that is first asked for, so what a reply leaves out is never decoded.
type jsonValue struct {
	raw json.RawMessage
	// name is the value's name in its object, or its index in its array.
	name string

	decoded bool
	text    string
	members []*jsonValue
}

func (v *jsonValue) startsWith(first byte) bool { return len(v.raw) > 0 && v.raw[0] == first }

func (v *jsonValue) isObject() bool { return v.startsWith('{') }
func (v *jsonValue) isArray() bool  { return v.startsWith('[') }
func (v *jsonValue) isString() bool { return v.startsWith('"') }

// isNull is also true of a value that is absent.
func (v *jsonValue) isNull() bool { return len(v.raw) == 0 || v.startsWith('n') }

// children returns the members of an object or the items of an array, in order.
func (v *jsonValue) children() []*jsonValue {
	v.decode()
	return v.members
}

// content returns the text of a string.
func (v *jsonValue) content() string {
	v.decode()
	return v.text
}

// decode cannot fail: the JSON has been checked as a request, or stint encoded it.
func (v *jsonValue) decode() {
	if v.decoded {
		return
	}
	v.decoded = true
	switch {
	case v.isString():
		_ = jsonx.Unmarshal(v.raw, &v.text)
	case v.isArray():
		var items []json.RawMessage
		_ = jsonx.Unmarshal(v.raw, &items)
		for i, item := range items {
			v.members = append(v.members, &jsonValue{raw: item, name: strconv.Itoa(i)})
		}
	case v.isObject():
		var object jsonx.Object
		_ = object.UnmarshalJSON(v.raw)
		for _, member := range object {
			v.members = append(v.members, &jsonValue{raw: member.Value, name: member.Name})
		}
	}
}
