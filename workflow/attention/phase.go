package attention

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// unlandedPhases finds the phases that have a done task whose change no commit holds.
func unlandedPhases(v *workflow.View) map[record.PhaseID]bool {
	phases := map[record.PhaseID]bool{}
	for _, row := range v.TaskRows(v.TaskIDsWithChanges("")) {
		if row.Status == record.Done && row.HasChange {
			phases[row.PhaseID] = true
		}
	}
	return phases
}

// phaseKind says what a phase waits for a person to do, or returns "".
func (s *survey) phaseKind(plan *record.Plan, row record.PhaseRow, unlanded bool) (Kind, error) {
	counts := s.PhaseCounts(row.ID)
	switch {
	case row.Capped:
		return CappedReview, nil
	case row.Status == record.PhaseInReview:
		return AwaitedReview, nil
	case row.Status == record.PhaseDone && unlanded && counts.Unfinished() == 0: // or else a task is to commit it
		return UnlandedPhase, nil
	case row.Status == record.PhaseDone || plan.Status != record.PlanApproved:
		return "", nil
	case counts.Total() == 0 && !s.workedThrough(plan.ID): // it may yet get tasks
		return "", nil
	case counts.Unfinished() > s.PlanCounts(plan.ID, record.Committer).Unfinished(): // which spares reading it
		return "", nil
	}
	p, err := s.Phase(row.ID)
	if err != nil || !rollup.Worked(s.View, p) {
		return "", err
	}
	// Nothing waits for the inbox, and a blocker is a concern of its own.
	if plan.Slug == workflow.InboxSlug && !p.NeedsReview() || len(judge.BlockerObstacles(s.View, p)) > 0 {
		return "", nil
	}
	return IdlePhase, nil
}

// workedThrough reports whether a plan has tasks, and all are finished.
func (s *survey) workedThrough(id record.PlanID) bool {
	counts := s.PlanCounts(id, "")
	return counts.Total() > 0 && counts.Unfinished() == 0
}

// phase counts a phase's concern, if it has one.
func (s *survey) phase(plan *record.Plan, row record.PhaseRow, unlanded bool) error {
	kind, err := s.phaseKind(plan, row, unlanded)
	if kind == "" || err != nil {
		return err
	}
	p, err := s.Phase(row.ID)
	if err != nil {
		return err
	}
	if kind == AwaitedReview {
		if err := s.asked(plan, aboutPhase(p), p.Attempts); err != nil {
			return err
		}
	}
	if s.led(plan, p.ID) && s.runMoves(kind, p) {
		return nil
	}
	return s.count(kind, func() (Concern, error) { return s.phaseConcern(kind, p) })
}

// runMoves reports whether the run that leads a phase's plan takes its next step.
func (s *survey) runMoves(kind Kind, p *record.Phase) bool {
	if kind == AwaitedReview {
		return !gaveNothing(p.Attempts) && s.runSettles(judge.PhaseGateObstacles(p))
	}
	return kind != CappedReview
}

func aboutPhase(p *record.Phase) Concern {
	return Concern{PlanID: p.PlanID, PhaseID: p.ID, Title: p.Title, Since: p.UpdatedAt}
}

func (s *survey) phaseConcern(kind Kind, p *record.Phase) (Concern, error) {
	c := aboutPhase(p)
	switch kind {
	case UnlandedPhase:
		return s.landing(p)
	case CappedReview:
		c.Detail = "rejected " + text.Count(p.ReviewRound, "time") + ": " + lastWords(p)
		c.offer(judge.PhaseStep(s.View, p))
		if len(judge.PhaseApprovalObstacles(s.View, p)) == 0 {
			c.offer(remedy.ApprovePhase(p.ID))
		}
	case AwaitedReview:
		if obstacles := judge.PhaseApprovalObstacles(s.View, p); len(obstacles) > 0 {
			s.explain(&c, obstacles, remedy.RejectPhase(p.ID))
		} else {
			c.offer(remedy.ApprovePhase(p.ID), remedy.RejectPhase(p.ID))
		}
	default:
		c.Detail = "it has no task left to do"
		if record.LastRejected(p.Reviews) {
			c.Detail += ", and was rejected: " + lastWords(p)
		}
		c.offer(judge.PhaseStep(s.View, p))
	}
	return c, nil
}

func lastWords(p *record.Phase) string { return record.Gist(p.Reviews[len(p.Reviews)-1].Body) }

func (s *survey) landing(p *record.Phase) (Concern, error) {
	c := aboutPhase(p)
	work, err := judge.PhaseWorkOf(s.View, p.ID)
	if err != nil {
		return c, err
	}
	obstacles, err := judge.WorkObstacles(s.View, work)
	switch under := slices.IndexFunc(work.Outside, func(t *record.Task) bool { return t.Work != nil }); {
	case len(obstacles) > 0:
		s.explain(&c, obstacles, remedy.Remedy{})
	case under >= 0:
		first := work.Outside[under].PhaseID
		c.Detail = fmt.Sprintf("it builds on phase %d, which must land first", first)
		c.offer(remedy.ShowPhase(first))
	case !s.needsTrust(&c, work.Gates()...):
		c.Detail = "its work is done, and no commit holds it"
		c.offer(remedy.LandPhase(p.ID), remedy.RecordLanding(p.ID))
	}
	return c, err
}
