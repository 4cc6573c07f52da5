package run

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

const (
	// lookInterval is how often the loop looks for what others wrote. Its own steps wake it at once.
	lookInterval = 100 * time.Millisecond
	// beatInterval is well within [record.ClaimTTL], also when a heartbeat waits a minute for a push.
	beatInterval = time.Minute
)

// loop decides and acts until the run ends. No step is under way when it returns.
func (s *supervisor) loop() (Outcome, error) {
	defer s.drain()
	look := time.NewTicker(lookInterval)
	defer look.Stop()
	for s.Stop.Err() == nil {
		if err := s.read(); err != nil {
			return "", err
		}
		if err := s.prepare(); err != nil {
			return "", err
		}
		if !s.agree() {
			return Stopped, nil
		}
		s.advance()
		if outcome := s.outcome(); outcome != "" {
			return outcome, nil
		}
		s.await(look.C)
	}
	s.notice("stopping: the agents end now, and gates and landings finish; interrupt again to end those too")
	s.drain()
	return Stopped, s.read()
}

// advance starts the steps that are due.
func (s *supervisor) advance() {
	s.admit()
	s.decide()
	if s.mayRetryHalted() {
		s.halted = nil
		s.decide()
	}
	s.tellNeeds()
}

func (s *supervisor) decide() {
	s.decidedAt = time.Now()
	s.decision = steps.Decide(s.state, s.live())
	for _, step := range s.decision.Steps {
		s.start(step)
	}
}

// mayRetryHalted reports whether a person may have removed what a step was refused for. While other steps
// write, only a change of what is trusted shows that.
func (s *supervisor) mayRetryHalted() bool {
	if len(s.halted) == 0 {
		return false
	}
	now := s.stamp()
	return now.trusted != s.haltedAt.trusted || len(s.jobs) == 0 && now != s.haltedAt
}

// outcome returns how the run has ended, or nothing while it goes on.
func (s *supervisor) outcome() Outcome {
	d := s.decision
	switch {
	case len(s.jobs) > 0:
		return ""
	case d.Done:
		return Landed
	case s.pace.failure != nil || s.state.Plan.GivenUp():
		return NeedsPerson
	case d.Postponed() && s.overBudget():
		return OverBudget
	case d.Postponed() || s.order.Wait:
		return ""
	case len(d.Needs) == 0: // it waits for another run, which might wait for this one if it had a need too
		return ""
	}
	return NeedsPerson
}

func (s *supervisor) live() steps.Live {
	room := s.room(s.decidedAt)
	live := steps.Live{
		Team: s.team, Run: s.token, Halted: s.halted, Waits: s.waiting, Proposes: s.proposes(),
		Jobs: room + s.pace.ahead(room), Attempts: s.order.Settings.Attempts,
	}
	for _, j := range s.jobs {
		step := j.Step
		if j.stage == ended { // so its place is free
			step.Role = ""
		}
		live.Busy = append(live.Busy, step)
	}
	return live
}

// read takes the latest state, and ends the agents that it has overtaken.
func (s *supervisor) read() error {
	return s.Tracker.View(func(v *workflow.View) (err error) {
		if s.state, err = steps.Read(v, s.scope, s.trees); err != nil {
			return err
		}
		s.seen = v.Commit()
		s.waiting = slices.DeleteFunc(s.waiting, func(w steps.Wait) bool {
			row, exists := v.LookupTask(w.For)
			return !exists || row.Status.Finished()
		})
		for _, j := range s.jobs {
			if j.agent != nil && (s.state.Plan.GivenUp() || j.agent.wanted(v) != nil) {
				j.cancel()
			}
		}
		return s.meter.update(v, s.scope)
	})
}

// await returns when the next steps may differ from the last.
func (s *supervisor) await(look <-chan time.Time) {
	wake := s.decision.Wake
	if until := s.pace.pausedUntil; until.After(s.decidedAt) && (wake.IsZero() || until.Before(wake)) {
		wake = until
	}
	var due <-chan time.Time
	if !wake.IsZero() {
		due = time.After(time.Until(wake))
	}
	for {
		select {
		case e := <-s.events:
			if s.handle(e) {
				return
			}
		case <-look:
			s.show()
			if s.heartbeat() || s.changed() {
				return
			}
		case <-s.nextStart.C:
			s.admit()
		case <-due:
			return
		case <-s.Stop.Done():
			return
		}
	}
}

// handle runs an event and all that wait behind it, so that one decision covers them.
func (s *supervisor) handle(e event) (matters bool) {
	matters = e(s)
	for len(s.events) > 0 {
		matters = (<-s.events)(s) || matters
	}
	return matters
}

// changed reports whether anything has been written since the last reading.
func (s *supervisor) changed() bool {
	return s.stamp().commit != s.seen || s.mayRetryHalted()
}

// drain ends the agents, and waits for every step.
func (s *supervisor) drain() {
	for _, j := range s.jobs {
		j.cancel()
	}
	look := time.NewTicker(lookInterval)
	defer look.Stop()
	for len(s.jobs) > 0 {
		select {
		case e := <-s.events:
			e(s)
		case <-look.C:
			s.show()
		}
	}
}

// start runs a step in a goroutine of its own.
func (s *supervisor) start(step steps.Step) {
	j := &job{Step: step, name: s.state.NameOf(step.Subject), startedAt: time.Now(), admitted: make(chan bool, 1)}
	j.agents, j.cancel = context.WithCancel(s.Stop)
	if step.Do == steps.Work && !slices.Contains(s.trees, step.TaskID) {
		s.trees = append(s.trees, step.TaskID)
	}
	s.jobs = append(s.jobs, j)
	delay := time.Duration(s.retries[step.Key()]) * retryDelay
	go func(shared session) {
		defer j.cancel()
		var err error
		if sleep(j.agents, delay) {
			err = shared.take(j)
		}
		shared.events <- func(s *supervisor) bool {
			s.finished(j, err)
			return true
		}
	}(s.session)
}

// sleep waits, and reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// A step that fails is tried again a few times, if it may only have lost a race or met a passing fault.
const (
	mostRetries = 3
	retryDelay  = 300 * time.Millisecond
)

func (s *supervisor) finished(j *job, err error) {
	s.jobs = lists.Without(s.jobs, j)
	if errors.Is(err, errNotStarted) {
		return
	}
	key := j.Key()
	if code := record.CodeOf(err); (code == record.Conflict || code == record.Unavailable) && s.retries[key] < mostRetries {
		s.retries[key]++
		return
	}
	delete(s.retries, key)
	awaited, waits := errors.AsType[waitsFor](err)
	switch {
	case waits:
		s.waiting = append(s.waiting, steps.Wait{Step: j.Step, For: record.TaskID(awaited)})
	case j.Do == steps.CleanUp:
		s.trees = lists.Without(s.trees, j.TaskID)
		if err != nil {
			s.notice("the tree of task %d stays: %s", j.TaskID, withHint(err))
		}
	case err != nil && s.Abort.Err() == nil:
		need := steps.Need{Subject: j.Subject, Reason: j.name + ": " + err.Error(), Fix: record.RemedyOf(err)}
		s.halted = append(s.halted, steps.Halt{Step: j.Step, Need: need})
		s.haltedAt = s.stamp()
	}
}

// needs lists all that waits for a person.
func (s *supervisor) needs() []steps.Need {
	needs := []steps.Need{}
	if s.pace.failure != nil {
		needs = append(needs, *s.pace.failure)
	}
	return append(needs, s.decision.Needs...)
}
