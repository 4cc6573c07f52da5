package insight

import (
	"slices"

	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// nextStep derives one command from where the plan stands.
func (b *proofBuilder) nextStep() remedy.Remedy {
	switch p := b.plan; {
	case record.AwaitsGate(p.Status):
		return p.Row().Step()
	case p.Status.Ended() && p.Outcome != record.Completed:
		return remedy.ShowChangelog(p.Slug)
	}
	for _, kind := range []judge.PlanObstacleKind{judge.FailingGate, judge.OpenFinding, judge.UnfinishedTask,
		judge.MissingEvidence, judge.UnapprovedPhase, judge.UnlandedWork} {
		if at := slices.IndexFunc(b.NotDone, func(o judge.PlanObstacle) bool {
			return o.Kind == kind && b.actionable(o)
		}); at >= 0 {
			return b.stepFor(b.NotDone[at])
		}
	}
	switch {
	case len(b.NotDone) > 0:
		return b.whyStuck()
	case b.plan.Status == record.PlanApproved:
		return remedy.ClosePlanWithCoverage(b.plan.Slug)
	}
	return remedy.ShowChangelog(b.plan.Slug)
}

// actionable reports whether an obstacle can be cleared now, and does not wait for another.
func (b *proofBuilder) actionable(o judge.PlanObstacle) bool {
	task, _ := b.LookupTask(o.TaskID)
	switch {
	case o.PhaseID != 0:
		return len(b.Lagging(o.PhaseID)) == 0
	case o.Kind == judge.UnlandedWork:
		return len(b.Lagging(task.PhaseID)) == 0
	case task.Status == record.Todo:
		return judge.NewReadiness(b.View).Ready(&task)
	}
	return true
}

// stepFor corrects the usual fix where a cap or a rejection stands in its way.
func (b *proofBuilder) stepFor(o judge.PlanObstacle) remedy.Remedy {
	task, _ := b.LookupTask(o.TaskID)
	phase, _ := b.LookupPhase(o.PhaseID)
	switch {
	case task.Capped:
		return remedy.Advice("a person decides: %s, or %s", remedy.ChooseTaskCap(task.ID), remedy.ApproveTask(task.ID))
	case phase.Capped:
		return remedy.Advice("a person decides: %s, or %s",
			remedy.ChoosePhaseCap(phase.ID), remedy.ApprovePhase(phase.ID))
	case o.Kind == judge.UnapprovedPhase && phase.Status != record.PhaseInReview:
		return remedy.SubmitPhase(phase.ID)
	}
	return o.Fix
}

func (b *proofBuilder) whyStuck() remedy.Remedy {
	if at := slices.IndexFunc(b.NotDone, func(o judge.PlanObstacle) bool {
		return o.Kind == judge.UnfinishedTask
	}); at >= 0 {
		return remedy.ExplainTask(b.NotDone[at].TaskID)
	}
	return b.NotDone[0].Fix
}
