// Package scope finds the places that a task of another tool's plan says it changes.
//
// A wrong scope misleads, while a task with none only runs alone. So a path counts if the title, a label such as
// "Files" or a verb of change gives it as the place of the work. It does not if it is read, run or cited.
// Any other is left out too, and the finding is then unclear.
package scope

import (
	"slices"
	"strings"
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
	f.isCheck = last == checks || IsOnTests(title)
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

// IsOnTests reports a title such as "Write unit tests".
func IsOnTests(title string) bool { return patterns().testWord.MatchString(title) }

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
