package planfile

import (
	"cmp"
	"slices"
	"strings"
)

// An ordering makes steps wait for each other. It never closes a cycle, and ticked steps take no part in it.
type ordering struct {
	steps []*step
	byID  map[string]int
	// forward lists the lines of the steps that wait for a later one which is not their part. Without one no cycle can arise.
	forward []int
	// refused lists the lines of the steps with a stated dependency that could not be kept.
	refused []int
}

func newOrdering(steps []*step) *ordering {
	o := &ordering{steps: steps, byID: map[string]int{}}
	for i, s := range slices.Backward(steps) {
		o.byID[s.id] = i
	}
	for _, s := range steps {
		for _, part := range s.parts {
			if !part.optional {
				o.link(s, part)
			}
		}
	}
	return o
}

// link makes a step wait for another, and reports false if it cannot.
func (o *ordering) link(s, other *step) bool {
	if s.ticked || other.ticked || slices.Contains(s.waits, other) {
		return true
	}
	if other.phase > s.phase || o.forward != nil && other.reaches(s, map[*step]bool{}) {
		return false
	}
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

// named returns the steps that a text names by their ids, as in "T004, T006-T009".
func (o *ordering) named(text string) (steps []*step) {
	for _, m := range patterns().reference.FindAllStringSubmatch(text, -1) {
		first, known := o.byID[m[1]]
		last, ends := o.byID[cmp.Or(m[2], m[1])]
		if known && ends && first <= last {
			steps = append(steps, o.steps[first:last+1]...)
		}
	}
	return steps
}

// state adds what the file says that a step waits for. Its parts wait for that too.
func (o *ordering) state(s *step, others []*step) {
	for _, other := range others {
		if s.isWithin(other) || other.isWithin(s) {
			continue
		}
		if other.line > s.line {
			o.forward = append(o.forward, s.line)
		}
		for _, waiter := range withParts([]*step{s}) {
			if !o.link(waiter, other) {
				o.refused = append(o.refused, s.line)
			}
		}
	}
}

// readOwn follows a step's own words, such as "(depends on T012)" and "Blocked by: Task 2".
func (o *ordering) readOwn(s *step) {
	for _, line := range s.lines() {
		for _, m := range patterns().needs.FindAllStringSubmatch(strings.ReplaceAll(line, "`", ""), -1) {
			o.state(s, o.named(m[1]+m[2]))
		}
	}
}

// readProse follows sentences such as "T008 blocks T009". A plain number there could mean anything, so it names no task.
func (o *ordering) readProse(text string) {
	lettered := func(text string) []*step {
		return slices.DeleteFunc(o.named(text), func(s *step) bool { return !s.namesTask() || s.word != "" })
	}
	for _, line := range proseLines(text) {
		for clause := range strings.SplitSeq(strings.ReplaceAll(line, ". ", ";"), ";") {
			at := patterns().relation.FindAllStringSubmatchIndex(clause, 2)
			if len(at) != 1 {
				continue
			}
			first, then := lettered(clause[:at[0][0]+1]), lettered(clause[at[0][1]:])
			if dependsOn := at[0][2] >= 0; dependsOn {
				first, then = then, first
			}
			for _, s := range then {
				o.state(s, first)
			}
		}
	}
}

// chain makes each step wait for the one before. Neighbours under one heading that are marked [P] start
// together, and the next step waits for them all. Nothing waits for an optional one.
// It returns what a step after these would wait for.
func (o *ordering) chain(steps, before []*step) []*step {
	var group []*step
	for i, s := range steps {
		together := i > 0 && s.parallel && steps[i-1].parallel && s.section == steps[i-1].section
		if !together && group != nil {
			before = group
			group = nil
		}
		last := o.chain(s.parts, before)
		if s.ticked {
			if slices.ContainsFunc(withParts(s.parts), func(part *step) bool { return !part.ticked }) {
				group = append(group, last...)
			}
			continue
		}
		for _, other := range last {
			o.link(s, other)
		}
		if !s.optional {
			group = append(group, s)
		}
	}
	if group == nil {
		return before
	}
	return group
}
