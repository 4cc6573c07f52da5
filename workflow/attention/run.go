package attention

import (
	"slices"

	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// led reports whether a live run leads a plan, and works through one of its phases unless that is zero.
func (s *survey) led(p *record.Plan, phase record.PhaseID) bool {
	if p.Lead == nil || record.Lapsed(&p.Lead.HeartbeatAt, s.Now()) {
		return false
	}
	return phase == 0 || p.Lead.Phases == nil || p.Lead.WorksThrough(phase, s.Now())
}

// atWork reports whether the latest of some attempts has not ended.
func atWork(attempts []record.Attempt) bool {
	return len(attempts) > 0 && attempts[len(attempts)-1].Running()
}

// gaveNothing reports whether the latest of some attempts ended with no verdict, after which a run may give up.
func gaveNothing(attempts []record.Attempt) bool {
	return len(attempts) > 0 && attempts[len(attempts)-1].Result == record.GaveNothing
}

// runSettles reports whether a run gets past these obstacles to a verdict by itself. It sends back what is at
// fault and runs the commands that this clone trusts, but signs no gate.
func (s *survey) runSettles(obstacles []record.Obstacle) bool {
	if slices.ContainsFunc(obstacles, isFault) {
		return true
	}
	return !slices.ContainsFunc(obstacles, func(o record.Obstacle) bool {
		return o.Gate.Kind == record.ManualGate || s.distrust(o.Gate) != nil
	})
}

// isFault tells an obstacle that needs more work from a gate that only has yet to pass.
func isFault(o record.Obstacle) bool { return o.Result == "" || o.Result == record.GateFailed }

// asked adds the question with which a plan's or a phase's latest attempt ended, unless a decision has answered it.
func (s *survey) asked(p *record.Plan, c Concern, attempts []record.Attempt) error {
	if len(attempts) == 0 || attempts[len(attempts)-1].Result != record.Asked {
		return nil
	}
	last := attempts[len(attempts)-1]
	decisions, err := s.Decisions(p.ID)
	answers := func(n *record.Note) bool { return n.Author != last.Actor && !n.CreatedAt.Before(last.StartedAt) }
	if err != nil || slices.ContainsFunc(decisions, answers) {
		return err
	}
	c.Detail = last.Detail
	c.Agent = last.Actor
	c.Since = last.EndedAt()
	c.offer(remedy.AddDecision(p.Slug))
	s.add(Question, c)
	return nil
}
