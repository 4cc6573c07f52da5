package foreign

import "slices"

// chain makes each step wait for the one before. Neighbours under one heading that are marked [P] start
// together, and the next step waits for them all. So it does for those that the file has placed.
// No step waits for an optional one. It returns what a step after these would wait for.
func (o *ordering) chain(steps, before []*step) []*step {
	var group []*step
	for i, s := range steps {
		together := i > 0 && s.parallel && steps[i-1].parallel && s.section == steps[i-1].section &&
			len(group) < mostTogether
		start := before
		switch {
		case s.isPlaced:
			start = nil
			if group == nil {
				group = slices.Clone(before)
			}
		case !together && group != nil:
			before = group
			start = group
			group = nil
		}
		last := o.chain(s.parts, start)
		if s.ticked {
			if slices.ContainsFunc(withParts(s.parts), isOpen) {
				group = append(group, last...)
			}
			continue
		}
		group = append(group, o.waitFor(s, last)...)
		if !s.optional {
			group = append(group, s)
		}
	}
	if group == nil {
		return before
	}
	return group
}

// waitFor makes a step wait for those before it. Where the file has put one of them after it, the step waits for
// what that one follows. It returns those that were put after it.
func (o *ordering) waitFor(s *step, others []*step) (later []*step) {
	others = slices.Clone(others)
	for i := 0; i < len(others); i++ {
		if other := others[i]; other != s && !slices.Contains(later, other) && !o.link(s, other) {
			later = append(later, other)
			others = append(others, other.waits...)
		}
	}
	return later
}

// placeAfterStart makes the steps that the file has placed wait for those before the first of them, which its
// waves or its graph leave out.
func (o *ordering) placeAfterStart(steps []*step) {
	isPlaced := func(s *step) bool { return s.isPlaced }
	first := slices.IndexFunc(steps, func(s *step) bool { return slices.ContainsFunc(withParts([]*step{s}), isPlaced) })
	if first <= 0 || steps[first-1].optional {
		return
	}
	for _, s := range withParts(steps[first:]) {
		if s.isPlaced && s.waits == nil {
			o.link(s, steps[first-1])
		}
	}
}

// chainOptional makes each optional step wait for the last such before it, unless the file has placed it.
func (o *ordering) chainOptional(steps []*step) {
	var last *step
	for _, s := range withParts(steps) {
		if !s.optional || s.ticked {
			continue
		}
		if last != nil && !s.isPlaced && !s.isWithin(last) && (!s.parallel || !last.parallel) {
			o.link(s, last)
		}
		last = s
	}
}
