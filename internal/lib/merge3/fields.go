package merge3

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/stint/stint/internal/lib/jsonx"
)

// A Merge is an object that was merged field by field. A list is a set, an
// object is merged in the same way, and anything else is one value. All JSON
// must be compact and written alike, since values are compared as bytes.
type Merge struct {
	Base, Ours, Theirs jsonx.Object
	Result             jsonx.Object
	// Lost holds our value of each field in which the two clash.
	Lost jsonx.Object
}

// Fields merges two objects. The text of the fields named in prose is merged by line.
func Fields(base, ours, theirs jsonx.Object, prose []string) *Merge {
	m := &Merge{Base: base, Ours: ours, Theirs: theirs, Result: slices.Clone(theirs)}
	for _, name := range jsonx.Changed(base, ours) {
		merged, clean := value(base.Get(name), ours.Get(name), theirs.Get(name), slices.Contains(prose, name))
		m.Set(name, merged)
		if !clean {
			m.Lost.Set(name, ours.Get(name))
		}
	}
	return m
}

// Set decides a field. A nil value removes it.
func (m *Merge) Set(name string, value json.RawMessage) {
	named := func(member jsonx.Member) bool { return member.Name == name }
	m.Lost = slices.DeleteFunc(m.Lost, named)
	if value == nil {
		m.Result = slices.DeleteFunc(m.Result, named)
	} else {
		m.Result.Set(name, value)
	}
}

// Take decides some fields for one side.
func (m *Merge) Take(side jsonx.Object, names ...string) {
	for _, name := range names {
		m.Set(name, side.Get(name))
	}
}

// Settle accepts the result for some fields, whether or not they clashed.
func (m *Merge) Settle(names ...string) { m.Take(slices.Clone(m.Result), names...) }

// Unit merges fields that only make sense together, so that all come from one
// side. If both changed them, and differently, they are contested, and oursWins decides.
func (m *Merge) Unit(names []string, oursWins bool) (ours, contested bool) {
	differ := func(a, b jsonx.Object) bool {
		return slices.ContainsFunc(names, func(name string) bool { return !bytes.Equal(a.Get(name), b.Get(name)) })
	}
	changed := differ(m.Base, m.Ours) && differ(m.Ours, m.Theirs)
	contested = changed && differ(m.Base, m.Theirs)
	ours = changed && (!contested || oursWins)
	if ours {
		m.Take(m.Ours, names...)
	} else {
		m.Take(m.Theirs, names...)
	}
	return ours, contested
}

func value(base, ours, theirs json.RawMessage, prose bool) (merged json.RawMessage, clean bool) {
	switch {
	case bytes.Equal(base, ours), bytes.Equal(ours, theirs):
		return theirs, true
	case bytes.Equal(base, theirs):
		return ours, true
	case allStart('[', base, ours, theirs):
		return Set(base, ours, theirs), true
	case allStart('{', base, ours, theirs):
		inner := Fields(decoded[jsonx.Object](base), decoded[jsonx.Object](ours), decoded[jsonx.Object](theirs), nil)
		return inner.Result.Raw(), len(inner.Lost) == 0
	case prose && allStart('"', base, ours, theirs):
		text, clean := Lines(decoded[string](base), decoded[string](ours), decoded[string](theirs))
		merged, _ = jsonx.Marshal(text) // a string always encodes
		return merged, clean
	}
	return theirs, false
}

// allStart reports whether the values that are there are all of one type.
func allStart(first byte, values ...json.RawMessage) bool {
	return !slices.ContainsFunc(values, func(v json.RawMessage) bool { return v != nil && v[0] != first })
}

// decoded reads a value whose type is known. An absent one is zero.
func decoded[T any](data json.RawMessage) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

// Set merges two lists as sets: what either added is there, ours last, and what
// either removed is gone. Objects with one "uid" are versions of one member.
func Set(base, ours, theirs json.RawMessage) json.RawMessage {
	_, was := members(base)
	ourKeys, our := members(ours)
	theirKeys, their := members(theirs)
	var items [][]byte
	onlyOurs := slices.DeleteFunc(ourKeys, func(key string) bool { return their[key] != nil })
	for _, key := range slices.Concat(theirKeys, onlyOurs) {
		removed := was[key] != nil && (our[key] == nil || their[key] == nil)
		if !removed {
			item, _ := value(was[key], our[key], their[key], false)
			items = append(items, item)
		}
	}
	return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
}

func members(list json.RawMessage) (keys []string, byKey map[string]json.RawMessage) {
	byKey = map[string]json.RawMessage{}
	for _, item := range decoded[[]json.RawMessage](list) {
		key := cmp.Or(decoded[identified](item).UID, string(item))
		if byKey[key] == nil {
			keys = append(keys, key)
			byKey[key] = item
		}
	}
	return keys, byKey
}

type identified struct {
	UID string `json:"uid"`
}
