package foreign

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// A Form is the manner in which a file marks its tasks.
type Form string

// The forms.
const (
	BoxForm     Form = "boxes"
	HeadingForm Form = "headings"
	ListForm    Form = "list"
	TableForm   Form = "table"
)

// A manner is one way to find the tasks of a document.
type manner struct {
	form Form
	// tasks says what they are, for the person who checks the guess.
	tasks string
	// isStep picks the sections that are tasks as a whole, and find takes tasks out of the others.
	isStep func(*section) bool
	find   func(*section) finding
	// accepts, if set, may turn down what was found.
	accepts func(*draft) bool
	// isDoubtful is set for one that finds something in nearly any document.
	isDoubtful bool
}

// manners lists them from the surest to the least sure. The first that finds a task is taken.
func (r *Reader) manners() []manner {
	const numbered, doubt = "the numbered headings", ", though none is called work"
	marked := []manner{
		{form: HeadingForm, tasks: `the headings such as "Task 1"`, isStep: r.isTaskSection, find: r.boxesWithIDs, accepts: r.outnumbersProgress},
		{form: BoxForm, tasks: `the boxes under "Progress"`, find: r.progressBoxes, accepts: r.tracksAllWork},
		{form: BoxForm, tasks: "the boxes", find: r.workBoxes, accepts: r.isNoSideList},
		{form: ListForm, tasks: `the items such as "T1"`, find: r.namedItems, accepts: hasSeveral},
		{form: TableForm, tasks: `the rows such as "T1"`, find: namedRows, accepts: hasSeveral},
		{
			form: ListForm, tasks: "the items that each phase lists",
			isStep: r.listsNoTasks, find: r.listedTasks, accepts: isMostlyListed,
		},
		{form: HeadingForm, tasks: numbered, isStep: isNamedStep},
		{form: ListForm, tasks: "the numbered items of each section", find: r.chapterItems, accepts: r.fillsChapters},
	}
	unmarked := []manner{
		{form: TableForm, tasks: "the rows of the table" + doubt, find: rowsOutsideNotes, accepts: (*draft).hasIDs},
		{form: HeadingForm, tasks: numbered + doubt, isStep: isNumberedStep, accepts: areNoChapters},
		{form: HeadingForm, tasks: "the headings of a schedule", isStep: isNumbered, accepts: areNoChapters},
		{form: HeadingForm, tasks: numbered + doubt, isStep: isCounted, accepts: hasSeveral},
		{form: BoxForm, tasks: "the boxes, though they look like criteria", find: r.anyBoxes},
		{form: ListForm, tasks: "the numbered items" + doubt, find: r.looseItems, isDoubtful: true},
		{form: HeadingForm, tasks: "unclear, so the whole file is one", isStep: isDocument, isDoubtful: true},
	}
	return slices.Concat(marked, r.mannersOf(aboutWork), r.mannersOf(aboutApproach), unmarked)
}

// mannersOf lists those that look only in the sections on one subject, such as "Steps" or "Changes".
func (r *Reader) mannersOf(about subject) []manner {
	const where = " of the section on the work"
	heads := func(s *section) bool { return s != nil && s.ownSubject == about && s.word == "" }
	isStep := func(s *section) bool { return s.subject == about && isNumberedStep(s) }
	isPart := func(s *section) bool { return heads(s.parent) && s.ownSubject == unknownSubject }
	items := func(wanted func(syntax.Block) bool) func(*section) finding {
		return func(s *section) finding {
			return r.itemsIn(s, func(b syntax.Block, label string) bool {
				return heads(s) && wanted(b) && !patterns().notTasks.MatchString(label)
			})
		}
	}
	rows := func(s *section) finding {
		if s.subject != about {
			return finding{left: s.body}
		}
		return rowsIn(s)
	}
	return []manner{
		{form: HeadingForm, tasks: "the numbered headings", isStep: isStep},
		{form: ListForm, tasks: "the numbered items" + where, find: items(isNumberedItem)},
		{form: TableForm, tasks: "the rows of the table" + where, find: rows},
		{form: HeadingForm, tasks: "the headings" + where + ", since nothing is numbered", isStep: isPart},
		{form: ListForm, tasks: "the items" + where + ", since nothing is numbered", find: items(isItem)},
	}
}

// isTaskHeading reports a "Task 3" whose boxes, if it has any, are its steps or criteria and have no ids of their own.
func (r *Reader) isTaskHeading(s *section) bool {
	return s.namesTask() && !s.hasBelow((*section).namesTask) && !slices.ContainsFunc(r.allBoxes(s), (*step).namesTask)
}

