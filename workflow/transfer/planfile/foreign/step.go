package foreign

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/transfer/planfile/scope"
	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// deepestItem bounds how often the text of an item is split again.
const deepestItem = 8

// A step is a box, an item, a row or a heading that becomes a task.
type step struct {
	caption
	line    int
	body    []syntax.Block
	section *section
	parent  *step
	parts   []*step
	// number is that of an item in a numbered list.
	number string

	key   string
	phase int
	waits []*step
	// isPlaced is set if the file says all that it waits for, so that its place in the file means nothing.
	isPlaced bool
}

// itemStep makes a step of an item. A title that was wrapped ends before a line that has a label.
func (r *Reader) itemStep(b syntax.Block) *step {
	body := r.splitter.Split(b.Text, b.Line)
	if len(body) > 0 && isItem(body[0]) { // the bullet was typed twice
		body = append(r.splitter.Split(body[0].Text, b.Line), body[1:]...)
	}
	if len(body) == 0 || body[0].Kind == syntax.Fence {
		return &step{line: b.Line, body: body}
	}
	first, rest, _ := strings.Cut(body[0].Raw, "\n")
	for line := range strings.Lines(rest) {
		if startsAnew(strings.TrimSpace(line)) {
			break
		}
		rest = rest[len(line):]
	}
	name := body[0].Raw[:max(len(first), len(body[0].Raw)-len(rest))]
	if at := strings.Index(name, " <!--"); at > 0 {
		rest = name[at+1:] + rest
		name = name[:at]
	}
	body[0] = syntax.Block{Kind: syntax.Paragraph, Line: b.Line + 1, Raw: rest, Text: strings.TrimSpace(rest)}
	return &step{caption: captionOf(text.Line(name)), line: b.Line, body: body}
}

// startsAnew reports a line that is no wrapped part of a title. Code before a colon is no label.
func startsAnew(line string) bool {
	_, _, labelled := syntax.CutLabel(line)
	return labelled && !strings.HasPrefix(line, "`") || strings.IndexAny(line, "*_|-=") == 0
}

// itemsIn makes steps of the items that are wanted. wanted is also told the label that an item stands under.
func (r *Reader) itemsIn(s *section, wanted func(item syntax.Block, label string) bool) (f finding) {
	label := ""
	for _, b := range s.body {
		if b.Kind == syntax.Paragraph {
			label = labelAtEnd(b)
		}
		if isItem(b) && !patterns().criteria.MatchString(label) && wanted(b, label) {
			if st := r.itemStep(b); st.whole != "" {
				st.ticked = st.ticked || !st.boxed && s.isFinished()
				st.number = numberOf(b)
				f.steps = append(f.steps, st)
				continue
			}
		}
		f.keep(b)
	}
	withNumbers(f.steps)
	return f
}

// keep adds a block to the description. Code right after a step is that step's, though it is seldom indented.
func (f *finding) keep(b syntax.Block) {
	n := len(f.steps)
	if n > 0 && b.Kind == syntax.Fence && (f.left == nil || f.left[len(f.left)-1].Line < f.steps[n-1].line) {
		f.steps[n-1].body = append(f.steps[n-1].body, b)
	} else {
		f.left = append(f.left, b)
	}
}

// boxesIn takes the boxes that are work out of some blocks. Among criteria, only one with an id is work.
func (r *Reader) boxesIn(blocks []syntax.Block, areCriteria bool, depth int) (f finding) {
	isUnderLabel := false
	for _, b := range withBoxesAsHeadings(blocks) {
		if b.Kind == syntax.Paragraph {
			isUnderLabel = patterns().criteria.MatchString(labelAtEnd(b))
		}
		if !isItem(b) || depth == deepestItem || !strings.Contains(b.Text, "]") {
			f.keep(b)
			continue
		}
		s := r.itemStep(b)
		isAside := (areCriteria || isUnderLabel) && r.mayBeCriterion(s)
		isLabel := !s.boxed && patterns().criteria.MatchString(labelAtEnd(syntax.Block{Text: s.whole}))
		switch inner := r.boxesIn(s.body, isAside || isLabel, depth+1); {
		case s.boxed && s.whole != "" && !isAside:
			s.body = inner.left
			s.adopt(inner.steps...)
			f.steps = append(f.steps, s)
		case inner.steps != nil: // a plain item that groups boxes
			name, _, _ := strings.Cut(b.Raw, "\n")
			f.left = append(append(f.left, syntax.Block{Line: b.Line, Raw: name + "\n"}), inner.left...)
			f.steps = append(f.steps, inner.steps...)
		default:
			f.left = append(f.left, b)
		}
	}
	return f
}

