package jsonx

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// An Object is a JSON object that keeps the order of its members.
type Object []Member

// A Member is one name and value of an [Object].
type Member struct {
	Name  string
	Value json.RawMessage
}

// ObjectOf returns the members of a value that encodes as an object, or else nil.
func ObjectOf(value any) (o Object) {
	data, _ := Marshal(value)
	_ = o.UnmarshalJSON(data)
	return o
}

// UnmarshalJSON implements [json.Unmarshaler].
func (o *Object) UnmarshalJSON(data []byte) error {
	data = bytes.Clone(data) // the members share it
	d := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
		return errors.New("not a JSON object")
	}
	*o = Object{}
	for d.PeekKind() != '}' {
		name, err := d.ReadToken()
		if err != nil {
			return err
		}
		member := Member{Name: name.String()}
		value, err := d.ReadValue()
		if err != nil {
			return err
		}
		end := int(d.InputOffset())
		member.Value = data[end-len(value) : end : end]
		*o = append(*o, member)
	}
	return nil
}

// MarshalJSON implements [json.Marshaler].
func (o Object) MarshalJSON() ([]byte, error) { return o.Raw(), nil }

// Raw returns the object as JSON.
func (o Object) Raw() json.RawMessage {
	members := make([][]byte, len(o))
	for i, member := range o {
		name, _ := Marshal(member.Name) // a string always encodes
		members[i] = slices.Concat(name, []byte(":"), member.Value)
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}

// Get returns a member's value, or nil.
func (o Object) Get(name string) json.RawMessage {
	for _, member := range o {
		if member.Name == name {
			return member.Value
		}
	}
	return nil
}

// Set replaces a member's value, or adds the member at the end.
func (o *Object) Set(name string, value json.RawMessage) {
	if at := slices.IndexFunc(*o, func(m Member) bool { return m.Name == name }); at >= 0 {
		(*o)[at].Value = value
	} else {
		*o = append(*o, Member{name, value})
	}
}

// Changed names the members in which two objects differ.
func Changed(old, next Object) []string {
	var names []string
	for _, member := range slices.Concat(next, old) {
		if !bytes.Equal(old.Get(member.Name), next.Get(member.Name)) && !slices.Contains(names, member.Name) {
			names = append(names, member.Name)
		}
	}
	return names
}

// Fields returns the JSON names of a struct's fields, and their types.
func Fields(t reflect.Type) (names []string, types []reflect.Type) {
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			names = append(names, name)
			types = append(types, field.Type)
		}
	}
	return names, types
}
