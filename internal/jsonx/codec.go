package jsonx

import (
	"encoding/json"
	"io"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// These use the second version of Go's JSON package, which decodes and indents
// three times as fast as the first. They read struct tags as the first does, but
// write a nil list as [], and leave <, > and & as they are.

func encoding(more ...jsonv2.Options) jsonv2.Options {
	return jsonv2.JoinOptions(
		jsonv1.OmitEmptyWithLegacySemantics(true), jsonv1.FormatDurationAsNano(true),
		jsonv2.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsonv2.JoinOptions(more...),
	)
}

// Marshal encodes a value on one line.
func Marshal(value any) (json.RawMessage, error) { return jsonv2.Marshal(value, encoding()) }

// Indented encodes a value as a text file.
func Indented(value any) ([]byte, error) {
	data, err := jsonv2.Marshal(value, encoding(jsontext.WithIndent("  ")))
	return append(data, '\n'), err
}

// WriteLine writes a value and a newline, without holding all of a large one in memory.
func WriteLine(w io.Writer, value any) error {
	return jsonv2.MarshalEncode(jsontext.NewEncoder(w, encoding()), value)
}

// Exact decodes JSON that fits a type exactly: it refuses a member that is
// unknown, repeated or in another letter case.
func Exact(data []byte, into any) error {
	return jsonv2.Unmarshal(data, into, jsonv2.RejectUnknownMembers(true))
}