// withBoxesAsHeadings gives each bold box all that follows it up to the next, where such boxes stand apart as
// headings do.
func withBoxesAsHeadings(blocks []syntax.Block) (joined []syntax.Block) {
	isBold := func(b syntax.Block) bool { return isItem(b) && patterns().boldBox.MatchString(b.Text) }
	first := slices.IndexFunc(blocks, isBold)
	if first < 0 || first+1 == len(blocks) || isItem(blocks[first+1]) || !slices.ContainsFunc(blocks[first+1:], isBold) {
		return blocks
	}
	joined = slices.Clone(blocks[:first])
	for rest := blocks[first:]; len(rest) > 0; {
		box, end := rest[0], slices.IndexFunc(rest[1:], isBold)+1
		if end == 0 {
			end = len(rest)
		}
		if end > 1 {
			box.Text += strings.Repeat("\n", max(rest[1].Line-box.Line-strings.Count(box.Text, "\n"), 1)) + typed(rest[1:end])
		}
		box.Raw = typed(rest[:end]) + "\n"
		joined = append(joined, box)
		rest = rest[end:]
	}
	return joined
}

// mayBeCriterion reports a box with no id, with that of a requirement, or with that of a phase beside tasks.
func (r *Reader) mayBeCriterion(s *step) bool {
	return s.id == "" || patterns().requirement.MatchString(s.id) || r.boxesAreNamed && s.isCalled(phaseWords)
}

// allBoxes lists the outermost boxes under a heading, at any depth of headings.
func (r *Reader) allBoxes(s *section) []*step { return r.boxesIn(s.blocks(), false, 0).steps }

func (s *step) adopt(parts ...*step) {
	for _, part := range parts {
		part.parent = s
	}
	s.parts = append(s.parts, parts...)
}

// headingStep makes a step of a whole section. It is done if its heading or its status says so, or all its boxes do.
func (r *Reader) headingStep(s *section) *step {
	st := &step{caption: s.caption, line: s.heading.Line, body: s.blocks(), section: cmp.Or(s.parent, s)}
	if s.parent == nil {
		st.whole = cmp.Or(syntax.WithoutBold(s.heading.Text), "Carry out the plan")
		st.rest = st.whole
	}
	boxes := withParts(r.allBoxes(s))
	st.takeStatus(valueOf(patterns().status.MatchString, proseOf(st.body)))
	st.ticked = st.ticked || s.isFinished() && !st.inOtherState || boxes != nil && !slices.ContainsFunc(boxes, isOpen)
	return st
}

func (s *step) takeStatus(status string) {
	s.inOtherState = s.inOtherState || patterns().otherState.MatchString(status)
	s.ticked = s.ticked || (patterns().finished.MatchString(status) || saysFinished(status)) && !s.inOtherState
}

func isOpen(s *step) bool { return !s.ticked }

// withParts lists steps and all their parts, in the order of the file.
func withParts(steps []*step) (all []*step) {
	for _, s := range steps {
		all = append(append(all, s), withParts(s.parts)...)
	}
	return all
}

// nestByID puts 2.1 under 2, where the file has them side by side.
func nestByID(steps []*step) (outer []*step) {
	for _, s := range steps {
		last := len(outer) - 1
		if last >= 0 && s.isPartOf(outer[last]) {
			outer[last].adopt(s)
		} else {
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

// groupOf makes a step of a heading such as "1.2 Dig", whose boxes have no ids of their own and become its parts.
func groupOf(s *section, f finding) *step {
	group := &step{caption: s.caption, line: s.heading.Line, body: f.left, section: s.parent}
	group.adopt(f.steps...)
	group.ticked = !slices.ContainsFunc(withParts(f.steps), isOpen)
	return group
}

// withNumbers gives the items of a list their numbers for ids, if one of them names another by it.
func withNumbers(items []*step) {
	refers := func(s *step) bool { return patterns().needsNumber.MatchString(s.whole + "\n" + typed(s.body)) }
	if slices.ContainsFunc(items, refers) {
		for _, s := range items {
			s.id = cmp.Or(s.id, s.number)
		}
	}
}

// withTestsAfter takes the parts out of a step that lists work of its own, if they are only the tests of that work.
// As parts they would come before it.
func withTestsAfter(steps []*step) (all []*step) {
	// An item in italics, as "_Requirements: 1.2_", is a remark.
	isWork := func(b syntax.Block) bool { return isItem(b) && !strings.HasPrefix(b.Text, "_") }
	isNoTest := func(part *step) bool { return !scope.IsOnTests(part.rest) }
	for _, s := range steps {
		all = append(all, s)
		if slices.ContainsFunc(s.body, isWork) && !slices.ContainsFunc(s.parts, isNoTest) && !scope.IsOnTests(s.rest) {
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
