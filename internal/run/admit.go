package run

import (
	"time"

	"github.com/stint/stint/internal/run/client"
	"github.com/stint/stint/workflow/record"
)

// A stage says how far a job has come with its agent. Only the loop sets it.
type stage int

const (
	preparing stage = iota
	prepared        // it waits for a place
	running
	ended
)

// awaitPlace waits until the turn's agent may start. It reports false if the run has stopped or paused first.
func (t *turn) awaitPlace() bool {
	t.events <- func(s *supervisor) bool {
		t.job.stage = prepared
		s.pace.preparing += time.Since(t.job.startedAt)
		s.admit()
		return false
	}
	select {
	case admitted := <-t.job.admitted:
		return admitted
	case <-t.job.agents.Done():
		return false
	}
}

// leavePlace tells the loop how the turn's agent has ended, so that the next can start.
func (t *turn) leavePlace(name client.Name) {
	out := client.Outcome{Ending: t.out.Ending, Detail: t.out.Detail, RetryAt: t.out.RetryAt}
	t.events <- func(s *supervisor) bool {
		t.job.stage = ended
		paused := s.pace.pausedUntil
		s.pace.ended(name, out, t.startedAt, time.Now())
		if out.Ending == record.Limited && s.pace.pausedUntil != paused {
			s.notice("%s has reached a usage limit; no agent starts until %s", name, s.pace.pausedUntil.Format(time.DateTime))
		}
		s.admit()
		return true
	}
}

// admit lets the agents of prepared jobs start, oldest first, as places come free and no faster than their clients allow.
func (s *supervisor) admit() {
	now := time.Now()
	room := s.room(now)
	free := room
	for _, j := range s.jobs {
		if j.stage == running {
			free--
		}
	}
	for _, j := range s.jobs {
		if j.stage != prepared {
			continue
		}
		if room == 0 { // its brief would be out of date by the end of a pause
			j.stage = ended
			j.admitted <- false
			continue
		}
		if free <= 0 {
			return
		}
		if wait := s.pace.start(s.order.Settings.agent(j.Role).Client.Name.Stagger(), now); wait > 0 {
			s.nextStart.Reset(wait)
			return
		}
		if budget := s.order.Settings.Budget; budget > 0 {
			j.budget = budget - s.cost().USD
		}
		j.stage = running
		j.admitted <- true
		free--
	}
}

// room returns how many agents may be at work.
func (s *supervisor) room(now time.Time) int {
	if s.overBudget() || s.Stop.Err() != nil {
		return 0
	}
	return s.pace.room(s.order.Settings.Jobs, now)
}
