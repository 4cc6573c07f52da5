package client

import (
	"strings"

	"github.com/kballard/go-shellquote"
)

// A simpleCommand is one program with its arguments.
type simpleCommand struct {
	// text is as it was written. bare and words stop at its first redirection.
	text, bare string
	words      []string
}

// A shape says how much more than running its simple commands the shell would do with a line.
type shape int

const (
	plain    shape = iota // nothing but 2>&1
	indirect              // it has a variable or a redirection
	nested                // it has a subshell, a comment or the like, so that its parts may be no commands at all
)

// splitCommands splits a command line at &&, ||, |, ; and line breaks.
func splitCommands(line string) (parts []simpleCommand, s shape) {
	start, redirection := 0, len(line)
	cut := func(end int) {
		part := simpleCommand{text: strings.TrimSpace(line[start:end])}
		part.bare = strings.TrimSpace(line[start:min(end, redirection)])
		var err error
		if part.words, err = shellquote.Split(part.bare); err != nil {
			s = nested
		}
		if part.text != "" {
			parts = append(parts, part)
		}
		redirection = len(line)
	}
	var quote byte
	for i := 0; i < len(line); i++ {
		c, rest := line[i], line[i:]
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == '\'':
		case c == '\\':
			i++
		case c == '`' || strings.HasPrefix(rest, "$(") || strings.HasPrefix(rest, "$'"):
			s = nested
		case c == '$':
			s = max(s, indirect)
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case joinsOutputs(rest):
			redirection = min(redirection, i)
			i += len(" 2>&1") - 1
		case c == ';' || c == '|' || c == '\n' || strings.HasPrefix(rest, "&&"):
			cut(i)
			if c == '&' {
				i++
			}
			start = i + 1
		case strings.IndexByte("&(){}#", c) >= 0 || strings.HasPrefix(rest, "<<"):
			s = nested
		case c == '<' || c == '>':
			s = max(s, indirect)
			redirection = min(redirection, start+len(strings.TrimSuffix(line[start:i], " 2")))
			if strings.HasPrefix(rest, ">&") {
				i++
			}
		}
	}
	cut(len(line))
	return parts, s
}

// joinsOutputs reports whether the rest of a line starts with a 2>&1 that ends its command.
func joinsOutputs(rest string) bool {
	after, found := strings.CutPrefix(rest, " 2>&1")
	after = strings.TrimLeft(after, " ")
	return found && (after == "" || strings.IndexByte(";|\n", after[0]) >= 0 || strings.HasPrefix(after, "&&"))
}
