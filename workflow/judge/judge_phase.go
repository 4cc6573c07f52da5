package judge

import (
	"fmt"
	"slices"

	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// LandingObstacles lists what the records put between a phase and its landing.
// The repository may add its own, such as a collision.
func LandingObstacles(v *state.View, id record.PhaseID) ([]record.Obstacle, error) {
	work, err := PhaseWorkOf(v, id)
	if err != nil {
		return nil, err
	}
	return WorkObstacles(v, work)
}

// Landable is [PhaseWorkOf] for a phase that has no [LandingObstacles].
func Landable(v *state.View, id record.PhaseID) (*PhaseWork, error) {
	work, err := PhaseWorkOf(v, id)
	if err != nil {
		return nil, err
	}
	return checkLandable(v, work)
}

// LandableTask is [TaskWorkOf] for a task that may land ahead of the rest of its phase.
func LandableTask(v *state.View, id record.TaskID) (*PhaseWork, error) {
	work, err := TaskWorkOf(v, id)
	if err != nil {
		return nil, err
	}
	return checkLandable(v, work)
}

func checkLandable(v *state.View, work *PhaseWork) (*PhaseWork, error) {
	obstacles, err := WorkObstacles(v, work)
	if err != nil {
		return nil, err
	}
	if len(obstacles) == 1 && obstacles[0].Kind == record.WhyPlan {
		return nil, ErrPlanNotApproved(work.Plan.Row())
	}
	return work, Refuse(obstacles)
}

// WorkObstacles is [LandingObstacles] for work that has been gathered.
func WorkObstacles(v *state.View, work *PhaseWork) ([]record.Obstacle, error) {
	p := work.Phase
	found := UnfinishedObstacles(v, p)
	if work.Only != 0 {
		found = unfinishedAmong(v, work.Tasks)
	}
	if p.NeedsReview() && p.Status != record.PhaseDone {
		found = append(found, record.Obstacle{
			Kind:    record.WhyReview,
			PhaseID: p.ID,
			Reason:  fmt.Sprintf("phase %d lands only once it is approved, and its status is %s", p.ID, p.Status),
			Fix:     PhaseStep(v, p),
		})
	}
	found = append(found, PhaseGateObstacles(p)...)
	for _, t := range work.Tasks {
		obstacles, err := judgeForLanding(v, t, work.Plan)
		if err != nil {
			return nil, err
		}
		for _, o := range obstacles {
			o.TaskID = t.ID
			if o.Kind == record.WhyReview {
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
func judgeForLanding(v *state.View, t *record.Task, plan *record.Plan) ([]record.Obstacle, error) {
	switch {
	case t.Status == record.Done && t.Unlanded():
		return DoneTask(v, t)
	case t.Status == record.Done || t.Role != record.Committer:
		// An unfinished task is already among the obstacles.
		return nil, nil
	case plan.Status != record.PlanApproved:
		return []record.Obstacle{{
			Kind: record.WhyPlan, Reason: ErrPlanNotApproved(plan.Row()).Error(), Fix: plan.Row().Step(),
		}}, nil
	case t.Work.HasFiles() || len(t.LateFiles()) > 0:
		reason := fmt.Sprintf("task %d has files of its own, so it must be done before they land", t.ID)
		return []record.Obstacle{{Kind: record.WhyWorking, Reason: reason, Fix: record.VerbFor(t, record.Done)}}, nil
	}
	// The landing is a committer's work, so its gates may be about the commit and pass only afterwards.
	obstacles, err := Task(v, t)
	return slices.DeleteFunc(obstacles, func(o record.Obstacle) bool {
		return o.Result == record.GateUnproven && !plan.Strict()
	}), err
}

// UnfinishedObstacles lists what keeps a phase from entering review: unfinished tasks and open blockers.
func UnfinishedObstacles(v *state.View, p *record.Phase) (found []record.Obstacle) {
	if lagging := v.Lagging(p.ID); len(lagging) > 0 {
		found = append(found, record.Obstacle{
			Kind:    record.WhyWorking,
			PhaseID: p.ID,
			Reason:  fmt.Sprintf("phase %d has unfinished tasks: %s", p.ID, record.List(lagging)),
			Fix:     remedy.ListPhaseTasks(p.ID),
		})
	}
	return append(found, BlockerObstacles(v, p)...)
}

// unfinishedAmong is [UnfinishedObstacles] for some tasks of a phase.
func unfinishedAmong(v *state.View, tasks []*record.Task) (found []record.Obstacle) {
	for _, t := range tasks {
		blockers := v.IssueIDs(record.IssueFilter{Open: true, Task: t.ID, Severity: record.Blocker})
		if t.Status != record.Done || len(blockers) > 0 {
			found = append(found, record.Obstacle{
				Kind:   record.WhyWorking,
				TaskID: t.ID,
				Reason: fmt.Sprintf("task %d is not done, or has an open blocker", t.ID),
				Fix:    remedy.ExplainTask(t.ID),
			})
		}
	}
	return found
}

// BlockerObstacles lists a phase's open blockers, as one obstacle.
func BlockerObstacles(v *state.View, p *record.Phase) []record.Obstacle {
	blockers := v.Blockers(p.PlanID, p.ID)
	if len(blockers) == 0 {
		return nil
	}
	return []record.Obstacle{{
		Kind:   record.WhyIssue,
		NoteID: blockers[0],
		Reason: fmt.Sprintf("phase %d has open blockers: issues %s", p.ID, record.List(blockers)),
		Fix:    remedy.AnswerIssue(blockers[0]),
	}}
}

// PhaseGateObstacles lists a phase's gates that have not passed.
func PhaseGateObstacles(p *record.Phase) []record.Obstacle {
	return gateObstacles(record.Ref{Kind: record.PhaseRecord, ID: int64(p.ID)}, p.Gates, p.Evidence, nil)
}

// PhaseApprovalObstacles lists what keeps a phase from being approved.
func PhaseApprovalObstacles(v *state.View, p *record.Phase) []record.Obstacle {
	return append(UnfinishedObstacles(v, p), PhaseGateObstacles(p)...)
}

// PhaseStep returns the step that takes a phase towards done.
func PhaseStep(v *state.View, p *record.Phase) remedy.Remedy {
	switch {
	case p.Capped() && p.ReviewRound <= record.MostPhaseRounds:
		return remedy.RaisePhaseCap(p.ID, p.ReviewRound)
	case p.Status == record.PhaseDone:
		return remedy.ShowPhase(p.ID)
	case len(v.Lagging(p.ID)) > 0:
		return remedy.ListPhaseTasks(p.ID)
	case p.Status == record.PhaseInReview || p.Capped():
		if obstacles := PhaseApprovalObstacles(v, p); len(obstacles) > 0 {
			return obstacles[0].Fix
		}
		return remedy.ApprovePhase(p.ID)
	case p.NeedsReview():
		return remedy.SubmitPhase(p.ID)
	}
	return remedy.FinishPhase(p.ID)
}
