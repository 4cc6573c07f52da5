package syntax

import (
	"strconv"
	"strings"
	"unicode"

	source "github.com/yuin/goldmark/v2/text"
)

// NoBreakSpace looks like a space, and is none to Markdown.
const NoBreakSpace = "\u00a0"

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// Unescape resolves backslashes and character references outside of code spans.
// Other markup stays as it was typed, so that no link or name loses a part.
func Unescape(s string) string {
	var out strings.Builder
	for s != "" {
		shown, rest := s[:1], s[1:]
		switch s[0] {
		case '\\':
			if rest != "" && strings.Contains(punctuation, rest[:1]) {
				shown, rest = rest[:1], rest[1:]
			}
		case '`':
			_, rest, _ = CutCode(s)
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

// CutCode takes a code span off the start of s. If there is none, it takes only the backticks that are there.
func CutCode(s string) (code, rest string, ok bool) {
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

// Title reads a heading or the start of an item. Bold around all of it is only a style.
func Title(s string) string {
	if inner, ok := strings.CutPrefix(s, "**"); ok && len(inner) > 2 && strings.Index(inner, "**") == len(inner)-2 {
		s = inner[:len(inner)-2]
	}
	return Unescape(s)
}

// CutLabel takes apart a line such as "scope: src" or "**Scope:** src".
func CutLabel(line string) (label, value string, ok bool) {
	line = strings.TrimSpace(line)
	label, value, ok = strings.Cut(line, ":")
	if bold, isBold := strings.CutPrefix(label, "**"); isBold {
		label, isBold = strings.CutSuffix(bold, "**")
		if !isBold {
			value = strings.TrimPrefix(value, "**")
		}
	}
	trimmed := strings.TrimSpace(value)
	return label, trimmed, ok && len(label) < 30 && (value == "" || trimmed != value)
}

// EndsWord reports a character that is no letter, digit, hyphen or underscore.
func EndsWord(r rune) bool {
	return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// WithoutBold takes the marks off bold text, and leaves a glob such as src/**/*.go alone.
func WithoutBold(line string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(line, "**")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if strings.HasSuffix(before, "/") || strings.HasPrefix(after, "/") {
			out.WriteString("**")
		}
		line = after
	}
}
