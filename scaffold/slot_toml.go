package scaffold

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/stint/stint/internal/lib/jsonx"
)

// A tomlTable is the table with these keys. It has no markers around it, since
// a client that adds a table of its own would put it between them.
type tomlTable []string

func (t tomlTable) get(doc string) (string, error) {
	var value any
	if err := toml.Unmarshal([]byte(doc), &value); err != nil {
		if cause, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := cause.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return "", err
	}
	for _, key := range t {
		table, _ := value.(map[string]any)
		value = table[key]
		if value == nil {
			return "", nil
		}
	}
	data, err := jsonx.Marshal(value)
	return string(data), err
}

func (t tomlTable) put(doc, content string) (string, error) {
	doc = putLines(doc, t.find(doc), content)
	held, _ := t.get(doc)
	if held == "" {
		return "", fmt.Errorf("the way that it defines %s leaves no room for another table; "+
			"write each entry as [%[1]s.NAME]", t[0])
	}
	return doc, nil
}

func (t tomlTable) cut(doc string) string { return cutLines(doc, t.find(doc)) }

// find returns the lines from the table's header to its last value.
func (t tomlTable) find(doc string) (table span) {
	var parser unstable.Parser
	parser.Reset([]byte(doc))
	for parser.NextExpression() {
		node := parser.Expression()
		inside := table.to > 0
		switch {
		case inside && node.Kind == unstable.KeyValue:
			table.to = linesAround(doc, node.Raw).to
		case inside:
			return table
		case node.Kind == unstable.Table && slices.Equal(t, keysOf(node)):
			table = linesAround(doc, node.Child().Raw)
		}
	}
	return table
}

func keysOf(node *unstable.Node) (keys []string) {
	for key := node.Key(); key.Next(); {
		keys = append(keys, string(key.Node().Data))
	}
	return keys
}

func linesAround(doc string, raw unstable.Range) span {
	end := int(raw.Offset + raw.Length)
	rest, _, _ := strings.Cut(doc[end:], "\n")
	return span{strings.LastIndexByte(doc[:raw.Offset], '\n') + 1, min(end+len(rest)+1, len(doc))}
}
