package workflow

import (
	"errors"
	"strings"
)

// IdleReason says why there is no task to give out.
type IdleReason string

// The reasons.
const (
	NoTasksForRole IdleReason = "no_tasks_for_role"
	AllBlocked     IdleReason = "all_blocked"
	AllClaimed     IdleReason = "all_claimed"
	AllDone        IdleReason = "all_done"
)

// Idle is the data of the [NotFound] error that says there is no task to give out.
type Idle struct {
	Reason IdleReason `json:"reason"`
}

// IsIdle reports whether an error only says that there is no task to give out yet.
func IsIdle(err error) bool {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return false
	}
	_, none := e.Data.(Idle)
	return none || e.Code == PlanNotApproved
}

func (s *scheduler) whyNone() error {
	for row := range s.readyIn(awaitsGate) {
		plan, _ := s.catalog.plan(row.PlanID)
		return errPlanNotApproved(plan)
	}
	var live Counts
	total := 0
	for plan := range s.plansIn(s.filter.Plan) {
		counts := s.countsIn(plan.ID)
		if total += counts.Total(); !plan.Status.Ended() {
			live.add(counts)
		}
	}
	reason := AllDone
	switch {
	case total == 0:
		reason = NoTasksForRole
	case live.Todo+live.Blocked > 0:
		reason = AllBlocked
	case live.Unfinished() > 0:
		reason = AllClaimed
	}
	return NotFound.Errorf("no task is ready: %s", strings.ReplaceAll(string(reason), "_", " ")).WithData(Idle{reason}).WithHint("stint status")
}

// countsIn counts a plan's tasks that match the filter.
func (s *scheduler) countsIn(plan PlanID) (counts Counts) {
	if len(s.filter.Labels) == 0 {
		return s.PlanCounts(plan, s.filter.Role)
	}
	f := s.filter
	f.Plan = plan
	for row := range s.Tasks(f) {
		counts.step(row.Status, 1)
	}
	return counts
}
