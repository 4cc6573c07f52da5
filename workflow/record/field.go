package record

import (
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/lists"
)

// A SpecField is a "name: value" of a Markdown plan. It has the name that JSON gives it.
type SpecField struct {
	Name string
	// Target points at its place in the spec.
	Target any
	Style  FieldStyle
}

// A FieldStyle says how a field's values stand on a line of Markdown.
type FieldStyle int

// The styles.
const (
	ProseStyle FieldStyle = iota // one value, as Markdown text
	CodeStyle                    // one value, as typed or in a code span
	WordsStyle                   // as code, with commas between several
)

// Assign sets a field if a value is given.
func Assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// AssignTokens sets a list if one is given, without its blanks and repeats.
func AssignTokens(field, list *[]string) {
	if list != nil {
		*field = lists.Tokens(*list)
	}
}

// assignTime sets a time if one is given. The zero time clears it.
func assignTime(field **time.Time, value *time.Time) {
	switch {
	case value == nil:
	case value.IsZero():
		*field = nil
	default:
		*field = new(value.UTC())
	}
}

// OrNil turns an empty value into one that was not given.
func OrNil[S ~string](value S) *S {
	if Normalize(value) == "" {
		return nil
	}
	return &value
}

func hasAll(list, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(item string) bool { return !slices.Contains(list, item) })
}