// isTaskSection also takes a last "Part C" that has boxes, where the parts before it have tasks.
func (r *Reader) isTaskSection(s *section) bool {
	if r.isTaskHeading(s) {
		return true
	}
	if !r.groupWords[s.word] || s.hasBelow((*section).namesTask) {
		return false
	}
	boxes := r.allBoxes(s)
	return boxes != nil && !slices.ContainsFunc(boxes, (*step).namesTask)
}

// outnumbersProgress turns down headings where the boxes of a section "Progress" or "Tasks" keep track of all the work.
func (r *Reader) outnumbersProgress(d *draft) bool {
	return !slices.ContainsFunc(r.root.subs, func(s *section) bool {
		isTracker := patterns().progress.MatchString(s.rest) || patterns().taskList.MatchString(s.rest)
		return isTracker && !d.found[s].hasWork && len(r.allBoxes(s)) >= len(d.steps())
	})
}

// boxesWithIDs finds the boxes that are tasks beside headings that are.
func (r *Reader) boxesWithIDs(s *section) finding {
	f := r.boxesIn(s.body, true, 0)
	isNoTask := func(box *step) bool { return r.headed[box.id] || !box.namesTask() }
	if len(r.headed) == 0 || slices.ContainsFunc(f.steps, isNoTask) {
		return finding{left: s.body}
	}
	return f
}

// workBoxes leaves out the checklists of criteria. Where most boxes have an id such as T001, one without is such.
// Beside other numbered sections with boxes, "5. Validation" is work, and so is "Validation" where all others are.
func (r *Reader) workBoxes(s *section) finding {
	lists := r.boxedParts[s.parent]
	isLastList := lists > 1 && lists == len(s.parent.subs)-1 && patterns().checking.MatchString(s.whole)
	isOneOfPhases := s.id != "" && lists > 0 || isLastList
	return r.boxesIn(s.body, r.boxesAreNamed || s.subject == aboutCriteria && !isOneOfPhases, 0)
}

// progressBoxes finds those of a main section "Progress".
func (r *Reader) progressBoxes(s *section) finding {
	if s.parent == nil || !patterns().progress.MatchString(s.chapter().rest) {
		return finding{left: s.body}
	}
	return r.workBoxes(s)
}

// tracksAllWork reports that the work is ticked off in one list, while a second list of it was never touched.
func (r *Reader) tracksAllWork(d *draft) bool {
	var others []*step
	for _, s := range r.root.all() {
		if !d.found[s].hasWork {
			others = append(others, withParts(r.workBoxes(s).steps)...)
		}
	}
	steps := d.steps()
	ticked := countOf(steps, isTicked)
	coversAll := ticked*2 > len(steps) || ticked > 0 && len(steps) >= len(others)
	return others != nil && !slices.ContainsFunc(others, isTicked) && coversAll
}

func (r *Reader) anyBoxes(s *section) finding { return r.boxesIn(s.body, false, 0) }

// isNoSideList turns down boxes that are only a checklist beside the numbered headings that hold the work.
func (r *Reader) isNoSideList(d *draft) bool {
	steps, boxed := countStepsOfWork(r.root), 0
	for _, st := range d.stages {
		if st.section.isChapterOnWork() || r.repeatsPhase(st.section) {
			return true
		}
		if st.isNumbered() {
			boxed += countStepsOfWork(st.section)
		}
	}
	return d.hasIDs() || steps <= 1 || boxed*2 >= steps
}

// repeatsPhase reports a second "Phase 1", as a checklist at the end of a plan has.
func (r *Reader) repeatsPhase(s *section) bool {
	isFirst := func(other *section) bool { return other != s && other.word == s.word && other.id == s.id }
	return s.word != "" && r.root.hasBelow(isFirst)
}

func countStepsOfWork(s *section) int {
	isOther := func(sub *section) bool { return !isNumbered(sub) || sub.subject != aboutWork }
	return len(slices.DeleteFunc(s.all(), isOther))
}

// listedTasks finds what a "Phase 2" lists: its numbered items, those under its heading or label "Tasks", or a table.
func (r *Reader) listedTasks(s *section) finding {
	p := patterns()
	isList := s.parent != nil && p.taskList.MatchString(strings.TrimSuffix(s.whole, ":")) && isPhase(s.parent)
	if !isList && !isPhase(s) {
		return finding{left: s.body}
	}
	f := r.itemsIn(s, func(b syntax.Block, label string) bool {
		isOther := p.notTasks.MatchString(label) || p.background.MatchString(label)
		return p.taskList.MatchString(label) || !isOther && (isNumberedItem(b) || isList && label == "")
	})
	if f.steps == nil {
		return rowsIn(s)
	}
	return f
}

