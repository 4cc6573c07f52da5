package planfile

import (
	"slices"
	"strings"
	"unicode"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// literal returns what is in a code span, or any other text as it was typed.
func literal(s string) string {
	if code, rest, ok := syntax.CutCode(s); ok && rest == "" {
		return code
	}
	return s
}

// literals cuts a list at its commas, except in a code span or the braces of a glob.
func literals(s string) (items []string) {
	start, depth := 0, 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '`':
			_, rest, _ := syntax.CutCode(s[i:])
			i = len(s) - len(rest) - 1
		case '{':
			depth++
		case '}':
			depth--
		case ',':
			if depth <= 0 {
				items, start = append(items, literal(strings.TrimSpace(s[start:i]))), i+1
			}
		}
	}
	if last := strings.TrimSpace(s[start:]); last != "" {
		items = append(items, literal(last))
	}
	return slices.DeleteFunc(items, func(item string) bool { return strings.TrimSpace(item) == "" })
}

// cutCheckbox takes a task list's box off an item.
func cutCheckbox(s string) (rest string, boxed, checked bool) {
	for _, box := range []string{"[ ]", "[x]", "[X]"} {
		if rest, ok := strings.CutPrefix(s, box); ok && strings.IndexFunc(rest, unicode.IsSpace) == 0 {
			return rest, true, box != "[ ]"
		}
	}
	return s, false, false
}
