package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// An object is a JSON object whose members are read as whatever is asked of them.
type object map[string]jsonValue

func (o object) word(name string) string { return strings.TrimSpace(o[name].String()) }

// objects reads JSON Lines, or an array, or any mixture of the two.
func objects(data []byte) (all []object, _ error) {
	decoder := newDecoder(data)
	for {
		start := len(data) - len(bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n"))
		raw, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			// encoding/json words the fault better, and errSyntax can place it.
			if plainer := json.NewDecoder(bytes.NewReader(data[start:])).Decode(new(json.RawMessage)); plainer != nil {
				err = plainer
			}
			return nil, errSyntax(data, start, err)
		}
		for _, value := range jsonValue(data[start : start+len(raw)]).Array() {
			if !value.IsObject() {
				return nil, errSyntax(data, start, fmt.Errorf("%.40s is not an object", []byte(value)))
			}
			if len(all) == record.MaxImportTasks {
				return nil, record.Invalid.Errorf("it has more than %d records, the limit for one import", len(all))
			}
			all = append(all, value.Map())
		}
	}
}

// errSyntax reports a fault in the value that starts at an offset.
func errSyntax(data []byte, start int, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data[start:], new(json.RawMessage))); ok &&
		syntax.Error() == err.Error() {
		start += int(syntax.Offset) - 1
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		start = len(bytes.TrimRight(data, " \t\r\n"))
	}
	return record.Invalid.Errorf("line %d is not a valid JSON record: %w", bytes.Count(data[:start], []byte("\n"))+1, err)
}

// names lists the items of an array: the strings, and one member of the objects.
func names(list jsonValue, member string) (all []string) {
	for _, value := range list.Array() {
		if value.IsObject() {
			value = value.Get(member)
		}
		if name := strings.TrimSpace(value.String()); name != "" {
			all = append(all, name)
		}
	}
	return all
}

// encode writes an object on one line, with its id first and the other members in order.
func (o object) encode() jsonValue {
	names := slices.Sorted(maps.Keys(o))
	if at := slices.Index(names, "id"); at > 0 {
		names = slices.Insert(slices.Delete(names, at, at+1), 0, "id")
	}
	members := make(jsonx.Object, len(names))
	for i, name := range names {
		members[i] = jsonx.Member{Name: name, Value: json.RawMessage(o[name])}
	}
	return jsonValue(members.Raw()).compact()
}

// arrayOf writes objects as an array.
func arrayOf(objects []object) jsonValue {
	items := lists.Map(objects, func(o object) []byte { return o.encode() })
	return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
}

// quoted writes a text as a string.
func quoted(text string) jsonValue {
	value, _ := jsontext.AppendQuote(nil, text) // what is not Unicode becomes U+FFFD
	return value
}

func (v jsonValue) compact() jsonValue {
	var line bytes.Buffer
	_ = json.Compact(&line, v) // it is valid
	return line.Bytes()
}
