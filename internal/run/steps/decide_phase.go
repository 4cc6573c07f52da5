package steps

import (
	"slices"

	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// phase takes a phase whose tasks are finished through its review, and lands it.
func (d *decider) phase(p Phase) {
	about := Subject{PhaseID: p.ID}
	lagging := slices.IndexFunc(p.Obstacles, func(o record.Obstacle) bool { return o.Kind == record.WhyWorking })
	switch {
	case !d.leads:
		d.waitForLead()
	case d.busy(about) || d.hasFindings(p.ID): // those are settled task by task
	case lagging >= 0:
		d.need(about, p.Obstacles[lagging].Fix, "the work lands with its phase, and %s", p.Obstacles[lagging].Reason)
	case p.Capped():
		d.need(about, remedy.Advice("%s, or %s", remedy.ChoosePhaseCap(p.ID), remedy.ApprovePhase(p.ID)),
			"phase %d was rejected %d times: %s", p.ID, p.ReviewRound, record.Gist(p.Reviews[len(p.Reviews)-1].Body))
	case p.NeedsReview() && p.Status != record.PhaseDone:
		d.reviewPhase(p)
	case p.Unlanded:
		d.land(p)
	case p.Committer != 0:
		d.need(Subject{TaskID: p.Committer}, remedy.SetTaskStatus(p.Committer, string(record.Abandoned)),
			"task %d is to commit phase %d, which has nothing to land", p.Committer, p.ID)
	default: // it is empty, or its last task was abandoned
		d.take(Step{Do: FinishPhase, Subject: about})
	}
}

// hasFindings reports whether a task of a phase has an open issue that must be dealt with before it lands.
func (d *decider) hasFindings(id record.PhaseID) bool {
	return slices.ContainsFunc(d.Tasks, func(t Task) bool {
		return t.PhaseID == id && (t.issue(record.Blocker) != nil || t.Status == record.Done && t.issue(record.Major) != nil)
	})
}

func (d *decider) reviewPhase(p Phase) {
	about := Subject{PhaseID: p.ID}
	gates := judge.PhaseGateObstacles(p.Phase)
	failed := slices.IndexFunc(gates, func(o record.Obstacle) bool { return o.Result == record.GateFailed })
	switch {
	case p.Status != record.PhaseInReview && record.LastRejected(p.Reviews):
		reason := "A reviewer rejected the phase:\n\n" + p.Reviews[len(p.Reviews)-1].Body
		d.take(Step{Do: Repair, Subject: about, Reason: reason})
	case p.Status != record.PhaseInReview:
		d.take(Step{Do: SubmitPhase, Subject: about})
	case failed >= 0:
		d.take(Step{Do: Repair, Subject: about, Reason: "On the work of all its tasks together, " + gates[failed].Reason})
	case slices.ContainsFunc(gates, isCommand):
		d.take(Step{Do: VerifyPhase, Subject: about})
	case len(gates) > 0:
		d.needAttestation(about, gates[0])
	default:
		step := Step{Do: ReviewPhase, Subject: about, Role: record.ReviewerAgent, Actor: d.Team.name("reviewer-phase-%d", p.ID)}
		d.consult(step, p.Attempts, remedy.ApprovePhase(p.ID))
	}
}

func isCommand(o record.Obstacle) bool { return o.Result != "" && o.Gate.Kind != record.ManualGate }

// land starts one landing at a time. A phase that cannot land holds up only those that build on it.
func (d *decider) land(p Phase) {
	about := Subject{PhaseID: p.ID}
	step := Step{Do: Land, Subject: about}
	switch {
	case len(p.Obstacles) > 0:
		d.need(about, p.Obstacles[0].Fix, "phase %d cannot land: %s", p.ID, p.Obstacles[0].Reason)
	case p.Awaits == 0 && !d.halted(step) && d.doing(Land) == 0:
		d.take(step)
	}
}
