package scope

import (
	"strings"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// A statement is a title, a heading, a paragraph, an item or a row, with its wrapped lines joined.
type statement struct {
	text                                      string
	indent                                    int
	isTitle, isItem, isBox, isHeading, isCode bool
	// isFirst is set for the one right under the title, or under a label there.
	isFirst bool
}

// opens reports a statement that the items after it may belong to.
func (st statement) opens() bool {
	_, value, isLabel := cutLabel(st.text)
	return st.isHeading || strings.HasSuffix(st.text, ":") || isLabel && value == ""
}

// An opener is a statement that gives its role to those under it.
type opener struct {
	statement
	role role
}

func (o opener) holds(st statement) bool {
	if o.isHeading {
		return !st.isHeading
	}
	return st.indent > o.indent || st.indent == o.indent && st.isItem && !st.isBox && !st.isHeading && !o.isItem
}

// statementsOf leaves out code, but for the lines that name the files which it is for.
func statementsOf(body string) (all []statement) {
	var lines []string
	var st statement
	var block code
	end := func() {
		if st.text = strings.Join(lines, " "); st.text != "" {
			all = append(all, st)
		}
		lines = nil
	}
	for line := range syntax.Lines(body) {
		text := strings.TrimSpace(line.Text)
		if line.IsCode {
			end()
			if files := block.filesIn(line); files != "" {
				all = append(all, statement{text: files, indent: line.Indent(), isItem: true, isCode: true})
			}
			continue
		}
		m := patterns().marker.FindStringSubmatch(text)
		isBold, isRow := strings.HasPrefix(text, "**"), strings.HasPrefix(text, "|")
		text = strings.Trim(syntax.WithoutBold(text[len(m[0]):]), " ")
		if lines == nil || m[1]+m[2] != "" || isBold || isRow || startsAnew(text) {
			end()
			st = statement{indent: line.Indent(), isHeading: m[1] != "", isItem: m[1]+m[2] != "" || isRow, isBox: m[3] != ""}
		}
		if text != "" {
			lines = append(lines, text)
		}
		if st.isHeading || isBold && strings.HasSuffix(line.Text, "**") {
			end()
		}
	}
	end()
	return all
}

// startsAnew reports a line that is no wrapped part of the one before: it is empty, or starts with a label or an order.
func startsAnew(text string) bool {
	_, _, isLabel := cutLabel(text)
	verb := strings.ToLower(firstWord(text))
	return text == "" || isLabel || verb != firstWord(text) && (patterns().changes[verb] || patterns().check.MatchString(verb))
}

// cutLabel takes apart "Files: a.go". A text that is only such a word is a label too.
func cutLabel(text string) (_ role, value string, ok bool) {
	const longestLabel = 48
	label, value, _ := strings.Cut(strings.Replace(text, "：", ":", 1), ":")
	label = strings.Trim(label, "_* .")
	switch p := patterns(); {
	case len(label) > longestLabel:
	case p.changedLabel.MatchString(label):
		return listed, strings.TrimSpace(value), true
	case p.citedLabel.MatchString(label) && !p.changes[strings.ToLower(firstWord(label))]:
		return cited, strings.TrimSpace(value), true
	}
	return mentioned, text, false
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

// AsksForChange reports a title that starts with a verb such as "create".
func AsksForChange(title string) bool { return patterns().changes[strings.ToLower(firstWord(title))] }
