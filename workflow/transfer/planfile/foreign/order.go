package foreign

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// These keep the links between steps, and the search for cycles, in proportion to the file.
const (
	// mostTogether bounds the steps that start together, and those that one line names.
	mostTogether = 100
	// mostReordered bounds the plans in which a step may wait for a later one.
	mostReordered = 1000
)

// order makes the steps wait for each other, and returns the phases that each phase waits for. What the file states
// comes first. Where it states nothing that can be followed, its own order holds, which is always safe.
func (r *Reader) order() [][]int {
	o := newOrdering(r.steps())
	o.readSteps()
	onOrder, other := r.linesOnOrder()
	o.readSentences(slices.Concat(onOrder, other))
	o.readSequences(onOrder)
	o.readWaves(onOrder)
	o.readArrows(onOrder)
	r.guess("each phase waits for the one before, and so does each task, but for neighbours under one heading that are marked [P]")
	for _, st := range r.stages {
		o.chain(st.steps, nil)
		o.chainOptional(st.steps)
		o.placeAfterStart(st.steps)
	}
	waits := o.orderPhases(r.stages, onOrder)
	r.guessAt(o.followed, "what the file says of the order comes first")
	r.guessAt(r.unfollowed(o), "what else it says of the order is not followed")
	r.guessAt(o.refused, "a dependency on later work that cannot be kept, such as a cycle, is left out")
	return waits
}

// linesOnOrder returns the lines under a heading or a label on the order, and the other prose that belongs to no step.
func (r *Reader) linesOnOrder() (onOrder, other []line) {
	for _, s := range r.root.all() {
		if s.isOnOrder() {
			onOrder = append(onOrder, linesOf(r.found[s].left)...)
			continue
		}
		for _, l := range proseOf(r.found[s].left) {
			if label, _, ok := syntax.CutLabel(l.text); ok && patterns().ordering.MatchString(label) {
				onOrder = append(onOrder, l)
			} else {
				other = append(other, l)
			}
		}
	}
	return onOrder, other
}

// unfollowed lists the headings that speak of the order, and of which not every line was followed. Elsewhere it
// lists the headings and lines that say that some of the work is parallel.
func (r *Reader) unfollowed(o *ordering) (lines []int) {
	isFollowed := map[int]bool{}
	for _, number := range o.followed {
		isFollowed[number] = true
	}
	saysMore := func(l line) bool {
		isOnWork := phaseNamesIn(l.text) != nil || o.named(l.text, false) != nil || patterns().wave.MatchString(l.text)
		isOnWork = isOnWork || patterns().someWork.MatchString(l.text)
		return isOnWork && !isFollowed[l.number]
	}
	for _, s := range r.root.all() {
		f, isOutsideSteps := r.found[s]
		switch {
		case !isOutsideSteps || strings.Contains(strings.ToLower(s.whole), "example"):
		case f.hasWork && patterns().together.MatchString(s.whole):
			lines = append(lines, s.heading.Line)
		case !f.hasWork && s.isOnOrder() && !s.parent.isOnOrder() && slices.ContainsFunc(linesOf(s.blocks()), saysMore):
			lines = append(lines, s.heading.Line)
		case !s.isOnOrder() && !slices.ContainsFunc(f.steps, func(s *step) bool { return s.parallel }):
			for _, l := range proseOf(f.left) {
				if patterns().together.MatchString(l.text) && saysMore(l) {
					lines = append(lines, l.number)
				}
			}
		}
	}
	return lines
}

// An ordering makes steps wait for each other. It never closes a cycle, and ticked steps take no part in it.
type ordering struct {
	steps []*step
	byID  map[string]int
	links map[[2]*step]bool
	// goesForward is set once a step waits for a later one which is not its part. Until then no cycle can arise.
	goesForward bool
	// followed lists the lines whose order was taken, and refused those with a dependency that could not be kept.
	followed, refused []int
}

func newOrdering(steps []*step) *ordering {
	o := &ordering{steps: steps, byID: map[string]int{}, links: map[[2]*step]bool{}}
	for i, s := range slices.Backward(steps) {
		o.byID[s.id] = i
	}
	delete(o.byID, "")
	for _, s := range steps {
		for _, part := range s.parts {
			if !part.optional || s.optional {
				o.link(s, part)
			}
		}
	}
	return o
}

// link makes a step wait for another, and reports false if it cannot.
func (o *ordering) link(s, other *step) bool {
	if s.ticked || other.ticked || o.links[[2]*step{s, other}] {
		return true
	}
	if other.phase > s.phase || o.goesForward && other.reaches(s, map[*step]bool{}) {
		return false
	}
	o.links[[2]*step{s, other}] = true
	s.waits = append(s.waits, other)
	return true
}

func (s *step) reaches(goal *step, seen map[*step]bool) bool {
	if seen[s] {
		return false
	}
	seen[s] = true
	return s == goal || slices.ContainsFunc(s.waits, func(next *step) bool { return next.reaches(goal, seen) })
}

func (s *step) isWithin(other *step) bool {
	return s != nil && (s == other || s.parent.isWithin(other))
}

// state adds what a line says that a step waits for. Its parts wait for that too.
func (o *ordering) state(s *step, others []*step, at int) {
	for _, other := range others {
		if s.isWithin(other) || other.isWithin(s) {
			continue
		}
		if other.line > s.line && len(o.steps) > mostReordered {
			o.refused = append(o.refused, at)
			continue
		}
		o.goesForward = o.goesForward || other.line > s.line
		for _, waiter := range withParts([]*step{s}) {
			if !o.link(waiter, other) {
				o.refused = append(o.refused, at)
			}
		}
	}
}
