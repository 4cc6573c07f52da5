package gitconfig

import (
	"errors"
	"os"
	"strings"
)

var errSyntax = errors.New("the file is not in git's config syntax")

// ReadFile returns the entries of one file, and follows none of its includes.
func ReadFile(path string) (Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parse(string(data))
}

// parse reads the syntax of git-config(1).
func parse(text string) (config Config, err error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n") + "\n"
	var section string
	for err == nil {
		text = strings.TrimLeft(text, " \t\r\n")
		switch {
		case text == "":
			return config, nil
		case text[0] == '#' || text[0] == ';':
			_, text, _ = strings.Cut(text, "\n")
		case text[0] == '[':
			section, text, err = cutHeader(text[1:])
		default:
			var e Entry
			e, text, err = cutEntry(section, text)
			config = append(config, e)
		}
	}
	return nil, err
}

// cutName takes a name, and the blanks after it, from the start of text.
func cutName(text string) (name, rest string) {
	rest = strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.")
	return strings.ToLower(text[:len(text)-len(rest)]), strings.TrimLeft(rest, " \t")
}

// cutHeader reads `name]` or `name "subsection"]`.
func cutHeader(text string) (section, rest string, _ error) {
	name, text := cutName(text)
	if rest, ends := strings.CutPrefix(text, "]"); ends && name != "" {
		return name, rest, nil
	}
	text, quoted := strings.CutPrefix(text, `"`)
	var subsection []byte
	for i := 0; quoted && i+1 < len(text) && text[i] != '\n'; i++ {
		if strings.HasPrefix(text[i:], `"]`) {
			return name + "." + string(subsection), text[i+2:], nil
		}
		if text[i] == '\\' {
			i++
		}
		subsection = append(subsection, text[i])
	}
	return "", "", errSyntax
}

// cutEntry reads `name` or `name = value`.
func cutEntry(section, text string) (e Entry, rest string, err error) {
	name, rest := cutName(text)
	e = Entry{Key: section + "." + name, Value: "true"}
	switch {
	case name != "" && strings.HasPrefix(rest, "="):
		e.Value, rest, err = cutValue(rest[1:])
	case name == "" || !strings.HasPrefix(rest, "\n"):
		err = errSyntax
	}
	return e, rest, err
}

// cutValue reads up to a comment or the end of the line. Blanks at either end count only in quotes.
func cutValue(text string) (_, rest string, _ error) {
	var value, blanks []byte
	quoted := false
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case quoted && c == '\n':
			return "", "", errSyntax
		case !quoted && (c == '\n' || c == '#' || c == ';'):
			return string(value), text[i:], nil
		case !quoted && (c == ' ' || c == '\t' || c == '\r'):
			if len(value) > 0 {
				blanks = append(blanks, c)
			}
			continue
		}
		value = append(value, blanks...)
		blanks = nil
		switch c {
		case '"':
			quoted = !quoted
		case '\\':
			i++ // text ends with a newline, so there is a next byte
			if escape := strings.IndexByte(`ntb\"`, text[i]); escape >= 0 {
				value = append(value, "\n\t\b\\\""[escape])
			} else if text[i] != '\n' {
				return "", "", errSyntax
			}
		default:
			value = append(value, c)
		}
	}
	return string(value), "", nil
}
