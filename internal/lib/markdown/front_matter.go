package markdown

import "strings"

// FrontMatter splits a text into its YAML header, which is empty if there is
// none, and the rest. The header keeps its opening rule and any blank lines
// before that, so that a YAML parser counts lines as the file does.
func FrontMatter(text string) (header, body string) {
	at, opened := 0, false
	for line := range strings.Lines(text) {
		rule := strings.TrimRight(line, " \t\r\n") == "---"
		switch {
		case rule && opened:
			return text[:at], text[at+len(line):]
		case rule:
			opened = true
		case !opened && strings.TrimSpace(line) != "":
			return "", text
		}
		at += len(line)
	}
	return "", text
}
