package importer

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// A jsonValue is valid JSON with no space around it, or empty for a member that is absent.
//
// Other trackers change their types between versions: an id may be 7 or "7".
// So each method converts what it finds, and none fails.
type jsonValue []byte

func (v jsonValue) kind() jsontext.Kind { return jsontext.Value(v).Kind() }

func (v jsonValue) Exists() bool   { return len(v) > 0 }
func (v jsonValue) IsObject() bool { return v.kind() == '{' }
func (v jsonValue) IsArray() bool  { return v.kind() == '[' }
func (v jsonValue) IsNumber() bool { return v.kind() == '0' }

// String returns a string's text, a number in decimal, "" for null, and anything else as it was written.
func (v jsonValue) String() string {
	switch {
	case v.kind() == 'n':
		return ""
	case v.kind() == '"' && bytes.IndexByte(v, '\\') < 0:
		return string(v[1 : len(v)-1])
	case v.kind() == '"':
		text, _ := jsontext.AppendUnquote(nil, v) // what is not Unicode becomes U+FFFD
		return string(text)
	case v.IsNumber() && bytes.ContainsAny(v, ".eE"):
		return strconv.FormatFloat(v.float(), 'f', -1, 64)
	}
	return string(v)
}

func (v jsonValue) float() float64 {
	f, _ := strconv.ParseFloat(string(v), 64) // zero if it is no number
	return f
}

// Int reads a number, or a string of digits.
func (v jsonValue) Int() int64 {
	if n, err := strconv.ParseInt(v.String(), 10, 64); err == nil {
		return n
	}
	return int64(v.float())
}

// Bool is true for true, for a string such as "true" or "1", and for any number but zero.
func (v jsonValue) Bool() bool {
	if v.IsNumber() {
		return v.float() != 0
	}
	b, _ := strconv.ParseBool(strings.ToLower(v.String()))
	return b
}

// Array lists an array's items. Null has none, and any other value is its own only item.
func (v jsonValue) Array() []jsonValue {
	switch {
	case v.IsArray():
		return v.children()
	case !v.Exists() || v.kind() == 'n':
		return nil
	}
	return []jsonValue{v}
}

// Map returns an object's members. Of two with one name, the first counts.
func (v jsonValue) Map() object {
	if !v.IsObject() {
		return nil
	}
	children := v.children()
	members := make(object, len(children)/2)
	for i := len(children) - 2; i >= 0; i -= 2 {
		members[children[i].String()] = children[i+1]
	}
	return members
}

// Get returns one member of an object.
func (v jsonValue) Get(name string) jsonValue {
	if !v.IsObject() {
		return nil
	}
	for member := range slices.Chunk(v.children(), 2) {
		if member[0].String() == name {
			return member[1]
		}
	}
	return nil
}

// children lists an array's items, or an object's names and values in turn.
func (v jsonValue) children() (all []jsonValue) {
	decoder := newDecoder(v)
	defer decoders.Put(decoder)
	all = make([]jsonValue, 0, 8)
	_, _ = decoder.ReadToken() // the opening bracket
	for decoder.PeekKind() != ']' && decoder.PeekKind() != '}' {
		child, err := decoder.ReadValue()
		if err != nil {
			break
		}
		end := int(decoder.InputOffset())
		all = append(all, v[end-len(child):end])
	}
	return all
}

// decoders saves allocating one for each nested object and array.
var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// newDecoder accepts what encoding/json does.
func newDecoder(data []byte) *jsontext.Decoder {
	decoder := decoders.Get().(*jsontext.Decoder)
	decoder.Reset(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return decoder
}
