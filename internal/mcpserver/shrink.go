package mcpserver

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/stint/stint/internal/lib/jsonx"
)

// shrink returns an envelope that fits in a reply and is still the same shape of
// JSON. It keeps the start of each list and both ends of each text, as much as
// fits, and says in meta what it left out.
func shrink(envelope []byte, advice string) (string, error) {
	whole := &jsonValue{raw: envelope}
	for items := 400; ; items = items * 3 / 4 {
		c := cutter{items: items}
		c.value(whole, "", false)
		if c.length <= pageSize || items == 0 {
			return c.report(advice)
		}
	}
}

// A cutter writes JSON with lists and texts cut to one set of limits.
type cutter struct {
	items   int // of a list; the other limits follow from it
	out     strings.Builder
	length  int      // of out, in characters
	omitted []string // a line for each list that was cut
	texts   int      // that were cut
}

func (c *cutter) write(s string) {
	c.out.WriteString(s)
	c.length += utf8.RuneCountInString(s)
}

// value writes v. listed is set if v is inside a list.
func (c *cutter) value(v *jsonValue, path string, listed bool) {
	switch {
	case v.isArray():
		c.members(v, path, "[]", c.items, true)
	case v.isObject() && c.items == 0 && path == ".data":
		c.members(v, path, "{}", 0, listed)
	case v.isObject():
		c.members(v, path, "{}", max(c.items, 64), listed) // a record stays whole; a map of ids need not
	case v.isString() && listed:
		c.text(v, max(c.items*16, 120)) // a task's own text matters more than its siblings' and notes'
	case v.isString():
		c.text(v, max(c.items*256, 400))
	default:
		c.write(string(v.raw))
	}
}

// members writes an object or an array, with at most most of what it holds.
func (c *cutter) members(v *jsonValue, path, brackets string, most int, listed bool) {
	members := v.children()
	c.write(brackets[:1])
	for i, member := range members[:min(len(members), most)] {
		if i > 0 {
			c.write(",")
		}
		if v.isObject() {
			name, _ := jsonx.Marshal(member.name) // a string always encodes
			c.write(string(name) + ":")
		}
		c.value(member, path+"."+member.name, listed)
		if c.length > pageSize {
			c.write(brackets[1:])
			return // it is too long already, and shrink will try lower limits
		}
	}
	c.write(brackets[1:])
	if len(members) > most {
		line := fmt.Sprintf("%.80s: the first %d of %d", strings.TrimPrefix(path, "."), most, len(members))
		c.omitted = append(c.omitted, line)
	}
}

func (c *cutter) text(v *jsonValue, most int) {
	if utf8.RuneCountInString(v.content()) <= most {
		c.write(string(v.raw))
		return
	}
	runes := []rune(v.content())
	end := most / 2
	head, tail := string(runes[:end]), string(runes[len(runes)-end:])
	shortened := fmt.Sprintf("%s…[%d characters cut]…%s", head, len(runes)-2*end, tail)
	cut, _ := jsonx.Marshal(shortened) // a string always encodes
	c.write(string(cut))
	c.texts++
}

// report returns what was written, with the cuts in its meta.
func (c *cutter) report(advice string) (string, error) {
	const mostLines = 8
	lines := c.omitted
	if len(lines) > mostLines {
		lines = append(lines[:mostLines], fmt.Sprintf("lists also cut: %d", len(lines)-mostLines))
	}
	if c.texts > 0 {
		lines = append(lines, fmt.Sprintf("texts cut in the middle: %d", c.texts))
	}
	var envelope, meta jsonx.Object
	if err := envelope.UnmarshalJSON([]byte(c.out.String())); err != nil {
		return "", err
	}
	_ = meta.UnmarshalJSON(envelope.Get("meta")) // there may be none
	cuts, err := jsonx.Marshal(append(lines, advice))
	meta.Set("truncated", json.RawMessage("true"))
	meta.Set("cut", cuts)
	envelope.Set("meta", meta.Raw())
	return string(envelope.Raw()), err
}
