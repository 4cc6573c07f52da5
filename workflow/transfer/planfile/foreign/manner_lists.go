package foreign

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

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
	if s.isOnOrder() || lists.Count(f.steps, (*step).namesTask) < len(f.steps) {
		return finding{left: s.body}
	}
	return f
}

func rowsOutsideNotes(s *section) finding {
	if s.isAside() {
		return finding{left: s.body}
	}
	return rowsIn(s)
}
