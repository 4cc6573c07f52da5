package schedule

import (
	"errors"
	"strings"

	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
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

// Idle is the data of the [record.NotFound] error that says there is no task to give out.
type Idle struct {
	Reason IdleReason `json:"reason"`
}

// IsIdle reports whether an error only says that there is no task to give out yet.
func IsIdle(err error) bool {
	e, ok := errors.AsType[*record.Error](err)
	if !ok {
		return false
	}
	_, none := e.Data.(Idle)
	return none || e.Code == record.PlanNotApproved
}

func (s *scheduler) whyNone() error {
	for row := range s.queue(record.AwaitsGate) {
		if s.filter.Matches(&row) && s.readiness.ReadyButFor(record.WhyPlan, &row) {
			plan, _ := s.LookupPlan(row.PlanID)
			return judge.ErrPlanNotApproved(plan)
		}
	}
	var live record.Counts
	total := 0
	for plan := range s.PlansIn(s.filter.Plan) {
		counts := s.countsIn(plan.ID)
		total += counts.Total()
		if !plan.Status.Ended() {
			live.Add(counts)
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
	return record.NotFound.Errorf("no task is ready: %s", strings.ReplaceAll(string(reason), "_", " ")).
		WithData(Idle{reason}).WithRemedy(remedy.ShowStatus())
}

// countsIn counts a plan's tasks that match the filter.
func (s *scheduler) countsIn(plan record.PlanID) (counts record.Counts) {
	if len(s.filter.Labels) == 0 {
		return s.PlanCounts(plan, s.filter.Role)
	}
	f := s.filter
	f.Plan = plan
	for row := range s.Tasks(f) {
		counts.Step(row.Status, 1)
	}
	return counts
}
