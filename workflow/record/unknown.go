package record

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/jsonx"
)

// EncodeKeepingUnknown encodes a record together with the fields of its stored
// form that this version does not know, so that rewriting a record which a later
// version wrote loses nothing.
func EncodeKeepingUnknown(r Record, stored []byte) ([]byte, error) {
	next, err := jsonx.Indented(r)
	if err != nil || stored == nil {
		return next, err
	}
	old := New(r.StorePath())
	if err := json.Unmarshal(stored, old); err != nil {
		return nil, err
	}
	known, err := jsonx.Indented(old)
	if err != nil {
		return nil, err
	}
	return jsonx.Indented(carryUnknown(stored, known, next))
}

// carryUnknown adds to next the fields of stored that this version does not know. known is stored
// after decoding and encoding it, so those are the fields that known lacks.
func carryUnknown(stored, known, next json.RawMessage) json.RawMessage {
	var s, k, n jsonx.Object
	if json.Unmarshal(stored, &s) == nil && json.Unmarshal(known, &k) == nil && json.Unmarshal(next, &n) == nil &&
		n != nil {
		for _, member := range s {
			switch was, now := k.Get(member.Name), n.Get(member.Name); {
			case !hasNameFold(k, member.Name) && !hasNameFold(n, member.Name):
				n.Set(member.Name, member.Value)
			case was != nil && now != nil:
				n.Set(member.Name, carryUnknown(member.Value, was, now))
			}
		}
		return n.Raw()
	}
	var storedItems, knownItems, items []json.RawMessage
	if json.Unmarshal(stored, &storedItems) != nil || json.Unmarshal(known, &knownItems) != nil ||
		json.Unmarshal(next, &items) != nil || len(storedItems) != len(knownItems) || len(items) == 0 {
		return next
	}
	for i, item := range items {
		if at := slices.IndexFunc(knownItems, func(k json.RawMessage) bool { return bytes.Equal(k, item) }); at >= 0 {
			items[i] = storedItems[at]
		}
	}
	joined, _ := jsonx.Indented(items) // each item was just decoded
	return joined
}

// hasNameFold reports whether an object has a name in any case. Decoding ignores case,
// so a "Status" that was kept would override each later "status".
func hasNameFold(o jsonx.Object, name string) bool {
	return slices.ContainsFunc(o, func(m jsonx.Member) bool { return strings.EqualFold(m.Name, name) })
}
