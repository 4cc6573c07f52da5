package foreign

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// A survey is what the manners need to know of the whole document.
type survey struct {
	// headed holds the ids of the headings that call themselves tasks, and groupWords the words such as "phase"
	// of the headings above them.
	headed, groupWords map[string]bool
	// headings counts those of each name such as "phase2", and boxedPhases holds the names with boxes of work.
	headings    map[string]int
	boxedPhases map[string]bool
	// boxedParts counts the headings right under each section that have boxes of work.
	boxedParts map[*section]int
	// unboxedChanges holds the phases that have a heading such as "Changes", with headings and no box under it.
	unboxedChanges map[*section]bool
	// boxesAreNamed is set if most boxes have ids such as T001.
	boxesAreNamed bool
}

func (r *Reader) takeSurvey() {
	r.survey = survey{
		headed: map[string]bool{}, groupWords: map[string]bool{}, headings: map[string]int{}, boxedPhases: map[string]bool{},
		boxedParts: map[*section]int{}, unboxedChanges: map[*section]bool{},
	}
	for _, s := range r.root.all()[1:] {
		r.headings[s.word+s.id]++
		if r.isTaskHeading(s) {
			r.headed[s.id] = true
			r.groupWords[s.parent.word] = s.parent.word != ""
		}
		switch hasBoxes := slices.ContainsFunc(s.blocks(), hasBox); {
		case hasBoxes && !s.isAside():
			r.boxedParts[s.parent]++
		case !hasBoxes && s.isChapterOnWork() && s.subs != nil && s.parent.isCalled(phaseWords):
			r.unboxedChanges[s.parent] = true
		}
		if s.isCalled(phaseWords) && slices.ContainsFunc(s.all(), r.hasBoxesOfWork) {
			r.boxedPhases[stageName(s.word, s.id)] = true
		}
	}
	boxes := r.allBoxes(r.root)
	r.boxesAreNamed = lists.Count(boxes, func(s *step) bool { return s.word == "" && s.namesTask() })*2 > len(boxes)
}

func (r *Reader) hasBoxesOfWork(s *section) bool {
	return !s.isAside() && r.boxesIn(s.body, false, 0).steps != nil
}

func hasBox(b syntax.Block) bool {
	return b.Kind != syntax.Fence && patterns().strayBox.MatchString(b.Raw)
}
