package foreign

import (
	"slices"

	"github.com/stint/stint/workflow/transfer/planfile/scope"
	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// scopes finds the places that each step works in, and tells of the steps for which that is not known.
func (r *Reader) scopes(project []string) map[*step][]string {
	steps := r.steps()
	ofSections := map[*section]scope.Finding{r.root: r.filesOfPlan()}
	for _, s := range r.root.all()[1:] {
		if f := r.found[s]; f.hasWork && !f.isStep {
			labels := slices.DeleteFunc(slices.Clone(f.left), func(b syntax.Block) bool { return !isFilesLabel(b) })
			ofSections[s] = scope.Find(s.rest, typed(labels)).Within(ofSections[s.parent])
		}
	}
	ofSteps := map[*step]scope.Finding{}
	all := []scope.Finding{scope.Find("", typed(r.rest()))}
	for _, s := range steps {
		outer := ofSections[s.section]
		if s.parent != nil {
			outer = ofSteps[s.parent]
		}
		ofSteps[s] = scope.Find(s.rest, typed(s.body)).Within(outer)
		all = append(all, ofSteps[s])
	}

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
	r.guessAt(unscoped, "a task that names no path has no scope, and runs alone")
	r.guessAt(narrowed, "a path that a task seems only to cite, or leaves off its list of files, is not in its scope")
	return scopes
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
			blocks = append(blocks, s.blocks()...)
		}
	}
	return scope.Find("", typed(blocks))
}
