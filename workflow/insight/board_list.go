package insight

import (
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/query"
	"github.com/stint/stint/workflow/record"
)

// A CardList is the first tasks that a query finds.
type CardList struct {
	Tasks []Card `json:"tasks"`
	// More is set if the query finds others too. Counting them would read every row.
	More bool `json:"more"`
	// Sorted is set if the query has an order of its own. Otherwise Phases has those of the tasks, in order.
	Sorted bool              `json:"sorted"`
	Phases []record.PhaseRow `json:"phases"`
}

// ListFor returns the first few tasks that match, or all if most is zero.
func ListFor(v *workflow.View, q *query.Query, most int) CardList {
	list := CardList{Sorted: q.Sorts()}
	needed := 0
	if most > 0 {
		needed = max(most, most+1) // which overflows for the largest
	}
	var phase record.PhaseRow
	for row := range q.Rows(needed) {
		if most > 0 && len(list.Tasks) == most {
			list.More = true
			break
		}
		list.Tasks = append(list.Tasks, cardOf(v, &row))
		if !list.Sorted && row.PhaseID != phase.ID {
			phase, _ = v.LookupPhase(row.PhaseID)
			list.Phases = append(list.Phases, phase)
		}
	}
	return list
}
