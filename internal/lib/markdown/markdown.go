// Package markdown writes users' text into Markdown so that it stays text, and
// holds what stint's readers of Markdown share. It touches no file.
package markdown

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stint/stint/internal/lib/text"
)

// Escape returns one line of Markdown that shows exactly s, wherever inline text
// may stand. It escapes only what could be read as markup.
func Escape(s string) string {
	var out strings.Builder
	for i, r := range s {
		before, after := s[:i], s[i+utf8.RuneLen(r):]
		switch {
		case inWord(r):
			out.WriteRune(r)
		case unicode.IsSpace(r) && (r != ' ' || before == "" || after == "") || !Printable(string(r)):
			fmt.Fprintf(&out, "&#%d;", r)
		case isMarkup(r, before, after):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Line is [Escape] for a text whose white space does not matter.
func Line(s string) string { return Escape(text.Line(strings.ToValidUTF8(s, "\uFFFD"))) }

// Printable reports whether a text has nothing that could drive a terminal.
func Printable(s string) bool { return text.Safe(s) == s }

func isMarkup(r rune, before, after string) bool {
	switch r {
	case '\\', '`', '*', '[', ']', '<', '|', '~':
		return true
	case '_':
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		return !inWord(last) || !inWord(next)
	case '&':
		return strings.HasPrefix(strings.TrimLeftFunc(strings.TrimPrefix(after, "#"), inWord), ";")
	case '#':
		return before == "" || after == ""
	case '>', '-', '+', '=':
		return before == ""
	case '.', ')':
		afterNumber := before != "" && len(before) < 10 && strings.Trim(before, "0123456789") == ""
		return afterNumber && (after == "" || after[0] == ' ') // as in "1. ", which starts a list
	}
	return false
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Code returns a code span that shows one line, which must not be empty.
func Code(s string) string {
	ticks := backticks(s, 1)
	if strings.HasPrefix(s, "`") || strings.HasSuffix(s, "`") || s != strings.Trim(s, " ") {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// Fence returns a code block that shows s and a final line break.
func Fence(info, s string) string {
	ticks := backticks(s, 3)
	return ticks + info + "\n" + s + "\n" + ticks
}

// backticks returns a run of them that is longer than any in s.
func backticks(s string, least int) string {
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// Indent puts blocks inside a list item.
func Indent(blocks string) string {
	var out strings.Builder
	for line := range strings.Lines(blocks) {
		if line != "\n" {
			out.WriteString("  ")
		}
		out.WriteString(line)
	}
	return out.String()
}

// A Doc is a document in the making. What it is given must be Markdown already.
type Doc struct{ strings.Builder }

// Add appends a block.
func (d *Doc) Add(block string) {
	if d.Len() > 0 {
		d.WriteByte('\n')
	}
	d.WriteString(block + "\n")
}

// Addf appends a formatted block.
func (d *Doc) Addf(format string, args ...any) { d.Add(fmt.Sprintf(format, args...)) }

// List appends a list, unless it has no items.
func (d *Doc) List(items []string) {
	if len(items) > 0 {
		d.Add(List(items))
	}
}

// List returns a list of items, each of which may be several blocks.
func List(items []string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "-" + Indent(item)[1:]
	}
	return strings.Join(lines, "\n")
}

// Table appends a table. A heading that ends in a colon has its column aligned right.
func (d *Doc) Table(headings []string, rows [][]string) {
	var head, rule []string
	for _, heading := range headings {
		name := strings.TrimSuffix(heading, ":")
		head = append(head, name)
		rule = append(rule, "---"+heading[len(name):])
	}
	var lines []string
	for _, cells := range append([][]string{head, rule}, rows...) {
		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
	}
	d.Add(strings.Join(lines, "\n"))
}
