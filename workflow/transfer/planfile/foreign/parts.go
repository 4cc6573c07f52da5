package foreign

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/transfer/planfile/scope"
	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

func (s *step) adopt(parts ...*step) {
	for _, part := range parts {
		part.parent = s
	}
	s.parts = append(s.parts, parts...)
}

// withParts lists steps and all their parts, in the order of the file.
func withParts(steps []*step) (all []*step) {
	for _, s := range steps {
		all = append(append(all, s), withParts(s.parts)...)
	}
	return all
}

// nestByID puts 2.1 under 2, where the file has them side by side. It joins the copies of a line typed twice.
func nestByID(steps []*step) (outer []*step) {
	for _, s := range steps {
		switch last := len(outer) - 1; {
		case last >= 0 && s.repeats(outer[last]):
			s.ticked = s.ticked || outer[last].ticked
			outer[last] = s
		case last >= 0 && s.isPartOf(outer[last]):
			outer[last].adopt(s)
		default:
			outer = append(outer, s)
		}
	}
	for _, s := range outer {
		s.parts = nestByID(s.parts)
	}
	return outer
}

// isPartOf goes by their ids. One such as "Phase 1.5" or a lone T047.5 was only put in after the other.
func (s *step) isPartOf(other *step) bool {
	number, ok := strings.CutPrefix(s.id, other.id+".")
	return ok && other.id != "" && (s.boxed || s.word == "") && (other.parts != nil || number != "5")
}

func (s *step) repeats(other *step) bool {
	return s.id != "" && s.whole == other.whole && other.parts == nil && typed(other.body) == ""
}

// groupOf makes a step of a heading such as "1.2 Dig", whose boxes have no ids of their own and become its parts.
func groupOf(s *section, f finding) *step {
	group := &step{caption: s.caption, line: s.heading.Line, body: f.left, section: s.parent}
	group.adopt(f.steps...)
	group.ticked = !slices.ContainsFunc(withParts(f.steps), isOpen)
	return group
}

// withFollowersAfter takes the parts out of a step that lists work of its own. As parts they would come before it.
func withFollowersAfter(steps []*step) (all []*step) {
	// An item in italics, as "_Requirements: 1.2_", is a remark.
	isWork := func(b syntax.Block) bool { return isItem(b) && !strings.HasPrefix(b.Text, "_") }
	isUnnumbered := func(part *step) bool { return !part.isPartOf(part.parent) }
	for _, s := range steps {
		all = append(all, s)
		if slices.ContainsFunc(s.body, isWork) && !slices.ContainsFunc(s.parts, isUnnumbered) && !s.sumsUpParts() {
			for _, part := range s.parts {
				part.parent = nil
				part.section = s.section
			}
			all = append(all, s.parts...)
			s.parts = nil
		}
	}
	return all
}

// sumsUpParts reports a step whose own list is only an outline of its several parts. Its title asks for nothing, as
// in "3. Irrigation". If all the parts are tests, it must be on tests too.
func (s *step) sumsUpParts() bool {
	isTest := func(s *step) bool { return patterns().testing.MatchString(s.rest) }
	tests := lists.Count(s.parts, isTest)
	switch {
	case len(s.parts) <= 1:
		return false
	case tests == len(s.parts):
		return isTest(s)
	}
	return !scope.AsksForChange(s.rest)
}
