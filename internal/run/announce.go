package run

import (
	"fmt"
	"reflect"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/run/presence"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// failed is what a run reports in place of an outcome, if it ends with an error.
const failed Outcome = "failed"

func (s *session) presence() presence.Clone { return presence.In(s.Tracker.Store().Repo()) }

// appear lets the clone's other processes see the run and stop it, until leave is called.
func (s *supervisor) appear() (leave func(Outcome), err error) {
	exit, err := s.presence().Enter(s.report())
	if err != nil {
		return nil, err
	}
	stop, finish := s.presence().Stoppable(s.Stop, s.token)
	s.Stop = stop
	return func(outcome Outcome) {
		if by := finish(); by != "" {
			s.notice("%s has stopped the run", by)
		}
		last := s.report()
		last.Outcome = string(outcome)
		last.Needs = nil            // nobody would keep them true
		_ = s.presence().Post(last) // without it the run shows as killed
		exit()
	}, nil
}

func (s *supervisor) report() presence.Report {
	limits := s.order.Settings
	r := presence.Report{
		Token: s.token, Team: s.team, Plan: s.scope.Plan, PlanUID: s.state.Plan.UID, Task: s.scope.Task,
		StartedAt: s.startedAt, Tasks: s.state.Counts, PausedUntil: s.pace.pausedUntil, Stopping: s.Stop.Err() != nil,
		Spending: presence.Spending{Cost: s.cost(), Budget: limits.Budget, MaxTokens: limits.MaxTokens},
		Needs:    lists.Map(s.needs(), presence.NeedOf),
	}
	for _, j := range s.jobs {
		step := presence.Step{Do: j.Do, Subject: j.Subject, Title: s.state.TitleOf(j.Subject), Since: j.startedAt}
		if a := j.agent; a != nil {
			step.Attempt = a.uid
			step.Cost = a.progress().Cost
		}
		r.Steps = append(r.Steps, step)
	}
	return r
}

// announce posts the run's report, if that has changed.
func (s *supervisor) announce() {
	r := s.report()
	if reflect.DeepEqual(r, s.announced) {
		return
	}
	masked := r
	masked.Needs = lists.Map(r.Needs, func(n presence.Need) presence.Need {
		n.Reason = s.ownCrew().Mask(n.Reason) // it may quote a command's output
		return n
	})
	if s.presence().Post(masked) == nil { // or else the next look tries again
		s.announced = r
	}
}

// stopped concludes a turn that a person has ended. Its task waits for them as after a question, and so keeps
// its claim and its tree.
func (t *turn) stopped() conclusion {
	question := fmt.Sprintf("%s stopped the %s. How should it go on?", t.stoppedBy, t.job.Role)
	return conclusion{result: record.Unjudged, detail: "stopped by " + t.stoppedBy, rule: func(tx *workflow.Tx) error {
		return ask(tx, t.job.TaskID, t.uid, 0, question)
	}}
}
