package foreign

import (
	"slices"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// A stage is a phase as it is found.
type stage struct {
	section *section
	steps   []*step
	prose   []syntax.Block
}

func (st *stage) isNumbered() bool { return st.section.id != "" }

// A draft is a document sorted into phases, and the rest.
type draft struct {
	manner
	stages []*stage
	prose  []syntax.Block
	found  map[*section]finding
	// naming holds the boxes that name a stage, such as "milestone2", whose text then describes them.
	naming map[string][]*step
}

// A finding is what a manner makes of one section.
type finding struct {
	steps []*step
	left  []syntax.Block
	// isStep is set if the section is a task, and hasWork if it is one, or has one at any depth.
	isStep, hasWork bool
	// hasPhase is set if a numbered section right under it has tasks, and is not one itself.
	hasPhase bool
}

// isPlainChecklist reports boxes of which none has an id.
func (f finding) isPlainChecklist() bool {
	return f.steps != nil && !slices.ContainsFunc(f.steps, func(s *step) bool { return !s.boxed || s.id != "" })
}

// mostNaming bounds the boxes that get a copy of one text.
const mostNaming = 4

// draftOf sorts a document in one manner.
func (r *Reader) draftOf(m manner) *draft {
	d := &draft{manner: m, found: map[*section]finding{}, naming: map[string][]*step{}}
	if !r.search(r.root, d) {
		return d
	}
	d.place(r.root, nil)
	for _, st := range d.stages {
		st.steps = withFollowersAfter(nestByID(st.steps))
	}
	return d
}

// search reports whether a section has work at any depth.
func (r *Reader) search(s *section, d *draft) bool {
	if d.isStep != nil && d.isStep(s) {
		d.found[s] = finding{steps: []*step{r.headingStep(s)}, isStep: true, hasWork: true}
		return true
	}
	f := finding{left: s.body}
	if d.find != nil {
		f = d.find(s)
	}
	for _, st := range f.steps {
		st.section = s
		if name := stageIn(st.whole); name != "" && st.boxed && s.id == "" && len(d.naming[name]) < mostNaming {
			d.naming[name] = append(d.naming[name], st)
		}
	}
	f.hasWork = f.steps != nil
	for _, sub := range s.subs {
		f.hasWork = r.search(sub, d) || f.hasWork
		f.hasPhase = f.hasPhase || sub.id != "" && d.found[sub].hasWork && !d.found[sub].isStep
	}
	d.found[s] = f
	return f.hasWork
}

// place gives each block of a section its home. A numbered section with work is one phase, with all under it.
// Any other is a phase if it has tasks of its own, and else describes the phase or the plan that it is in.
func (d *draft) place(s *section, within *stage) {
	f := d.found[s]
	if !f.hasWork && !s.isAside() && d.describe(s.caption, s.withHeading()) {
		for _, sub := range s.all()[1:] {
			d.describe(sub.caption, sub.withHeading())
		}
		return
	}
	if within != nil && s.id != "" && f.isPlainChecklist() {
		within.steps = append(within.steps, groupOf(s, f))
		for _, sub := range s.subs {
			d.place(sub, within)
		}
		return
	}
	isPhase := s.id != "" && (!s.holdsPhases() || f.steps != nil)
	home := within
	switch {
	case f.isStep && within == nil:
		home = d.stageBeside(s)
	case within == nil && f.hasWork && (isPhase || f.steps != nil):
		home = d.open(s)
	}
	left := d.withoutDescriptions(s, f.left)
	if s.parent != nil && !f.isStep && (home == nil || home.section != s) {
		left = append([]syntax.Block{s.heading}, left...)
	}
	if home == nil || s.parent == nil {
		d.prose = append(d.prose, left...)
	} else {
		home.prose = append(home.prose, left...)
	}
	if f.steps != nil {
		home.steps = append(home.steps, f.steps...)
	}
	if f.isStep {
		return
	}
	for _, sub := range s.subs {
		if isPhase || s.parent != nil && !d.found[sub].hasWork {
			d.place(sub, home)
		} else {
			d.place(sub, within)
		}
	}
}

// describe gives the text on a stage to the boxes that name it, and reports whether there are any.
func (d *draft) describe(c caption, text []syntax.Block) bool {
	boxes := d.naming[stageName(c.word, c.id)]
	for _, box := range boxes {
		box.body = append(box.body, text...)
		if box.word == c.word && (box.runsOn || box.rest == "") && !c.runsOn && c.rest != "" { // the heading says more
			box.rest = c.rest
			box.runsOn = false
		}
	}
	return boxes != nil
}

// withoutDescriptions gives away the paragraphs such as "Milestone 2 adds …" of a section on the work, each with
// all that follows it up to the next.
func (d *draft) withoutDescriptions(s *section, blocks []syntax.Block) []syntax.Block {
	if len(d.naming) == 0 || s.subject != aboutWork {
		return blocks
	}
	var left []syntax.Block
	var about caption
	for _, b := range blocks {
		if b.Kind == syntax.Paragraph {
			if c := captionOf(b.Text); c.word != "" {
				about = c
				about.runsOn = true
			}
		}
		if !d.describe(about, []syntax.Block{b}) {
			left = append(left, b)
		}
	}
	return left
}

func (d *draft) open(s *section) *stage {
	d.stages = append(d.stages, &stage{section: s})
	return d.stages[len(d.stages)-1]
}

// stageBeside returns the phase of a heading that is a task, and stands in no numbered section.
func (d *draft) stageBeside(s *section) *stage {
	if s.parent == nil {
		return d.open(s)
	}
	if n := len(d.stages); n > 0 {
		// A heading whose level slipped goes on with the steps before it.
		last := d.stages[n-1]
		if last.section == s.parent || !last.isNumbered() && s.parent.parent == nil && last.steps[0].word == s.word {
			return last
		}
	}
	// "Phase 3" has no parts, where "Phase 2" has.
	if !s.namesTask() && d.found[s.parent].hasPhase {
		return d.open(s)
	}
	return d.open(s.parent)
}

func (d *draft) steps() (all []*step) {
	for _, st := range d.stages {
		all = append(all, withParts(st.steps)...)
	}
	return all
}

// rest lists the blocks that belong to no step.
func (d *draft) rest() []syntax.Block {
	rest := slices.Clone(d.prose)
	for _, st := range d.stages {
		rest = append(rest, st.prose...)
	}
	return rest
}

// hasIDs reports whether at least half of the outermost steps have one. A lone "S3: …" is only a title.
func (d *draft) hasIDs() bool {
	balance := 0
	for _, st := range d.stages {
		for _, s := range st.steps {
			if s.id != "" {
				balance++
			} else {
				balance--
			}
		}
	}
	return balance >= 0
}
