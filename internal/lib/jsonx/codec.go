package jsonx

import (
	"bufio"
	"encoding/json"
	"io"
	"slices"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// These use the second version of Go's JSON package. They read struct tags as
// encoding/json does, but write a nil list as [], and leave <, > and & as they are.

var (
	encoding = sync.OnceValue(func() jsonv2.Options {
		return jsonv2.JoinOptions(
			jsonv1.OmitEmptyWithLegacySemantics(true), jsonv1.FormatDurationAsNano(true),
			jsonv2.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true),
		)
	})
	indenting = sync.OnceValue(func() jsonv2.Options {
		return jsonv2.JoinOptions(encoding(), jsontext.WithIndent("  "))
	})
)

// Marshal encodes a value on one line.
func Marshal(value any) (json.RawMessage, error) { return jsonv2.Marshal(value, encoding()) }

// Indented encodes a value as a text file.
func Indented(value any) ([]byte, error) {
	data, err := jsonv2.Marshal(value, indenting())
	return append(data, '\n'), err
}

// WriteLine writes a value and a newline. A short one takes one write, so the
// lines of processes that share a file do not mix; a long one is never all in memory.
func WriteLine(w io.Writer, value any) error {
	out := bufio.NewWriterSize(w, 64<<10)
	if err := jsonv2.MarshalEncode(jsontext.NewEncoder(out, encoding()), value); err != nil {
		return err
	}
	return out.Flush()
}

// Unmarshal decodes JSON that stint wrote, and passes over members that it does not know.
func Unmarshal(data []byte, into any) error { return jsonv2.Unmarshal(data, into, encoding()) }

// Exact decodes JSON that fits a type exactly: it refuses a member that is
// unknown, repeated or in another letter case.
func Exact(data []byte, into any) error {
	return jsonv2.Unmarshal(data, into, jsonv2.RejectUnknownMembers(true))
}

// ExactLists is [Exact] for a document with very many lists of T. It reads each
// into one buffer and copies it, since growing each takes three times the memory.
func ExactLists[T any](data []byte, into any) error {
	type buffer []T
	var items buffer
	return jsonv2.Unmarshal(data, into, jsonv2.RejectUnknownMembers(true), jsonv2.WithUnmarshalers(
		jsonv2.UnmarshalFromFunc(func(d *jsontext.Decoder, list *[]T) error {
			err := jsonv2.UnmarshalDecode(d, &items)
			*list = slices.Clone(items)
			return err
		})))
}
