package foreign

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
)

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
	boxed := r.boxedParts[s.parent]
	isLastList := boxed > 1 && boxed == len(s.parent.subs)-1 && patterns().checking.MatchString(s.whole)
	isOneOfPhases := s.id != "" && boxed > 0 && !patterns().doneWhen.MatchString(s.rest) || isLastList
	f := r.boxesIn(s.body, r.boxesAreNamed || s.subject == aboutCriteria && !isOneOfPhases || r.isBesideChanges(s), 0)
	if s.id == "" && f.steps != nil && lists.Count(f.steps, r.namesBoxedPhase) == len(f.steps) {
		return finding{left: s.body}
	}
	return f
}

// isBesideChanges reports a part of a phase whose work is under a heading such as "Changes", with no boxes.
func (r *Reader) isBesideChanges(s *section) bool {
	return r.unboxedChanges[s.parent] && s.id == "" && !s.isChapterOnWork()
}

// namesBoxedPhase reports a box that only sums up a phase which has boxes of its own.
func (r *Reader) namesBoxedPhase(s *step) bool { return r.boxedPhases[stageIn(s.whole)] }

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
	coversAll := areMostlyTicked(steps) || slices.ContainsFunc(steps, isTicked) && len(steps) >= len(others)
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
	return s.word != "" && r.headings[s.word+s.id] > 1
}

func countStepsOfWork(s *section) int {
	return lists.Count(s.all(), func(sub *section) bool { return isNumbered(sub) && sub.subject == aboutWork })
}
