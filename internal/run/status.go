package run

import (
	"cmp"
	"fmt"
	"time"

	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow/record"
)

// An Observer is told how a run goes. Its methods may be called from any goroutine.
type Observer interface {
	// Notice tells of something that has happened.
	Notice(line string)
	// Show gives the present state, several times a second. The zero status asks for a clear screen.
	Show(Status)
}

// A Status is a run at one moment.
type Status struct {
	Plan  string
	Tasks record.Counts
	Cost  record.Cost
	// Budget is in dollars, or zero.
	Budget      float64
	PausedUntil time.Time
	Activities  []Activity
	Needs       []steps.Need
}

// An Activity is a step that is under way.
type Activity struct {
	steps.Step
	Title  string
	Since  time.Time
	Action string
	Cost   record.Cost
}

func (s *session) notice(format string, args ...any) { s.Observer.Notice(fmt.Sprintf(format, args...)) }

func (s *supervisor) show() {
	status := Status{
		Plan: s.state.Plan.Slug, Tasks: s.state.Counts, Cost: s.cost(), Budget: s.order.Settings.Budget,
		PausedUntil: s.pace.pausedUntil, Needs: s.needs(),
	}
	for _, j := range s.jobs {
		activity := Activity{Step: j.Step, Title: s.state.TitleOf(j.Subject), Since: j.startedAt}
		if a := j.agent; a != nil {
			progress := a.progress()
			activity.Action = progress.Action
			activity.Cost = progress.Cost
		}
		status.Activities = append(status.Activities, activity)
	}
	s.Observer.Show(status)
	s.announce()
}

// tellNeeds tells of each need when it comes up, but once for all that the same command settles. It also
// tells why a run that does nothing is waiting.
func (s *supervisor) tellNeeds() {
	once := func(key, line string) {
		if !s.told[key] {
			s.told[key] = true
			s.notice("%s", line)
		}
	}
	for _, need := range s.needs() {
		once(cmp.Or(need.Fix.String(), need.Reason), fmt.Sprintf("needs you: %s (next: %s)", need.Reason, need.Fix))
	}
	if why := s.decision.Waiting; why != "" && len(s.jobs) == 0 {
		once(why, "waiting: "+why)
	}
}

func withHint(err error) string {
	if hint := record.HintOf(err); hint != "" {
		return fmt.Sprintf("%v (next: %s)", err, hint)
	}
	return err.Error()
}
