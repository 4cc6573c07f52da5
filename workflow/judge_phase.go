package workflow

import (
	"fmt"
	"slices"
)

// LandingObstacles lists what the records put between a phase and its landing.
// The repository may add its own, such as a collision.
func (v *View) LandingObstacles(id PhaseID) ([]Obstacle, error) {
	work, err := v.PhaseWork(id)
	if err != nil {
		return nil, err
	}
	return v.judgeLanding(work)
}

// Landable is [View.PhaseWork] for a phase that has no [View.LandingObstacles].
func (v *View) Landable(id PhaseID) (*PhaseWork, error) {
	work, err := v.PhaseWork(id)
	if err != nil {
		return nil, err
	}
	obstacles, err := v.judgeLanding(work)
	if err != nil {
		return nil, err
	}
	if len(obstacles) == 1 && obstacles[0].Kind == WhyPlan {
		return nil, errPlanNotApproved(work.Plan.Row())
	}
	return work, refuse(obstacles)
}

func (v *View) judgeLanding(work *PhaseWork) ([]Obstacle, error) {
	p := work.Phase
	found := v.unfinishedObstacles(p)
	if p.NeedsReview() && p.Status != PhaseDone {
		found = append(found, Obstacle{
			Kind: WhyReview, PhaseID: p.ID, Reason: fmt.Sprintf("phase %d lands only once it is approved, and its status is %s", p.ID, p.Status),
			Fix: v.phaseStep(p),
		})
	}
	found = append(found, p.gateObstacles()...)
	for _, t := range work.Tasks {
		obstacles, err := v.judgeForLanding(t, work.Plan)
		if err != nil {
			return nil, err
		}
		for _, o := range obstacles {
			if o.TaskID = t.ID; o.Kind == WhyReview {
				o.Reason = fmt.Sprintf("task %d has a change, and %s", t.ID, o.Reason)
			}
			found = append(found, o)
		}
	}
	return found, nil
}

// judgeForLanding asks again of each change that is about to land what was asked
// when its task was finished: a merge, or a plan that has since come to need
// review, may have changed the answer.
func (v *View) judgeForLanding(t *Task, plan *Plan) ([]Obstacle, error) {
	switch {
	case t.Status == Done && t.Unlanded():
		return v.judgeDone(t)
	case t.Status == Done || t.Role != Committer: // the latter is unfinished, which is an obstacle already
		return nil, nil
	case plan.Status != PlanApproved:
		return []Obstacle{{Kind: WhyPlan, Reason: errPlanNotApproved(plan.Row()).Error(), Fix: plan.Row().step()}}, nil
	case t.Work.HasFiles() || len(t.LateFiles()) > 0:
		reason := fmt.Sprintf("task %d has files of its own, so it must be done before they land", t.ID)
		return []Obstacle{{Kind: WhyWorking, Reason: reason, Fix: verbFor(t, Done)}}, nil
	}
	// The landing is a committer's work, so its gates may be about the commit and pass only afterwards.
	obstacles, err := v.judge(t)
	return slices.DeleteFunc(obstacles, func(o Obstacle) bool { return o.result == GateUnproven && !plan.Strict() }), err
}

// unfinishedObstacles lists what keeps a phase even from its review.
func (v *View) unfinishedObstacles(p *Phase) (found []Obstacle) {
	if lagging := v.Lagging(p.ID); len(lagging) > 0 {
		found = append(found, Obstacle{
			Kind: WhyWorking, PhaseID: p.ID, Reason: fmt.Sprintf("phase %d has unfinished tasks: %s", p.ID, List(lagging)),
			Fix: fmt.Sprintf("stint task list --phase %d", p.ID),
		})
	}
	return append(found, v.blockerObstacles(p)...)
}

func (v *View) blockerObstacles(p *Phase) []Obstacle {
	blockers := v.Blockers(p.PlanID, p.ID)
	if len(blockers) == 0 {
		return nil
	}
	return []Obstacle{{
		Kind: WhyIssue, NoteID: blockers[0], Reason: fmt.Sprintf("phase %d has open blockers: issues %s", p.ID, List(blockers)),
		Fix: fmt.Sprintf("stint issue resolve %d --body TEXT", blockers[0]),
	}}
}

func (p *Phase) gateObstacles() []Obstacle {
	return gateObstacles(RecordRef{PhaseRecord, int64(p.ID)}, p.Gates, p.Evidence, nil)
}
