package foreign

import (
	"slices"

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

func hasSeveral(d *draft) bool { return len(d.steps()) > 1 }
