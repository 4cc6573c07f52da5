package insight

import (
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// endedPlans is the set of plans that are archived or abandoned. What they left undone was given up, and
// a view of the whole project leaves it out, as the [Board] does.
type endedPlans map[record.PlanID]bool

func endedPlansOf(v *workflow.View) endedPlans {
	ended := endedPlans{}
	for plan := range v.Plans() {
		ended[plan.ID] = plan.Status.Ended()
	}
	return ended
}

func (ended endedPlans) gaveUp(task record.TaskRow) bool {
	return ended[task.PlanID] && task.Status != record.Done
}
