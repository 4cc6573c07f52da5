package foreign

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
)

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

// isPhase reports a "Phase 2" with no numbered headings under it.
func isPhase(s *section) bool {
	return s.isCalled(plainPhaseWords) && isNamedStep(s)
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
	return lists.Count(d.steps()[0].section.subs, func(s *section) bool { return s.id != "" && s.isAside() }) <= 1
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

func isDocument(s *section) bool { return s.parent == nil && s.subs != nil }
