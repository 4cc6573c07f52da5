package insight

import (
	"fmt"
	"slices"

	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// nextStep derives one command from where the plan stands.
func (b *proofBuilder) nextStep() string {
	switch p := b.plan; {
	case record.AwaitsGate(p.Status):
		return p.Row().Step()
	case p.Status.Ended() && p.Outcome != record.Completed:
		return "stint changelog --plan " + p.Slug
	}
	for _, kind := range []judge.PlanObstacleKind{judge.FailingGate, judge.OpenFinding, judge.UnfinishedTask, judge.MissingEvidence, judge.UnapprovedPhase, judge.UnlandedWork} {
		if at := slices.IndexFunc(b.NotDone, func(o judge.PlanObstacle) bool { return o.Kind == kind && b.actionable(o) }); at >= 0 {
			return b.stepFor(b.NotDone[at])
		}
	}
	switch {
	case len(b.NotDone) > 0:
		return b.whyStuck()
	case b.plan.Status == record.PlanApproved:
		return fmt.Sprintf("stint plan close %s --coverage FILE", b.plan.Slug)
	}
	return "stint changelog --plan " + b.plan.Slug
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
func (b *proofBuilder) stepFor(o judge.PlanObstacle) string {
	task, _ := b.LookupTask(o.TaskID)
	phase, _ := b.LookupPhase(o.PhaseID)
	switch {
	case task.Capped:
		return fmt.Sprintf("a person decides: stint task update %d --max-review-rounds N, or stint task approve %[1]d", task.ID)
	case phase.Capped:
		return fmt.Sprintf("a person decides: stint phase update %d --max-review-rounds N, or stint phase approve %[1]d", phase.ID)
	case o.Kind == judge.UnapprovedPhase && phase.Status != record.PhaseInReview:
		return fmt.Sprintf("stint phase submit %d", phase.ID)
	}
	return o.Fix
}

func (b *proofBuilder) whyStuck() string {
	if at := slices.IndexFunc(b.NotDone, func(o judge.PlanObstacle) bool { return o.Kind == judge.UnfinishedTask }); at >= 0 {
		return fmt.Sprintf("stint task why %d", b.NotDone[at].TaskID)
	}
	return b.NotDone[0].Fix
}
