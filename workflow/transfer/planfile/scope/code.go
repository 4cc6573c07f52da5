package scope

import (
	"strings"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// A code reads the lines of code blocks, one after the other.
type code struct {
	// isPlain is set in a block that names no language, or plain text.
	isPlain bool
	// indent is that of the block's fence.
	indent int
	// command is the start of one whose last line ended in a backslash.
	command string
}

// filesIn puts into words what a line says of files: a comment such as "// src/a.go", a command such as "git add",
// or a line of a list or a tree of files.
func (c *code) filesIn(l syntax.Line) string {
	p, line := patterns(), strings.TrimSpace(l.Text)
	if fence, language := syntax.CutFence(line); fence != "" {
		c.indent = l.Indent()
		c.isPlain = language == "" || language == "text"
		return ""
	}
	line = c.command + line
	c.command = ""
	if start, goesOn := strings.CutSuffix(line, `\`); goesOn && len(line) < longestCommand {
		c.command = start
		return ""
	}
	if m := p.fileCommand.FindStringSubmatch(line); m != nil {
		return "Update `" + strings.Join(strings.Fields(strings.ReplaceAll(m[1], `"`, "")), "`, `") + "`"
	}
	if m := p.fileComment.FindStringSubmatch(line); m != nil && !isFolder(m[1]) {
		return "For " + m[1]
	}
	switch m := p.leaf.FindStringSubmatch(line); {
	case m == nil, !c.isPlain && m[1] == "":
		return ""
	case (m[1] != "" || l.Indent() > c.indent) && !isBare(m[2]): // it is in the folder of a line above
		return "For `**/" + m[2] + "`"
	default:
		return "For " + m[2]
	}
}

const longestCommand = 4000
