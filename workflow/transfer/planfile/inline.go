package planfile

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	source "github.com/yuin/goldmark/v2/text"
)

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// unescape resolves backslashes and character references outside of code spans.
// Other markup stays as it was typed, so that no link or name loses a part.
func unescape(s string) string {
	var out strings.Builder
	for s != "" {
		shown, rest := s[:1], s[1:]
		switch s[0] {
		case '\\':
			if rest != "" && strings.Contains(punctuation, rest[:1]) {
				shown, rest = rest[:1], rest[1:]
			}
		case '`':
			_, rest, _ = cutCode(s)
			shown = s[:len(s)-len(rest)]
		case '&':
			if end := strings.IndexByte(s[:min(len(s), 34)], ';') + 1; end > 0 && !strings.ContainsAny(s[1:end], " &\\`") {
				shown, rest = reference(s[:end]), s[end:]
			}
		}
		out.WriteString(shown)
		s = rest
	}
	return out.String()
}

// reference resolves one such as &amp;. A decimal one is exact, where HTML would replace control characters.
func reference(s string) string {
	if n, err := strconv.ParseUint(strings.TrimPrefix(s[:len(s)-1], "&#"), 10, 21); err == nil {
		return string(rune(n))
	}
	return string(source.NewDecoder().Decode([]byte(s)))
}

// cutCode takes a code span off the start of s. If there is none, it takes only the backticks that are there.
func cutCode(s string) (code, rest string, ok bool) {
	inner := strings.TrimLeft(s, "`")
	ticks := len(s) - len(inner)
	for rest = inner; ticks > 0 && strings.Contains(rest, "`"); {
		closing := rest[strings.IndexByte(rest, '`'):]
		rest = strings.TrimLeft(closing, "`")
		if len(closing)-len(rest) == ticks {
			code = inner[:len(inner)-len(closing)]
			if strings.HasPrefix(code, " ") && strings.HasSuffix(code, " ") && strings.Trim(code, " ") != "" {
				code = code[1 : len(code)-1]
			}
			return code, rest, true
		}
	}
	return "", inner, false
}

// literal returns what is in a code span, or any other text as it was typed.
func literal(s string) string {
	if code, rest, ok := cutCode(s); ok && rest == "" {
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
			_, rest, _ := cutCode(s[i:])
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

// title reads a heading or the start of an item. Bold around all of it is only a style.
func title(s string) string {
	if inner, ok := strings.CutPrefix(s, "**"); ok && len(inner) > 2 && strings.Index(inner, "**") == len(inner)-2 {
		s = inner[:len(inner)-2]
	}
	return unescape(s)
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
