package insight

import (
	"slices"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// burnUpSteps bounds a burn-up, however long the history is.
const burnUpSteps = 200

// A BurnUpPoint counts the work at one time.
type BurnUpPoint struct {
	At time.Time `json:"at"`
	// Scope counts the tasks that had been filed and not abandoned.
	Scope int `json:"scope"`
	Done  int `json:"done"`
}

type burnUpChange struct {
	at          time.Time
	scope, done int
}

// BurnUp shows how the tasks of a plan, or of every plan if it is zero, were
// filed and finished. Its last point is the present counts: a task that was
// deleted is left out, and one that was reopened counts from when it was last done.
// What an ended plan gave up counts only if that plan is asked for.
func (c *Chronicle) BurnUp(v *workflow.View, plan record.PlanID) ([]BurnUpPoint, error) {
	var changes []burnUpChange
	ended := endedPlansOf(v)
	err := c.withSummary(v, func(a *logSummary) error {
		for row := range v.Tasks(record.TaskFilter{Plan: plan}) {
			if plan != 0 || !ended.gaveUp(row) {
				changes = a.of(row.ID).appendChanges(changes, row.Status)
			}
		}
		return nil
	})
	slices.SortFunc(changes, func(a, b burnUpChange) int { return a.at.Compare(b.at) })
	return sumUp(changes), err
}

func (t taskTimes) appendChanges(changes []burnUpChange, status record.TaskStatus) []burnUpChange {
	changes = append(changes, burnUpChange{at: t.created, scope: 1})
	finished := slices.MaxFunc([]time.Time{t.created, t.moved}, time.Time.Compare)
	switch status {
	case record.Done:
		return append(changes, burnUpChange{at: finished, done: 1})
	case record.Abandoned:
		return append(changes, burnUpChange{at: finished, scope: -1})
	default:
		return changes
	}
}

// sumUp totals sorted changes, and keeps the last total of each step of time.
func sumUp(changes []burnUpChange) (points []BurnUpPoint) {
	if len(changes) == 0 {
		return nil
	}
	start := changes[0].at
	step := changes[len(changes)-1].at.Sub(start)/burnUpSteps + 1
	// The start is a step of its own.
	stepOf := func(i int) time.Duration { return (changes[i].at.Sub(start) + step - 1) / step }
	var total BurnUpPoint
	for i, change := range changes {
		total = BurnUpPoint{change.at, total.Scope + change.scope, total.Done + change.done}
		if i == len(changes)-1 || stepOf(i+1) != stepOf(i) {
			points = append(points, total)
		}
	}
	return points
}
