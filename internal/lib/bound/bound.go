// Package bound shortens the lists and texts in a value until its JSON fits a size, and says what it cut.
// It finds them by their types, so a new field needs nothing here. The original is never changed.
package bound

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
)

// shortestText is the size of a text that is never cut, so that names and hashes stay usable.
const shortestText = 260

// A Cut is a list or a text that was shortened.
type Cut struct {
	// Field is its path in the JSON, without the places in lists, such as notes.body.
	Field string `json:"field"`
	// Items is how many items a list has lost. It is zero for a text, which then ends with "…".
	Items int `json:"items,omitempty"`
}

// Limits say how much of a value may stay.
type Limits struct {
	// Bytes is the size of its JSON.
	Bytes int
	// Items is the length of each list, or zero for any.
	Items int
	// Logs names the lists that keep their last items. The others keep their first.
	Logs []string
	// Earlier lists the cuts that the caller has made already, to count with the others.
	Earlier []Cut
}

// Size returns the length of a value's JSON. A value that has none fails later, where it is written.
func Size(value any) int {
	data, _ := jsonx.Marshal(value)
	return len(data)
}

// Fit cuts a value that is too large down to the limits. The longest lists and texts are cut first.
func Fit[T any](value T, limits Limits) (T, []Cut) {
	for c := (cutter{Limits: limits, share: limits.Bytes, cuts: slices.Clone(limits.Earlier)}); ; c.share = c.share * 3 / 4 {
		value = c.value("", reflect.ValueOf(value)).Interface().(T)
		if c.share == 0 || Size(value) <= limits.Bytes {
			return value, c.cuts
		}
	}
}

// A cutter copies a value. It gives each list a share of bytes, and each text a third of that.
type cutter struct {
	Limits
	share int
	cuts  []Cut
}

func (c *cutter) note(field string, items int) {
	at := slices.IndexFunc(c.cuts, func(cut Cut) bool { return cut.Field == field })
	if at < 0 {
		c.cuts = append(c.cuts, Cut{field, items})
		return
	}
	c.cuts[at].Items += items
}

func (c *cutter) value(field string, v reflect.Value) reflect.Value {
	switch kind := v.Kind(); {
	case v.IsZero():
		return v
	case kind == reflect.String:
		return reflect.ValueOf(c.text(field, v.String())).Convert(v.Type())
	case kind == reflect.Pointer:
		short := reflect.New(v.Type().Elem())
		short.Elem().Set(c.value(field, v.Elem()))
		return short
	case kind == reflect.Struct:
		return c.record(field, v)
	case kind == reflect.Slice:
		return c.list(field, v)
	case kind == reflect.Map:
		return c.table(field, v)
	}
	return v
}

func (c *cutter) text(field, whole string) string {
	most := max(c.share/3, shortestText)
	if len(whole)*len(`\u0000`) < most { // it fits even if every byte is escaped
		return whole
	}
	short := text.Cut(whole, most)
	for Size(short) > most {
		short = text.Cut(short, utf8.RuneCountInString(short)*7/8)
	}
	if short != whole {
		c.note(field, 0)
	}
	return short
}

func (c *cutter) record(field string, v reflect.Value) reflect.Value {
	short := reflect.New(v.Type()).Elem()
	short.Set(v)
	for i := range v.NumField() {
		member := v.Type().Field(i)
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if member.IsExported() && name != "-" {
			short.Field(i).Set(c.value(strings.Trim(field+"."+name, "."), v.Field(i)))
		}
	}
	return short
}

// full reports whether a list with so many items and bytes is over its limits.
func (c *cutter) full(items, bytes int) bool {
	return bytes > c.share || c.Items > 0 && items > c.Items
}

func (c *cutter) list(field string, v reflect.Value) reflect.Value {
	isLog := slices.Contains(c.Logs, field)
	var kept []reflect.Value
	bytes := 0
	for i := range v.Len() {
		if isLog {
			i = v.Len() - 1 - i
		}
		item := c.value(field, v.Index(i))
		bytes += Size(item.Interface()) + len(",")
		if c.full(len(kept)+1, bytes) {
			c.note(field, v.Len()-len(kept))
			break
		}
		kept = append(kept, item)
	}
	if isLog {
		slices.Reverse(kept)
	}
	return reflect.Append(reflect.MakeSlice(v.Type(), 0, len(kept)), kept...)
}

// table cuts a map, and keeps the entries whose keys come first.
func (c *cutter) table(field string, v reflect.Value) reflect.Value {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		if a.CanInt() {
			return cmp.Compare(a.Int(), b.Int())
		}
		return cmp.Compare(a.String(), b.String())
	})
	short := reflect.MakeMap(v.Type())
	bytes := 0
	for _, key := range keys {
		bytes += Size(fmt.Sprint(key)) + Size(v.MapIndex(key).Interface()) + len(":,")
		if c.full(short.Len()+1, bytes) {
			c.note(field, v.Len()-short.Len())
			break
		}
		short.SetMapIndex(key, v.MapIndex(key))
	}
	return short
}
