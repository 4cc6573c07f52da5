package scaffold

import (
	"fmt"
	"strings"
)

// A slot is the part of a file that stint owns. Its methods take the file's
// text, and keep every byte outside the slot.
type slot interface {
	// get returns what the slot holds, in a form that line endings and the layout
	// of settings do not change. An absent slot holds "".
	get(doc string) (string, error)
	// put fills the slot, which it adds if need be.
	put(doc, content string) (string, error)
	// cut takes out a slot that get has found.
	cut(doc string) string
}

// A slotName names a slot in the lock. Besides the constants, it can be a TOML
// table's header or a JSON pointer.
type slotName string

const (
	fileSlot  slotName = ""
	blockSlot slotName = "block"
	// schemaSlot is the version of a settings file, which the user's own settings in it need too.
	schemaSlot slotName = "/version"
)

func (n slotName) slot() slot {
	switch {
	case n == fileSlot:
		return wholeFile{}
	case n == blockSlot:
		return markedBlock{}
	case n[0] == '[':
		return tomlTable(strings.Split(strings.Trim(string(n), "[]"), "."))
	}
	return jsonValue(strings.Split(string(n[1:]), "/"))
}

// isSetting reports whether the slot is an entry in a client's settings.
func (n slotName) isSetting() bool { return n != fileSlot && n != blockSlot }

type wholeFile struct{}

func (wholeFile) get(doc string) (string, error)          { return unixLines(doc), nil }
func (wholeFile) put(doc, content string) (string, error) { return withLineEndingOf(doc, content), nil }
func (wholeFile) cut(string) string                       { return "" }

// A markedBlock is the lines of a Markdown file from blockBegin to blockEnd.
type markedBlock struct{}

const (
	blockBegin = "<!-- stint:begin -->"
	blockEnd   = "<!-- stint:end -->"
)

// find returns an empty span if there is no block.
func (markedBlock) find(doc string) (block span, err error) {
	markers := "" // a bracket for each marker, in order
	at := 0
	for line := range strings.Lines(doc) {
		switch strings.TrimSpace(line) {
		case blockBegin:
			markers += "("
			block.from = at
		case blockEnd:
			markers += ")"
			block.to = at + len(line)
		}
		at += len(line)
	}
	if markers != "" && markers != "()" {
		return span{}, fmt.Errorf("it must have one %s line and then one %s line, or neither", blockBegin, blockEnd)
	}
	return block, nil
}

// get ignores how the lines are wrapped, which formatters change.
func (b markedBlock) get(doc string) (string, error) {
	block, err := b.find(doc)
	return strings.Join(strings.Fields(doc[block.from:block.to]), " "), err
}

func (b markedBlock) put(doc, content string) (string, error) {
	block, err := b.find(doc)
	return putLines(doc, block, blockBegin+"\n\n"+content+"\n"+blockEnd+"\n"), err
}

func (b markedBlock) cut(doc string) string {
	block, _ := b.find(doc)
	return cutLines(doc, block)
}

// A span is a range of bytes.
type span struct{ from, to int }

func (s span) replace(doc, with string) string { return doc[:s.from] + with + doc[s.to:] }

// putLines replaces some lines. With none to replace it appends, after a blank line.
func putLines(doc string, old span, lines string) string {
	switch {
	case old.to > 0:
		return old.replace(doc, withLineEndingOf(doc, lines))
	case strings.HasSuffix(doc, "\n"):
		lines = "\n" + lines
	case doc != "":
		lines = "\n\n" + lines
	}
	return doc + withLineEndingOf(doc, lines)
}

// cutLines removes some lines, and the blank one before them.
func cutLines(doc string, lines span) string {
	blank := withLineEndingOf(doc, "\n")
	if strings.HasSuffix(doc[:lines.from], "\n"+blank) {
		lines.from -= len(blank)
	}
	return lines.replace(doc, "")
}

// withLineEndingOf gives a text the line ending that a document starts with.
func withLineEndingOf(doc, text string) string {
	first, _, _ := strings.Cut(doc, "\n")
	if strings.HasSuffix(first, "\r") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}
