package workflow

import (
	"fmt"
	"slices"
)

// nextStep derives one command from where the plan stands.
func (b *proofBuilder) nextStep() string {
	switch p := b.plan; {
	case awaitsGate(p.Status):
		return p.Row().step()
	case p.Status.Ended() && p.Outcome != Completed:
		return "stint changelog --plan " + p.Slug
	}
	for _, kind := range []PlanObstacleKind{FailingGate, OpenFinding, UnfinishedTask, MissingEvidence, UnapprovedPhase, UnlandedWork} {
		if at := slices.IndexFunc(b.NotDone, func(o PlanObstacle) bool { return o.Kind == kind && b.actionable(o) }); at >= 0 {
			return b.stepFor(b.NotDone[at])
		}
	}
	switch {
	case len(b.NotDone) > 0:
		return b.whyStuck()
	case b.plan.Status == PlanApproved:
		return fmt.Sprintf("stint plan close %s --coverage FILE", b.plan.Slug)
	}
	return "stint changelog --plan " + b.plan.Slug
}

// actionable reports whether an obstacle can be cleared now, and does not wait for another.
func (b *proofBuilder) actionable(o PlanObstacle) bool {
	task, _ := b.catalog.task(o.TaskID)
	switch {
	case o.PhaseID != 0:
		return len(b.Lagging(o.PhaseID)) == 0
	case o.Kind == UnlandedWork:
		return len(b.Lagging(task.PhaseID)) == 0
	case task.Status == Todo:
		return b.scheduler(TaskFilter{}).ready(&task)
	}
	return true
}

// stepFor corrects the usual fix where a cap or a rejection stands in its way.
func (b *proofBuilder) stepFor(o PlanObstacle) string {
	task, _ := b.catalog.task(o.TaskID)
	phase, _ := b.catalog.phase(o.PhaseID)
	switch {
	case task.Capped:
		return fmt.Sprintf("a person decides: stint task update %d --max-review-rounds N, or stint task approve %[1]d", task.ID)
	case phase.Capped:
		return fmt.Sprintf("a person decides: stint phase update %d --max-review-rounds N, or stint phase approve %[1]d", phase.ID)
	case o.Kind == UnapprovedPhase && phase.Status != PhaseInReview:
		return fmt.Sprintf("stint phase submit %d", phase.ID)
	}
	return o.Fix
}

func (b *proofBuilder) whyStuck() string {
	if at := slices.IndexFunc(b.NotDone, func(o PlanObstacle) bool { return o.Kind == UnfinishedTask }); at >= 0 {
		return fmt.Sprintf("stint task why %d", b.NotDone[at].TaskID)
	}
	return b.NotDone[0].Fix
}
