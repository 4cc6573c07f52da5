package syntax

import (
	"iter"
	"strings"
)

// A Line is a line of Markdown, without its end.
type Line struct {
	Text string
	// Offset counts the lines before it.
	Offset int
	// IsCode is set for a fence and all inside it.
	IsCode bool
}

// Indent counts the spaces and tabs that it starts with.
func (l Line) Indent() int { return len(l.Text) - len(strings.TrimLeft(l.Text, " \t")) }

// Lines yields the lines of a text, and tells code from prose at any depth of a list.
func Lines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		open, offset := "", 0
		for raw := range strings.Lines(text) {
			line := Line{Text: strings.TrimSuffix(raw, "\n"), Offset: offset, IsCode: open != ""}
			switch fence, info := CutFence(raw); {
			case open == "" && fence != "":
				line.IsCode = true
				open = fence
			case open != "" && info == "" && strings.HasPrefix(fence, open):
				open = ""
			}
			if !yield(line) {
				return
			}
			offset++
		}
	}
}

// CutFence takes apart a line such as "```go". It returns nothing for a line that is no fence.
func CutFence(line string) (fence, info string) {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "`") {
		return "", ""
	}
	return line[:len(line)-len(info)], strings.TrimSpace(info)
}
