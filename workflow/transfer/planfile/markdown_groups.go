package planfile

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/transfer"
)

// A group is a heading with no work of its own, over those of some phases. As a phase it would never finish.
type group struct {
	transfer.PhaseSpec
	level int
	// first and end bound the phases under it. end is zero until a heading has closed the group.
	first, end int
}

func (r *markdownReader) closeGroups(level int) {
	for i := range r.groups {
		if g := &r.groups[i]; g.end == 0 && g.level >= level {
			g.end = len(r.Spec.Phases)
		}
	}
}

// dissolveGroups gives a group's text to its first phase and its dependencies to each.
// Who waits for it waits for them all.
func (r *markdownReader) dissolveGroups() {
	r.closeGroups(0)
	phases := r.Spec.Phases
	for _, g := range slices.Backward(r.groups) {
		phases[g.first].Description = strings.TrimSpace(g.Description + "\n\n" + phases[g.first].Description)
		for i := g.first; i < g.end; i++ {
			phases[i].Deps = append(phases[i].Deps, g.Deps...)
		}
	}
	names := namesIn(r.Spec)
	for i := range phases {
		var deps []string
		for _, dep := range phases[i].Deps {
			at := slices.IndexFunc(r.groups, func(g group) bool { return dep == g.Title || dep == g.Key })
			if at < 0 || names[phaseName(dep)] {
				deps = append(deps, dep)
				continue
			}
			for j := r.groups[at].first; j < r.groups[at].end; j++ {
				if phases[j].Key == "" {
					phases[j].Key = phasePlace(j) // two groups may each have a phase of one title
				}
				deps = append(deps, phases[j].Key)
			}
		}
		phases[i].Deps = deps
	}
}
