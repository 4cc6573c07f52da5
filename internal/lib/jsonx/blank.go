package jsonx

import "encoding/json"

// Blank reports whether a value is absent, null, or an empty text, list or object.
func Blank(data json.RawMessage) bool {
	switch string(data) {
	case "", "null", `""`, "[]", "{}":
		return true
	}
	return false
}
