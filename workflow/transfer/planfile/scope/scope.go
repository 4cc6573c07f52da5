// Package scope finds the places that a task of another tool's plan says it changes.
//
// A wrong scope misleads, while a task with none only runs alone. So a path counts if the title, a label such as
// "Files" or a verb of change gives it as the place of the work. It does not if it is read, run or cited.
// Any other is left out too, and the finding is then unclear.
package scope

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// A Finding is what a task says of paths.
type Finding struct {
	// named holds them all, whatever is done to them.
	named, changed, unclear []string
	// implied holds those that only the words around them give as changed, and hasList is set if a label gives any.
	implied []string
	hasList bool
	// isCheck is set if the title asks for a check or for tests.
	isCheck bool
}

// Find reads the title of a task, and the Markdown under it.
func Find(title, body string) Finding {
	var f Finding
	last := f.read(statement{text: title, isItem: true, isTitle: true}, noVerb)
	f.isCheck = last == checks || patterns().testWord.MatchString(title)
	var open []opener
	for _, st := range statementsOf(body) {
		for len(open) > 0 && !open[len(open)-1].holds(st) {
			open = open[:len(open)-1]
		}
		inherited := noVerb
		if len(open) > 0 {
			inherited = open[len(open)-1].verb
		}
		if v := f.read(st, inherited); st.opens() && len(open) < deepestList {
			open = append(open, opener{statement: st, verb: v})
		}
	}
	if f.hasList {
		f.unclear = f.implied // the list is taken to be whole
	} else {
		f.changed = append(f.changed, f.implied...)
	}
	return f
}

// Within gives a task that names no path the one file of what it stands under, such as the heading "Changes to a.go".
func (f Finding) Within(outer Finding) Finding {
	if f.named == nil && !f.isCheck && len(outer.changed) <= mostInherited {
		f.changed = slices.DeleteFunc(slices.Clone(outer.changed), isFolder)
		if len(f.changed) > 0 {
			f.named = f.changed
		}
	}
	return f
}

const (
	deepestList   = 8
	mostInherited = 1
	// longestLead is the most words of a paragraph such as "In the back end:", which tells nothing by itself.
	longestLead = 4
)

// A statement is a title, a heading, a paragraph, an item or a row, with its wrapped lines joined.
type statement struct {
	text                       string
	indent                     int
	isTitle, isItem, isHeading bool
}

// opens reports a statement that the items after it may belong to.
func (st statement) opens() bool {
	_, value, isLabel := cutLabel(st.text)
	return st.isHeading || strings.HasSuffix(st.text, ":") || isLabel && value == ""
}

// An opener is a statement that gives its verb to those under it.
type opener struct {
	statement
	verb verb
}

func (o opener) holds(st statement) bool {
	if o.isHeading {
		return !st.isHeading
	}
	return st.indent > o.indent || st.indent == o.indent && st.isItem && !st.isHeading && !o.isItem
}

// statementsOf leaves out code, but for a comment at its start that names its file.
func statementsOf(body string) (all []statement) {
	var lines []string
	var st statement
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
			if m := patterns().fileComment.FindStringSubmatch(text); line.StartsCode && m != nil {
				all = append(all, statement{text: m[1], indent: line.Indent(), isItem: true})
			}
			continue
		}
		m := patterns().marker.FindStringSubmatch(text)
		isBold, isRow := strings.HasPrefix(text, "**"), strings.HasPrefix(text, "|")
		text = strings.Trim(syntax.WithoutBold(text[len(m[0]):]), " ")
		if lines == nil || m[1]+m[2] != "" || isBold || isRow || startsAnew(text) {
			end()
			st = statement{indent: line.Indent(), isHeading: m[1] != "", isItem: m[1]+m[2] != "" || isRow}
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
	return text == "" || isLabel || verb != firstWord(text) && patterns().verbs[verb] != noVerb
}

// cutLabel takes apart "Files: a.go". A text that is only such a word is a label too.
func cutLabel(text string) (v verb, value string, ok bool) {
	const longestLabel = 48
	label, value, _ := strings.Cut(strings.Replace(text, "：", ":", 1), ":")
	label = strings.Trim(label, "_* .")
	switch p := patterns(); {
	case len(label) > longestLabel:
	case p.changedLabel.MatchString(label):
		return lists, strings.TrimSpace(value), true
	case p.citedLabel.MatchString(label) && !p.verbs[strings.ToLower(firstWord(label))].isChange():
		return forbids, strings.TrimSpace(value), true
	}
	return noVerb, text, false
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

// read adds the paths of a statement, and returns the verb that holds at its end.
func (f *Finding) read(st statement, inherited verb) verb {
	s := sentence{finding: f, isTitle: st.isTitle, verb: inherited}
	switch v, value, isLabel := cutLabel(st.text); {
	case inherited == forbids, isLabel && !st.isTitle && v == forbids:
		s.verb = forbids
		s.isForbidden = true
	case isLabel && !st.isTitle, inherited == lists && !st.isHeading:
		s.verb = changes
		s.isListed = true
		s.read(tokensOf(value))
		return lists
	case inherited.isChange():
		s.verb = changes
	case inherited == tells:
		s.verb = tells
		s.isExample = true
	case inherited == noVerb && !st.isItem && strings.Count(st.text, " ") >= longestLead:
		s.verb = tells
	}
	return s.read(tokensOf(st.text))
}
