package foreign

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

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
	// isNotBegun is set if its own status says so.
	isNotBegun bool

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
	s := &step{caption: captionOf(text.Line(name)), line: b.Line, body: body}
	if m := patterns().idComment.FindStringSubmatch(rest); m != nil {
		s.id = cmp.Or(s.id, m[1])
	}
	return s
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
				st.ticked = st.ticked || !st.boxed && !st.saysNotDone() && s.isFinished()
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

// headingStep makes a step of a whole section. It is done if its heading or its status says so, or all its checks do.
// Most of them are enough in a phase whose changes have no boxes.
func (r *Reader) headingStep(s *section) *step {
	st := &step{caption: s.caption, line: s.heading.Line, body: s.blocks(), section: cmp.Or(s.parent, s)}
	if s.parent == nil {
		st.whole = cmp.Or(syntax.WithoutBold(s.heading.Text), "Carry out the plan")
		st.rest = st.whole
	}
	boxes := r.checksOf(s)
	st.takeStatus(valueOf(patterns().status.MatchString, proseOf(st.body)))
	ticked := lists.Count(boxes, isTicked)
	isChecked := ticked > 0 && ticked == len(boxes) || r.unboxedChanges[s] && areMostlyTicked(boxes)
	isUntouched := boxes != nil && ticked == 0 // then a ✅ in the heading above it may be an ornament
	st.ticked = st.ticked || s.isFinished() && !st.saysNotDone() && !isUntouched || isChecked
	return st
}

func (s *step) takeStatus(status string) {
	s.inOtherState = s.inOtherState || patterns().otherState.MatchString(status)
	s.isNotBegun = patterns().notBegun.MatchString(status)
	isDone := patterns().finished.MatchString(status) || saysFinished(status)
	s.ticked = s.ticked || isDone && !s.saysNotDone()
}

func isOpen(s *step) bool { return !s.ticked }

func isTicked(s *step) bool { return s.ticked }

func areMostlyTicked(steps []*step) bool { return lists.Count(steps, isTicked)*2 > len(steps) }

// saysNotDone reports a step whose own word stands against any tick that is only inferred.
func (s *step) saysNotDone() bool { return s.inOtherState || s.isNotBegun }

// withNumbers gives the items of a list their numbers for ids, if one of them names another by it.
func withNumbers(items []*step) {
	refers := func(s *step) bool { return patterns().needsNumber.MatchString(s.whole + "\n" + typed(s.body)) }
	if slices.ContainsFunc(items, refers) {
		for _, s := range items {
			s.id = cmp.Or(s.id, s.number)
		}
	}
}
