// Package sheet writes replies as CSV, by RFC 4180, for spreadsheets.
package sheet

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
)

// valueColumn holds an item that is no record.
const valueColumn = "value"

// A Sheet is one table, whose rows may come in several parts.
type Sheet struct {
	Out io.Writer
	// Columns are the fields to write. The default is all that the first data's type has.
	Columns []string
	// Terminal is set if control characters must not reach Out.
	Terminal bool

	started bool
}

// Write adds a row for each item of a list, or one for anything else. The first call writes the header.
func (s *Sheet) Write(data any) error {
	rows, err := rowsOf(data)
	if err != nil {
		return err
	}
	var lines [][]string
	if !s.started {
		s.started = true
		if len(s.Columns) == 0 {
			s.Columns = columnsOf(data, rows)
		}
		lines = append(lines, lists.Map(s.Columns, s.text))
	}
	for _, row := range rows {
		lines = append(lines, lists.Map(s.Columns, func(name string) string { return s.cell(row.Get(name)) }))
	}
	w := csv.NewWriter(s.Out)
	w.UseCRLF = true
	return w.WriteAll(lines)
}

func rowsOf(data any) ([]jsonx.Object, error) {
	raw, err := jsonx.Marshal(data)
	if err != nil {
		return nil, err
	}
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) != nil {
		items = []json.RawMessage{raw}
	}
	return lists.Map(items, func(item json.RawMessage) (row jsonx.Object) {
		if row.UnmarshalJSON(item) != nil {
			return jsonx.Object{{Name: valueColumn, Value: item}}
		}
		return row
	}), nil
}

// columnsOf goes by the type first, so that the columns do not depend on which fields happen to be filled.
func columnsOf(data any, rows []jsonx.Object) (columns []string) {
	t := reflect.TypeOf(data)
	for t != nil && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice) {
		t = t.Elem()
	}
	if t != nil && t.Kind() == reflect.Struct && t != reflect.TypeFor[jsonx.Member]() {
		columns, _ = jsonx.Fields(t)
	}
	columns = slices.Clone(columns)
	for _, row := range rows {
		for _, member := range row {
			if !slices.Contains(columns, member.Name) {
				columns = append(columns, member.Name)
			}
		}
	}
	if len(columns) == 0 {
		return []string{valueColumn}
	}
	return columns
}

func (s *Sheet) cell(value json.RawMessage) string {
	if len(value) > 0 && (value[0] == '"' || value[0] == '[' || value[0] == '{') {
		return s.text(flatten(value))
	}
	return flatten(value) // a number keeps its sign
}

// text puts an apostrophe before what a spreadsheet would take for a formula.
func (s *Sheet) text(content string) string {
	if content != "" && strings.IndexByte("=+-@\t\r", content[0]) >= 0 {
		content = "'" + content
	}
	if s.Terminal {
		return text.Safe(content)
	}
	return content
}

// flatten joins a list of plain values with commas, and leaves records as JSON.
func flatten(value json.RawMessage) string {
	var content string
	var items []json.RawMessage
	switch {
	case jsonx.Blank(value):
		return ""
	case json.Unmarshal(value, &content) == nil:
		return content
	case json.Unmarshal(value, &items) == nil && items[0][0] != '{' && items[0][0] != '[':
		return strings.Join(lists.Map(items, flatten), ", ")
	}
	return string(value)
}
