package foreign

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// status returns what a section says under the label or the heading "Status". That of a document may be in its
// front matter.
func (s *section) status() string {
	isStatus := patterns().status.MatchString
	for _, sub := range s.subs {
		if lines := proseOf(sub.body); isStatus(sub.rest) && lines != nil {
			return lines[0].text
		}
	}
	if len(s.body) > 0 && s.body[0].Line == 1 && s.body[0].Kind == syntax.Fence {
		return cmp.Or(valueOf(isStatus, linesOf(s.body[:1])), valueOf(isStatus, proseOf(s.body)))
	}
	return cmp.Or(valueOf(isStatus, proseOf(slices.DeleteFunc(slices.Clone(s.body), hasBox))), s.banner())
}

// banner returns the status that a document shows with no label: in brackets after its title, or in bold under it.
func (s *section) banner() string {
	if s.parent != nil {
		return ""
	}
	if _, remark, found := strings.Cut(s.heading.Text, " ("); found && saysFinished(remark) {
		return remark
	}
	if len(s.body) == 0 {
		return ""
	}
	first := strings.TrimLeft(s.body[0].Text, "> ")
	bold, isBold := strings.CutPrefix(first, "**")
	if _, _, isLabel := syntax.CutLabel(first); !isBold || isLabel {
		return ""
	}
	text, _, _ := strings.Cut(bold, "**")
	return text
}

// isSignedOff reports a phase or a step with a line such as "**Phase 1 complete**".
func (s *section) isSignedOff() bool {
	return s.word != "" && slices.ContainsFunc(s.blocks(), func(b syntax.Block) bool {
		if b.Kind != syntax.Paragraph || len(b.Text) > longestTitle {
			return false
		}
		c := captionOf(b.Text)
		return c.word == s.word && c.id == s.id && !strings.Contains(c.rest, ":") && saysFinished(c.rest)
	})
}

// checksOf lists the boxes under a heading, but for prerequisites, and manual checks, which plans leave open.
func (r *Reader) checksOf(s *section) []*step {
	isOther := false
	blocks := slices.DeleteFunc(s.blocks(), func(b syntax.Block) bool {
		if isHeading(b) || b.Kind == syntax.Paragraph {
			isOther = patterns().notCheck.MatchString(syntax.WithoutBold(b.Text))
		}
		return isOther
	})
	return withParts(r.boxesIn(blocks, false, 0).steps)
}

// tickChecked ticks the steps of a phase that have no boxes, if most of its checks are ticked. Nobody ticks
// those before the work is there.
func (r *Reader) tickChecked() {
	var done, begun []int
	for _, st := range r.stages {
		steps := withParts(st.steps)
		hasBoxes := func(s *step) bool { return s.boxed || slices.ContainsFunc(s.body, hasBox) }
		if !st.isNumbered() || !slices.ContainsFunc(steps, isOpen) || slices.ContainsFunc(steps, hasBoxes) {
			continue
		}
		switch checks := r.checksOf(st.section); {
		case areMostlyTicked(checks):
			tickUnmarked(steps)
			done = append(done, st.section.heading.Line)
		case slices.ContainsFunc(checks, isTicked):
			begun = append(begun, st.section.heading.Line)
		}
	}
	r.guessAt(done, "the tasks of a phase are done if most of its checks, other than manual ones, are ticked")
	r.guessAt(begun, "the tasks of a phase with only a few ticked checks are still to do, though they may be done")
}

// saysFinished reports a status such as "Complete", but not "Complete except for the tests".
func saysFinished(status string) bool {
	p := patterns()
	return p.finishedStatus.MatchString(status) && !p.reservation.MatchString(status)
}

// isFinished reports whether it, or a section above it, says that the work is done.
func (s *section) isFinished() bool { return s != nil && (s.ticked || s.parent.isFinished()) }

// tickUntracked ticks all that stands under a ticked box, where nobody has kept track of it. That box may be a task,
// or end the heading of a phase. Parts such as 2.1 are kept track of, by the tools that write them.
func (r *Reader) tickUntracked() {
	var lines []int
	isTracked := func(s *step) bool { return s.ticked || s.inOtherState || s.parent != nil && s.isPartOf(s.parent) }
	tick := func(steps []*step) {
		if slices.ContainsFunc(steps, isTracked) {
			return
		}
		for _, s := range steps {
			s.ticked = true
			lines = append(lines, s.line)
		}
	}
	for _, st := range r.stages {
		if st.isNumbered() && strings.HasSuffix(strings.TrimSuffix(st.section.whole, "`"), "[x]") {
			tick(withParts(st.steps))
		}
	}
	for _, s := range r.steps() {
		if s.ticked {
			tick(withParts(s.parts))
		}
	}
	r.guessAt(lines, "the tasks under a ticked box are done, since none of them is ticked on its own")
}

// tickFiledAway ticks all of a plan that has no boxes or ticks, if its file was moved to a folder such as completed/.
func (r *Reader) tickFiledAway(name string) {
	folder := filepath.Base(filepath.Dir(name))
	if !saysFinished(folder) || patterns().notBegun.MatchString(r.root.status()) {
		return
	}
	if r.allBoxes(r.root) != nil || slices.ContainsFunc(r.steps(), isTicked) {
		return
	}
	tickUnmarked(r.steps())
	r.guess("a plan with no boxes in the folder %q is done", folder)
}

// tickUnmarked spares the steps that say themselves that they are not done.
func tickUnmarked(steps []*step) {
	for _, s := range steps {
		s.ticked = s.ticked || !s.saysNotDone()
	}
}
