package foreign

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/transfer"
	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// IsSure reports what stint's own form never meant: tasks with ids, or headings that call themselves tasks or steps.
func (r *Reader) IsSure() bool {
	if r.form == BoxForm {
		return r.hasIDs()
	}
	return slices.ContainsFunc(r.steps(), func(s *step) bool { return s.namesTask() || s.isCalled(stepWords) })
}

// DiffersFrom reports whether stint's own form would misread the file: it would take notes for work, miss
// a box or a tick, or ignore the numbers of the phases.
func (r *Reader) DiffersFrom(own *transfer.PlanSpec) bool {
	// One heading such as "Testing" may well be a phase.
	hasNotes := lists.Count(r.root.subs, (*section).isAside) > 1
	steps := r.steps()
	hasTicks := slices.ContainsFunc(steps, isTicked)
	switch {
	case hasTicks && r.form != BoxForm:
		return true
	case r.isDoubtful:
		return hasNotes || lists.Count(own.Phases, func(p transfer.PhaseSpec) bool { return len(p.Tasks) == 0 }) > 1
	case own.HasEmptyPhase(), r.form == TableForm, r.form == ListForm && r.isStep != nil:
		return true
	case r.form != BoxForm:
		isNested := func(s *step) bool { return s.id != "" && s.section != r.root }
		return hasNotes || r.form == HeadingForm && slices.ContainsFunc(steps, isNested)
	}
	isPlainItem := func(b syntax.Block) bool { return isItem(b) && !captionOf(b.Text).boxed }
	mixed := slices.ContainsFunc(r.stages, func(st *stage) bool {
		return slices.ContainsFunc(st.section.body, isPlainItem)
	})
	return slices.ContainsFunc(r.stages, (*stage).isNumbered) || len(own.Phases) != len(r.stages) ||
		!mixed && (own.TaskCount() != len(steps) || hasTicks)
}
