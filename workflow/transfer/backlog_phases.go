package transfer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// phases arranges the new items. Each family gets a phase under the title of
// its head, where the parents come after the children.
func (im *backlogImport) phases() (phases []PhaseSpec) {
	heads := map[string]int{}
	for _, a := range im.arrivals {
		if a.parent == nil && a.children > 0 {
			heads[strings.TrimSpace(a.Title)]++
		}
	}
	places := map[string]int{}
	parents := map[int][]TaskSpec{}
	for _, a := range im.arrivals {
		if !a.isNew() {
			continue
		}
		title := a.phaseTitle(heads)
		at, known := places[title]
		if !known {
			at = len(phases)
			places[title] = at
			phases = append(phases, PhaseSpec{Title: title})
		}
		if a.parent == nil && a.children == 0 {
			phases[at].Description = cmp.Or(phases[at].Description, a.GroupDescription)
		}
		if a.children > 0 {
			parents[at] = append(parents[at], a.spec())
		} else {
			phases[at].Tasks = append(phases[at].Tasks, a.spec())
		}
	}
	for at, tasks := range parents {
		phases[at].Tasks = append(phases[at].Tasks, tasks...)
	}
	return phases
}

func (a *arrival) phaseTitle(heads map[string]int) string {
	for a.parent != nil {
		a = a.parent
	}
	switch title := strings.TrimSpace(a.Title); {
	case a.children == 0:
		return cmp.Or(strings.TrimSpace(a.Group), record.BacklogPhase)
	case heads[title] > 1:
		return fmt.Sprintf("%s (%s)", title, a.Key)
	default:
		return cmp.Or(title, a.Key)
	}
}

func (a *arrival) spec() TaskSpec {
	spec := a.TaskSpec
	spec.Deps = lists.Map(a.edges, func(e backlogEdge) string { return e.on.Key })
	a.setRelations(&spec)
	return spec
}
