package scaffold

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/stint/stint/internal/lib/jsonx"
)

// A jsonValue is the value at these keys, in JSON that may have comments and
// trailing commas. The key hookKey stands for the element of a list that runs stint prime,
// and stringKey before a text for the element that is that text.
type jsonValue []string

const (
	hookKey   = "-"
	stringKey = "="
)

func isElement(key string) bool { return key == hookKey || strings.HasPrefix(key, stringKey) }

// An entry is a member of an object, or an element of a list.
type entry struct {
	key string
	// first is the member's name, or else the value itself.
	first, value *hujson.Value
}

func entriesOf(container *hujson.Value) (entries []entry) {
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			m := &c.Members[i]
			key := m.Name.Value.(hujson.Literal).String()
			entries = append(entries, entry{key: key, first: &m.Name, value: &m.Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			e := entry{first: &c.Elements[i], value: &c.Elements[i]}
			if literal, ok := e.value.Value.(hujson.Literal); ok {
				e.key = stringKey + literal.String()
			} else if strings.Contains(e.value.String(), "stint prime") {
				e.key = hookKey
			}
			entries = append(entries, e)
		}
	}
	return entries
}

// walk returns the root, and the value of each key for as long as there is one.
func (j jsonValue) walk(doc string) ([]*hujson.Value, error) {
	root, err := hujson.Parse([]byte(doc))
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	trail := []*hujson.Value{&root}
	for depth, key := range j {
		open, _ := bracketsFor(key)
		if string(trail[depth].Value.Kind()) != open {
			return nil, fmt.Errorf("%s must start with %s", cmp.Or(strings.Join(j[:depth], "."), "it"), open)
		}
		entries := entriesOf(trail[depth])
		slices.Reverse(entries) // of a repeated key, clients take the last
		at := slices.IndexFunc(entries, func(e entry) bool { return e.key == key })
		if at < 0 {
			break
		}
		trail = append(trail, entries[at].value)
	}
	return trail, nil
}

func bracketsFor(key string) (open, shut string) {
	if isElement(key) {
		return "[", "]"
	}
	return "{", "}"
}

func (j jsonValue) get(doc string) (string, error) {
	trail, err := j.walk(orEmptyObject(doc))
	if len(trail) <= len(j) {
		return "", err
	}
	found := trail[len(j)]
	found.Standardize()
	var value any
	if err := json.Unmarshal(found.Pack(), &value); err != nil {
		return "", err
	}
	data, err := jsonx.Marshal(value)
	return string(data), err
}

func orEmptyObject(doc string) string {
	if strings.TrimSpace(doc) == "" {
		return "{}\n"
	}
	return doc
}

// put adds a new entry at the front, where it needs no comma on a line of the user's.
func (j jsonValue) put(doc, content string) (string, error) {
	doc = orEmptyObject(doc)
	trail, err := j.walk(doc)
	if err != nil {
		return "", err
	}
	depth := len(trail) - 1
	last := trail[depth]
	style := styleOf(doc, trail[0])
	if depth == len(j) {
		return span{last.StartOffset, last.EndOffset}.replace(doc, style.format(content, depth)), nil
	}
	for _, key := range slices.Backward(j[depth+1:]) {
		open, shut := bracketsFor(key)
		content = open + label(key) + content + shut
	}
	added := style.newline(depth+1) + label(j[depth]) + style.format(content, depth+1)
	if len(entriesOf(last)) > 0 {
		added += ","
	} else if !strings.Contains(doc[last.StartOffset:last.EndOffset], "\n") {
		added += style.newline(depth)
	}
	return span{last.StartOffset + 1, last.StartOffset + 1}.replace(doc, added), nil
}

func label(key string) string {
	if isElement(key) {
		return ""
	}
	return quote(key) + ": "
}

// cut also takes out the containers that held nothing else.
func (j jsonValue) cut(doc string) string {
	trail, _ := j.walk(doc)
	for depth := len(j); depth > 0; depth-- {
		parent := trail[depth-1]
		rest := cutEntry(doc, parent, trail[depth])
		if !isEmptyAt(rest, parent.StartOffset) {
			return rest
		}
	}
	return span{trail[0].StartOffset, trail[0].EndOffset}.replace(doc, "{}")
}

func isEmptyAt(doc string, open int) bool {
	return strings.ContainsAny(strings.TrimSpace(doc[open+1:])[:1], "]}")
}

// cutEntry removes a value with its name and one comma, and keeps every comment.
func cutEntry(doc string, parent, value *hujson.Value) string {
	entries := entriesOf(parent)
	at := slices.IndexFunc(entries, func(e entry) bool { return e.value == value })
	gone := span{entries[at].first.StartOffset, value.EndOffset}
	if space := entries[at].first.BeforeExtra; len(bytes.TrimSpace(space)) == 0 {
		gone.from -= len(space)
	}
	commaAfter := func(v *hujson.Value) span {
		end := v.EndOffset + len(v.AfterExtra)
		return span{end, end + 1}
	}
	comma := commaAfter(value)
	switch {
	case doc[comma.from] == ',':
		return gone.replace(comma.replace(doc, ""), "")
	case at > 0:
		return commaAfter(entries[at-1].value).replace(gone.replace(doc, ""), "")
	}
	return gone.replace(doc, "")
}

// A jsonStyle is how a file is laid out. One on a single line has no line ending.
type jsonStyle struct{ lineEnding, indent string }

func styleOf(doc string, root *hujson.Value) jsonStyle {
	style := jsonStyle{withLineEndingOf(doc, "\n"), "  "}
	if entries := entriesOf(root); len(entries) > 0 {
		before := string(entries[0].first.BeforeExtra)
		lineStart := strings.LastIndexByte(before, '\n') + 1
		if lineStart == 0 {
			return jsonStyle{}
		}
		line := before[lineStart:]
		style.indent = strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
	}
	return style
}

func (s jsonStyle) newline(depth int) string { return s.lineEnding + strings.Repeat(s.indent, depth) }

func (s jsonStyle) format(value string, depth int) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(value), "", s.indent) // the value is one of our constants
	return strings.ReplaceAll(out.String(), "\n", s.newline(depth))
}
