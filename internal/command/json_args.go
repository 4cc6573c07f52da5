package command

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/lists"
)

// ParamName returns the parameter that a key of a JSON object names. It may have dashes before it, or _ for -.
func ParamName(key string) string { return strings.ReplaceAll(strings.TrimPrefix(key, "--"), "_", "-") }

// AddJSON adds a value, which is valid JSON, as the text that the command line would have given. It keeps each
// item of an array whole, commas and all. An object, such as a plan, is given as its JSON, and null as nothing.
func (a Args) AddJSON(p Param, value json.RawMessage) {
	var items []json.RawMessage
	switch {
	case string(value) == "null":
	case json.Unmarshal(value, &items) != nil:
		a[p.Name] = append(a[p.Name], FlagText(value))
	case len(items) == 0:
		a[p.Name] = append(a[p.Name], "")
	case p.Kind() == "list":
		array, _ := jsonx.Marshal(lists.Map(items, FlagText)) // strings always encode
		a[p.Name] = append(a[p.Name], string(array))
	default:
		a[p.Name] = append(a[p.Name], lists.Map(items, FlagText)...)
	}
}

// FlagText returns a value as it would be typed after a flag.
func FlagText(value json.RawMessage) string {
	var text string
	if jsonx.Unmarshal(value, &text) == nil {
		return text
	}
	raw := string(value)
	// Some clients write every number as a float, so 1.0 and 1e0 must mean 1.
	if number, err := strconv.ParseFloat(raw, 64); err == nil && strings.ContainsAny(raw, ".eE") {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return raw
}
