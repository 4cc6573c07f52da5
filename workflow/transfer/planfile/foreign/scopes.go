package foreign

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/transfer/planfile/scope"
	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// scopes finds the places that each step works in, and tells of the steps for which that is not known.
func (r *Reader) scopes(project []string) map[*step][]string {
	steps, ofPlan := r.steps(), r.filesOfPlan()
	ofSteps := r.findings(ofPlan)
	for _, st := range r.stages {
		shareList(withParts(st.steps), scope.Find("", typed(st.prose)).Listed(), ofSteps)
	}
	if len(r.stages) == 1 && !slices.ContainsFunc(steps, isTicked) {
		shareList(steps, ofPlan.Listed(), ofSteps)
	}
	all := lists.Map(steps, func(s *step) scope.Finding { return ofSteps[s] })
	r.tellOfOtherFiles(all)
	all = append(all, scope.Find("", typed(r.rest())))

	layout, scopes := scope.NewLayout(project, all), map[*step][]string{}
	var unscoped, narrowed []int
	for _, s := range steps {
		places, leavesOut := layout.Scope(ofSteps[s])
		scopes[s] = places
		switch {
		case s.ticked:
		case leavesOut:
			narrowed = append(narrowed, s.line)
		case places == nil:
			unscoped = append(unscoped, s.line)
		}
	}
	r.guessAt(unscoped, "a task that names no path for its work has no scope, and runs alone")
	r.guessAt(narrowed, "a path that a task seems only to cite is not in its scope")
	return scopes
}

// findings reads what each step says of paths, and what it takes from the step or the headings above it.
func (r *Reader) findings(ofPlan scope.Finding) map[*step]scope.Finding {
	ofSections := map[*section]scope.Finding{r.root: ofPlan}
	for _, s := range r.root.all()[1:] {
		if f := r.found[s]; f.hasWork && !f.isStep {
			labels := slices.DeleteFunc(slices.Clone(f.left), func(b syntax.Block) bool { return !isFilesLabel(b) })
			ofSections[s] = scope.Find(s.rest, typed(labels)).Within(ofSections[s.parent])
		}
	}
	ofSteps := map[*step]scope.Finding{}
	for _, s := range r.steps() {
		outer := ofSections[s.section]
		if s.parent != nil {
			outer = ofSteps[s.parent]
		}
		ofSteps[s] = scope.Find(s.rest, typed(s.body)).Within(outer)
	}
	return ofSteps
}

// mostShared bounds the steps that get a copy of a list of files, and the files of that list.
const mostShared = 100

// shareList finds a home for the files that a phase lists, and none of its steps names. The steps that name no path
// get the whole list. If there are no such steps, every step gets those files.
func shareList(steps []*step, list scope.Finding, findings map[*step]scope.Finding) {
	if list.Len() == 0 || list.Len() > mostShared || len(steps) > mostShared {
		return
	}
	unnamed := list.Without(scope.NamedBy(lists.Map(steps, func(s *step) scope.Finding { return findings[s] })))
	if !unnamed.NamesPath() {
		return
	}
	takers := slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return findings[s].NamesPath() })
	if len(takers) == 0 {
		takers, list = steps, unnamed
	}
	for _, s := range takers {
		findings[s] = findings[s].With(list)
	}
}

// tellOfOtherFiles points at the sections outside the phases that list files to change, which no step names.
func (r *Reader) tellOfOtherFiles(steps []scope.Finding) {
	if !slices.ContainsFunc(r.steps(), isOpen) {
		return
	}
	named := scope.NamedBy(steps)
	var lines []int
	for _, s := range r.root.subs {
		if f, isOutsideSteps := r.found[s]; !isOutsideSteps || f.hasWork {
			continue
		}
		if scope.Find("", typed(s.withHeading())).Listed().Without(named).NamesPath() {
			lines = append(lines, s.heading.Line)
		}
	}
	r.guessAt(lines, "it is unclear which task changes some of the files that the plan lists, so they are in no scope")
}

func isFilesLabel(b syntax.Block) bool {
	label, _, ok := syntax.CutLabel(b.Text)
	return ok && patterns().files.MatchString(label)
}

// filesOfPlan reads the sections such as "Files to modify". If they name just one, each task works on that.
func (r *Reader) filesOfPlan() scope.Finding {
	var blocks []syntax.Block
	for _, s := range r.root.subs {
		if patterns().files.MatchString(s.whole) {
			blocks = append(blocks, s.withHeading()...)
		}
	}
	return scope.Find("", typed(blocks))
}
