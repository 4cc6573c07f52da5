package attention

import (
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

func (s *survey) plans() error {
	unlanded := unlandedPhases(s.View)
	for row := range s.Plans() {
		if !matters(row) {
			continue
		}
		p, err := s.Plan(row.ID)
		if err != nil {
			return err
		}
		if row.Status.Ended() && p.Closure != nil { // closing it has shown that all its work has landed
			continue
		}
		for phase := range s.Phases(p.ID) {
			if err := s.phase(p, phase, unlanded[phase.ID]); err != nil {
				return err
			}
		}
		if err := s.plan(p, unlanded); err != nil {
			return err
		}
	}
	return nil
}

// plan counts a plan's own concerns.
func (s *survey) plan(p *record.Plan, unlanded map[record.PhaseID]bool) error {
	if record.AwaitsGate(p.Status) {
		if err := s.asked(p, aboutPlan(p), p.Attempts); err != nil {
			return err
		}
	}
	kind := s.planKind(p, unlanded)
	if kind == "" || s.led(p, 0) && runMovesPlan(kind, p) {
		return nil
	}
	if kind == AwaitedReview {
		for _, c := range awaitedVerdicts(p) {
			s.add(kind, c)
		}
		return nil
	}
	return s.count(kind, func() (Concern, error) { return s.planConcern(kind, p) })
}

// planKind says what a plan itself waits for a person to do, or returns "".
func (s *survey) planKind(p *record.Plan, unlanded map[record.PhaseID]bool) Kind {
	switch pull := p.LastPull(""); {
	case p.Status == record.PlanDraft:
		return DraftPlan
	case p.Status == record.PlanInReview:
		return AwaitedReview
	case p.Status == record.PlanRejected:
		return RejectedPlan
	case pull.Is(record.PullOpen), pull.Is(record.PullClosed) && !p.Status.Ended():
		return UnmergedPull
	case p.Status != record.PlanApproved || !p.Strict() || !s.workedThrough(p.ID):
		return ""
	}
	for phase := range s.Phases(p.ID) {
		if phase.Status != record.PhaseDone || unlanded[phase.ID] { // which is a concern of the phase
			return ""
		}
	}
	return UnclosedPlan
}

// runMovesPlan reports whether the run that leads a plan takes its next step.
func runMovesPlan(kind Kind, p *record.Plan) bool {
	if kind == RejectedPlan { // it has only some plans written again
		return atWork(p.Attempts)
	}
	return kind != UnmergedPull && !gaveNothing(p.Attempts)
}

func aboutPlan(p *record.Plan) Concern {
	return Concern{PlanID: p.ID, Title: p.Title, Since: p.UpdatedAt}
}

// awaitedVerdicts has a concern for each perspective that is pending.
func awaitedVerdicts(p *record.Plan) (concerns []Concern) {
	for _, row := range p.Matrix() {
		if row.Verdict == record.Pending {
			c := aboutPlan(p)
			c.Perspective = row.Perspective
			c.Detail = "it waits for a verdict on " + row.Perspective
			c.offer(remedy.ApprovePlan(p.Slug, row.Perspective), remedy.RejectPlan(p.Slug, row.Perspective))
			concerns = append(concerns, c)
		}
	}
	return concerns
}

func (s *survey) planConcern(kind Kind, p *record.Plan) (Concern, error) {
	c := aboutPlan(p)
	switch kind {
	case UnclosedPlan:
		return s.closing(p)
	case DraftPlan:
		tasks := text.Count(s.PlanCounts(p.ID, "").Unfinished(), "task")
		c.Detail = "it has " + tasks + ", and none starts until it is approved"
		c.offer(p.Row().Step())
	case RejectedPlan:
		for _, row := range p.Matrix() {
			if row.Verdict == record.Rejected {
				c.Agent = row.By
				c.Detail = "rejected on " + row.Perspective + ": " + record.Gist(row.Body)
			}
		}
		c.offer(p.Row().Step())
	default:
		pull := p.LastPull("")
		c.URL = pull.URL
		c.Detail = "merge its pull request, and then sync"
		c.offer(remedy.Sync())
		if pull.Is(record.PullClosed) {
			c.Detail = "its pull request was closed without a merge; reopen it and sync, or end the plan"
			c.offer(remedy.ArchivePlan(p.Slug))
		}
	}
	return c, nil
}

func (s *survey) closing(p *record.Plan) (Concern, error) {
	c := aboutPlan(p)
	closing, err := judge.Survey(s.View, p)
	switch {
	case err != nil:
		return c, err
	case len(closing.Obstacles) > 0:
		c.Detail = andMore(closing.Obstacles[0].Problem, len(closing.Obstacles)-1)
		c.offer(closing.Obstacles[0].Fix)
	case s.needsTrust(&c, closing.Gates...):
	case len(closing.Manual) > 0:
		c.Detail = "its work is finished, and whoever closes it signs the project's manual gates"
		c.offer(remedy.ClosePlanAttested(p.Slug))
	default:
		c.Detail = "its work is finished, and a strict plan is closed by hand"
		c.offer(remedy.ClosePlanUncovered(p.Slug), remedy.ClosePlanWithCoverage(p.Slug))
	}
	return c, nil
}