// isPhase reports a "Phase 2" with no numbered headings under it.
func isPhase(s *section) bool {
	return s.isCalled(plainPhaseWords) && isNamedStep(s)
}

// listsNoTasks reports a phase or a step that is a task as a whole, beside phases that list theirs.
func (r *Reader) listsNoTasks(s *section) bool {
	hasList := func(s *section) bool { return r.listedTasks(s).steps != nil }
	return isNamedStep(s) && (!isPhase(s) || !hasList(s) && !s.hasBelow(hasList))
}

// isMostlyListed turns down a list in only a few phases, which tells how those are done.
func isMostlyListed(d *draft) bool {
	listing, whole := 0, 0
	for _, f := range d.found {
		if f.isStep {
			whole++
		} else if f.steps != nil {
			listing++
		}
	}
	return listing >= whole
}

// isNumbered reports the innermost of numbered headings, unless one above has taken it in.
func isNumbered(s *section) bool {
	return s.id != "" && !s.isAside() && !patterns().noWork.MatchString(s.rest) && !s.parent.isAside() && !s.isChapterOnWork() &&
		(s.takesInNumbered() || !s.hasBelow(isNumbered))
}

// takesInNumbered reports a "Step 2" that is not split into 2.1 and 2.2, or a "2." with much text before its 2a.
func (s *section) takesInNumbered() bool {
	const several = 3
	isPart := func(sub *section) bool { return strings.HasPrefix(sub.id, s.id+".") }
	if s.isCalled(stepWords) {
		return !slices.ContainsFunc(s.subs, isPart)
	}
	return s.word == "" && len(s.body) >= several && len(s.subs) > 0 && s.subs[0].id == s.id+"a"
}

// isNumberedStep leaves out the weeks and sprints of a schedule.
func isNumberedStep(s *section) bool { return isNumbered(s) && !s.isCalled(timeWords) }

// areNoChapters turns down headings that are numbered in one series with several such as "Goal" and "Risks".
func areNoChapters(d *draft) bool {
	isOther := func(s *section) bool { return s.id == "" || !s.isAside() }
	return len(slices.DeleteFunc(slices.Clone(d.steps()[0].section.subs), isOther)) <= 1
}

// isCounted reports a heading such as "Gate 2: Sketches".
func isCounted(s *section) bool {
	return s.parent != nil && !s.isAside() && patterns().counted.MatchString(s.whole)
}

// isNamedStep reports one that is, or stands under, a heading such as "Step 1" or "Phase 1". A week is no step.
func isNamedStep(s *section) bool {
	named := s
	for named != nil && named.word == "" {
		named = named.parent
	}
	return named != nil && !named.isCalled(timeWords) && isNumbered(s)
}

// looseItems finds the numbered items that stand under no heading but the title.
func (r *Reader) looseItems(s *section) finding {
	return r.itemsIn(s, func(b syntax.Block, _ string) bool { return s.parent == nil && isNumberedItem(b) })
}

// chapterItems finds the numbered items that stand right under the main headings.
func (r *Reader) chapterItems(s *section) finding {
	return r.itemsIn(s, func(b syntax.Block, _ string) bool {
		return s.parent == r.root && !s.isAside() && isNumberedItem(b)
	})
}

// fillsChapters reports a document that is little else than lists of work.
func (r *Reader) fillsChapters(d *draft) bool {
	const several = 3
	isEmpty := func(s *section) bool { return !s.isAside() && !s.isOnOrder() && !d.found[s].hasWork }
	return len(d.stages) >= several && len(d.stages)*2 > len(r.root.subs) && !slices.ContainsFunc(r.root.subs, isEmpty)
}

// namedItems finds the items that have an id such as T1, and no box.
func (r *Reader) namedItems(s *section) finding {
	return r.itemsIn(s, func(b syntax.Block, _ string) bool {
		return !s.isAside() && !s.isOnOrder() && r.itemStep(b).namesTask()
	})
}

// namedRows finds the tables whose rows all have an id such as T1.
func namedRows(s *section) finding {
	f := rowsOutsideNotes(s)
	if s.isOnOrder() || countOf(f.steps, (*step).namesTask) < len(f.steps) {
		return finding{left: s.body}
	}
	return f
}

func hasSeveral(d *draft) bool { return len(d.steps()) > 1 }

func rowsOutsideNotes(s *section) finding {
	if s.isAside() {
		return finding{left: s.body}
	}
	return rowsIn(s)
}

func isDocument(s *section) bool { return s.parent == nil && s.subs != nil }
