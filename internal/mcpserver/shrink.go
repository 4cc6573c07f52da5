package mcpserver

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/stint/stint/internal/lib/jsonx"
)

// shrink returns an envelope that fits in a reply and is still the same shape of
// JSON. It keeps the start of each list and both ends of each text, as much as
// fits, and says in meta what it left out.
func shrink(envelope []byte, advice string) (string, error) {
	whole := gjson.ParseBytes(envelope)
	for items := 400; ; items = items * 3 / 4 {
		c := cutter{items: items}
		if c.value(whole, "", false); c.length <= pageSize || items == 0 {
			return c.report(advice)
		}
	}
}

// A cutter writes JSON at one scale.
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

func (c *cutter) value(v gjson.Result, path string, listed bool) {
	switch {
	case v.IsArray():
		c.members(v, path, "[]", c.items, true)
	case v.IsObject() && c.items == 0 && path == ".data":
		c.members(v, path, "{}", 0, listed)
	case v.IsObject():
		c.members(v, path, "{}", max(c.items, 64), listed) // a record stays whole; a map of ids need not
	case v.Type == gjson.String && listed:
		c.text(v, max(c.items*16, 120)) // a task's own text matters more than its siblings' and notes'
	case v.Type == gjson.String:
		c.text(v, max(c.items*256, 400))
	default:
		c.write(v.Raw)
	}
}

func (c *cutter) members(v gjson.Result, path, brackets string, most int, listed bool) {
	c.write(brackets[:1])
	count := 0
	v.ForEach(func(key, member gjson.Result) bool {
		if count++; count > most {
			return true
		}
		if count > 1 {
			c.write(",")
		}
		name := strconv.Itoa(count - 1)
		if v.IsObject() {
			name = key.Str
			c.write(key.Raw + ":")
		}
		c.value(member, path+"."+name, listed)
		return c.length <= pageSize // else this scale has failed
	})
	c.write(brackets[1:])
	if count > most {
		c.omitted = append(c.omitted, fmt.Sprintf("%.80s: the first %d of %d", strings.TrimPrefix(path, "."), most, count))
	}
}

func (c *cutter) text(v gjson.Result, most int) {
	if utf8.RuneCountInString(v.Str) <= most {
		c.write(v.Raw)
		return
	}
	runes, end := []rune(v.Str), most/2
	cut, _ := jsonx.Marshal(fmt.Sprintf("%s…[%d characters cut]…%s", string(runes[:end]), len(runes)-2*end, string(runes[len(runes)-end:])))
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
