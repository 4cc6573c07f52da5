package client

import (
	"strings"

	"github.com/kballard/go-shellquote"
)

// A simpleCommand is one program with its arguments, as written and as words.
type simpleCommand struct {
	text  string
	words []string
}

// splitCommands splits a command line at &&, ||, |, ; and line breaks. The line is plain if the shell would do
// nothing but run those commands: it has no expansion with $ or `, subshell, comment, background job, or
// redirection other than 2>&1.
func splitCommands(line string) (parts []simpleCommand, plain bool) {
	plain = true
	start := 0
	cut := func(end int) {
		text := strings.TrimSpace(line[start:end])
		words, err := shellquote.Split(strings.TrimSuffix(text, " 2>&1"))
		plain = plain && err == nil
		if text != "" {
			parts = append(parts, simpleCommand{text: text, words: words})
		}
	}
	var quote byte
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == '\'':
		case c == '\\':
			i++
		case c == '$' || c == '`':
			plain = false
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case strings.HasPrefix(line[i:], " 2>&1") && (i+5 == len(line) || strings.IndexByte(" ;|\n", line[i+5]) >= 0):
			i += 4
		case c == ';' || c == '|' || c == '\n' || strings.HasPrefix(line[i:], "&&"):
			cut(i)
			if c == '&' {
				i++
			}
			start = i + 1
		case strings.IndexByte("&<>(){}#", c) >= 0:
			plain = false
		}
	}
	cut(len(line))
	return parts, plain
}
