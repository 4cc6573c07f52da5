// Package schedule picks the work to give out: the ready tasks in their order, the next
// one for an agent, and tasks that can run side by side. It also finds stale claims.
//
// Package judge says whether a task is ready. This package only reads.
package schedule

import (
	"iter"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A scheduler picks among the tasks that match a filter. It must not outlive a change.
type scheduler struct {
	*state.View
	filter    record.TaskFilter
	readiness *judge.Readiness
}

func newScheduler(v *state.View, f record.TaskFilter) *scheduler {
	return &scheduler{View: v, filter: f, readiness: judge.NewReadiness(v)}
}

// queue yields the matching tasks in todo of the plans with some statuses, in their turn.
func (s *scheduler) queue(want func(record.PlanStatus) bool) iter.Seq[record.TaskRow] {
	plans := slices.DeleteFunc(lists.Collect(s.PlansIn(s.filter.Plan)), func(p record.PlanRow) bool {
		return !want(p.Status)
	})
	return s.Queue(plans, s.filter.Role)
}

// ready keeps those of some tasks that match the filter and are ready.
func (s *scheduler) ready(rows iter.Seq[record.TaskRow]) iter.Seq[record.TaskRow] {
	return func(yield func(record.TaskRow) bool) {
		var row record.TaskRow // declared once, since it escapes to the heap
		for row = range rows {
			if s.filter.Matches(&row) && s.readiness.Ready(&row) && !yield(row) {
				return
			}
		}
	}
}

func (s *scheduler) readyInTurn() iter.Seq[record.TaskRow] {
	return s.ready(s.queue(func(status record.PlanStatus) bool { return status == record.PlanApproved }))
}

// Ready yields the tasks that could be given out now: the most urgent first, then
// by plan, phase and seq.
func Ready(v *state.View, f record.TaskFilter) iter.Seq[record.TaskRow] {
	return newScheduler(v, f).readyInTurn()
}

// NextFor returns the task to give to an agent, or says why there is none. Those assigned to it come first,
// and those assigned to a person are for nobody else.
func NextFor(v *state.View, f record.TaskFilter, agent string) (record.TaskID, error) {
	s := newScheduler(v, f)
	for row := range s.ready(v.QueueOf(agent)) {
		return row.ID, nil
	}
	var reserved bool
	for row := range s.readyInTurn() {
		if !v.IsPerson(row.Assignee) {
			return row.ID, nil
		}
		reserved = true
	}
	if reserved {
		return 0, record.NotFound.Errorf("no task is ready, except those that are assigned to people").
			WithData(Idle{AllClaimed}).WithRemedy(remedy.ListReady())
	}
	return 0, s.whyNone()
}
