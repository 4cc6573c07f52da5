package planfile

import (
	"slices"
	"strings"
)

// A Form is the manner in which a file marks its tasks.
type Form string

// The forms.
const (
	JSONForm     Form = "json"
	OwnForm      Form = "markdown"
	BoxForm      Form = "boxes"
	HeadingForm  Form = "headings"
	StepListForm Form = "list"
)

// A manner is one way to find the tasks of a document.
type manner struct {
	form Form
	// tasks says what they are, for the person who checks the guess.
	tasks string
	// isStep picks the sections that are tasks as a whole, and find takes tasks out of the others.
	isStep func(*section) bool
	find   finder
}

// manners lists them from the surest to the least sure. The first that finds a task is taken.
func (r *foreignReader) manners() []manner {
	return []manner{
		{form: HeadingForm, tasks: `the headings such as "Task 1"`, isStep: r.isTaskHeading, find: r.numberedBoxes},
		{form: BoxForm, tasks: "the boxes", find: r.workBoxes},
		{form: StepListForm, tasks: "the items that each phase lists", isStep: r.isPhaseWithoutList, find: r.listedTasks},
		{form: HeadingForm, tasks: "the numbered headings", isStep: isNamedStep},
		{form: HeadingForm, tasks: "the numbered headings", isStep: isStepOfWork},
		{form: HeadingForm, tasks: "the numbered headings", isStep: isNumberedStep},
		{form: StepListForm, tasks: "the numbered items of the section on the work", find: r.workItems(isOrdered)},
		{form: HeadingForm, tasks: "the headings of the section on the work, since nothing is numbered", isStep: isPartOfWork},
		{
			form: StepListForm, tasks: "the items of the section on the work, since nothing is numbered",
			find: r.workItems(func(block) bool { return true }),
		},
		{form: BoxForm, tasks: "the boxes, though they look like criteria", find: r.anyBoxes},
	}
}

// isTaskHeading reports a "Task 3" whose boxes, if it has any, are its steps or criteria and have no ids of their own.
func (r *foreignReader) isTaskHeading(s *section) bool {
	if !s.namesTask() || slices.ContainsFunc(s.all()[1:], (*section).namesTask) {
		return false
	}
	boxes, _ := r.boxesIn(s.blocks(), false, 0)
	return !slices.ContainsFunc(boxes, func(box *step) bool { return box.namesTask() })
}

// numberedBoxes finds the boxes that are tasks beside headings that are.
func (r *foreignReader) numberedBoxes(s *section) ([]*step, []block) {
	steps, left := r.boxesIn(s.body, true, 0)
	isNoTask := func(box *step) bool { return r.headed[box.id] || !box.namesTask() }
	if len(r.headed) == 0 || slices.ContainsFunc(steps, isNoTask) {
		return nil, s.body
	}
	return steps, left
}

// workBoxes leaves out the checklists of criteria. Under a numbered heading, as "5. Validation", boxes are work.
// Where most boxes have an id such as T001, one without is none.
func (r *foreignReader) workBoxes(s *section) ([]*step, []block) {
	if r.boxesAreNamed {
		return r.boxesIn(s.body, true, 0)
	}
	inPhase := s.id != "" && slices.ContainsFunc(s.parent.subs, func(other *section) bool {
		return other != s && !other.isAside() && patterns().strayBox.MatchString(typed(other.blocks()))
	})
	return r.boxesIn(s.body, s.subject() == aboutCriteria && !inPhase, 0)
}

func (r *foreignReader) anyBoxes(s *section) ([]*step, []block) { return r.boxesIn(s.body, false, 0) }

// listedTasks finds the numbered items of a "Phase 2", or the items under its heading or label "Tasks".
func (r *foreignReader) listedTasks(s *section) (steps []*step, left []block) {
	isList := func(name string) bool { return strings.EqualFold(strings.Trim(name, " \n*_:"), "tasks") }
	underHeading := isList(s.whole) && s.parent.word == "phase"
	if s.word != "phase" && !underHeading || s.isInStep() {
		return nil, s.body
	}
	label := ""
	for _, b := range s.body {
		if b.kind == paragraph {
			label = b.text[strings.LastIndexByte(strings.TrimSpace(b.text), '\n')+1:]
		}
		if b.kind == item && (isList(label) || label == "" && (underHeading || isOrdered(b))) {
			if st := r.itemStep(b); st.whole != "" {
				steps = append(steps, st)
				continue
			}
		}
		left = append(left, b)
	}
	return steps, left
}

func (r *foreignReader) listsTasks(s *section) bool {
	return slices.ContainsFunc(s.all(), func(sub *section) bool {
		steps, _ := r.listedTasks(sub)
		return steps != nil
	})
}

// isPhaseWithoutList reports a phase, or a step of one, that is a task as a whole beside phases that list theirs.
func (r *foreignReader) isPhaseWithoutList(s *section) bool {
	return r.phasesHaveLists && isNamedStep(s) && !r.listsTasks(s)
}

// isNumberedStep reports the innermost of numbered headings, unless "Step 2" has taken it in.
func isNumberedStep(s *section) bool {
	return s.id != "" && !s.isAside() && (s.word == "step" || !slices.ContainsFunc(s.all()[1:], isNumberedStep))
}

// isStepOfWork leaves out the steps of a section such as "Verification".
func isStepOfWork(s *section) bool {
	return isNumberedStep(s) && s.subject() == aboutWork && !s.onlyNamesWork() && !s.parent.isAside()
}

// isNamedStep reports a step that is, or stands under, one such as "Step 1" or "Phase 1".
func isNamedStep(s *section) bool {
	named := s
	for named != nil && named.word == "" {
		named = named.parent
	}
	return named != nil && isStepOfWork(s)
}

// isSideList reports boxes that are only a checklist beside the numbered headings that hold the work.
func (r *foreignReader) isSideList(d *draft) bool {
	steps, boxed := countStepsOfWork(r.root), 0
	for _, st := range d.stages {
		if st.section.onlyNamesWork() {
			return false
		}
		if st.isNumbered() {
			boxed += countStepsOfWork(st.section)
		}
	}
	return !d.hasIDs() && steps > 1 && boxed*2 < steps
}

func countStepsOfWork(s *section) int {
	return len(slices.DeleteFunc(s.all(), func(sub *section) bool { return !isStepOfWork(sub) }))
}

func (s *section) isInStep() bool {
	return s.parent != nil && (s.parent.word == "step" || s.parent.isInStep())
}

// isRange reports a heading such as "Milestone 7.1–7.3", which is about several steps.
func (s *section) isRange() bool { return strings.IndexAny(s.rest, "0123456789") == 0 }

// onlyNamesWork reports a chapter such as "3. Implementation".
func (s *section) onlyNamesWork() bool { return s.word == "" && s.ownSubject() == aboutWork }

func isPartOfWork(s *section) bool {
	return s.parent != nil && s.parent.onlyNamesWork() && s.ownSubject() == unknownSubject
}

func isOrdered(b block) bool { return strings.IndexAny(strings.TrimSpace(b.raw), "0123456789") == 0 }

func (r *foreignReader) workItems(wanted func(block) bool) finder {
	return func(s *section) (steps []*step, left []block) {
		for _, b := range s.body {
			if b.kind == item && s.onlyNamesWork() && wanted(b) {
				if st := r.itemStep(b); st.whole != "" {
					steps = append(steps, st)
					continue
				}
			}
			left = append(left, b)
		}
		return steps, left
	}
}

// A stage is a phase as it is found.
type stage struct {
	section *section
	steps   []*step
	prose   []block
}

func (st *stage) isNumbered() bool { return st.section.id != "" }

// A draft is a document sorted into phases, and the rest.
type draft struct {
	manner
	stages []*stage
	prose  []block
	// named holds the boxes such as "Milestone 2", which a heading of the same name describes.
	named map[string]*step
}

// draftOf sorts a document in one manner.
func (r *foreignReader) draftOf(m manner) *draft {
	d := &draft{manner: m, named: map[string]*step{}}
	found := map[*section]finding{}
	r.search(r.root, m, found)
	for _, s := range r.root.all() {
		for _, st := range found[s].steps {
			if st.boxed && st.word != "" {
				d.named[st.word+st.id] = st
			}
		}
	}
	d.place(r.root, nil, found)
	for _, st := range d.stages {
		st.steps = nestByID(st.steps)
	}
	return d
}

// A finding is what a manner makes of one section.
type finding struct {
	steps []*step
	left  []block
	// isStep is set if the section is a task, and hasWork if it is one, or has one at any depth.
	isStep, hasWork bool
}

func (r *foreignReader) search(s *section, m manner, found map[*section]finding) {
	if s.parent != nil && m.isStep != nil && m.isStep(s) {
		st := r.headingStep(s)
		st.section = s.parent
		found[s] = finding{steps: []*step{st}, isStep: true, hasWork: true}
		return
	}
	f := finding{left: s.body}
	if m.find != nil {
		f.steps, f.left = m.find(s)
	}
	for _, st := range f.steps {
		st.section = s
	}
	f.hasWork = f.steps != nil
	for _, sub := range s.subs {
		r.search(sub, m, found)
		f.hasWork = f.hasWork || found[sub].hasWork
	}
	found[s] = f
}

// place gives each block of a section its home. A numbered section with work is one phase, with all under it.
// Any other is a phase if it has tasks of its own, and else describes the phase or the plan that it is in.
func (d *draft) place(s *section, within *stage, found map[*section]finding) {
	f := found[s]
	if box := d.named[s.word+s.id]; box != nil && !f.hasWork && !s.isRange() {
		box.body = slices.Concat(box.body, []block{s.heading}, s.blocks())
		if (box.runsOn || box.rest == "") && s.rest != "" { // the heading says more
			box.rest = s.title()
			box.runsOn = false
		}
		return
	}
	isChapter := s.id != "" && !s.onlyNamesWork() || s.id != "" && f.steps != nil
	home := within
	switch {
	case f.isStep && within == nil:
		home = d.stageBeside(s)
	case within == nil && f.hasWork && (isChapter || f.steps != nil):
		home = d.open(s)
	}
	if s.parent != nil && !f.isStep && (home == nil || home.section != s) {
		f.left = append([]block{s.heading}, f.left...)
	}
	if home == nil || s.parent == nil {
		d.prose = append(d.prose, f.left...)
	} else {
		home.prose = append(home.prose, f.left...)
	}
	if f.isStep || f.steps != nil {
		home.steps = append(home.steps, f.steps...)
	}
	if f.isStep {
		return
	}
	for _, sub := range s.subs {
		if isChapter || s.parent != nil && !found[sub].hasWork {
			d.place(sub, home, found)
		} else {
			d.place(sub, within, found)
		}
	}
}

func (d *draft) open(s *section) *stage {
	d.stages = append(d.stages, &stage{section: s})
	return d.stages[len(d.stages)-1]
}

// stageBeside returns the phase of a heading that is a task, and stands in no numbered section.
func (d *draft) stageBeside(s *section) *stage {
	if len(d.stages) == 0 {
		return d.open(s.parent)
	}
	switch last := d.stages[len(d.stages)-1]; {
	case last.section == s.parent:
		return last
	case last.section.parent == s.parent && !s.namesTask(): // "Phase 3" has no parts, and "Phase 2" had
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
