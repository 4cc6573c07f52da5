package run

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// take carries out a step. An error means that it was refused or failed, and did nothing that the next
// decision could build on.
func (s *session) take(j *job) error {
	c := s.crew(cmp.Or(j.Actor, string(s.team)))
	c.Notify = func(line string) { s.notice("%s: %s", j.name, line) }
	switch j.Do {
	case steps.Draft:
		return s.draft(c, j)
	case steps.ReviewPlan:
		return s.reviewPlan(c, j)
	case steps.Work:
		return s.work(c, j)
	case steps.HandOff:
		return s.handOff(c, j)
	case steps.Review:
		return s.review(c, j)
	case steps.ReviewPhase:
		return s.reviewPhase(c, j)
	case steps.Verify:
		_, err := c.VerifyTask(land.Verification{Task: j.TaskID, Limits: s.limits()})
		return unlessGateFailed(err)
	case steps.VerifyPhase:
		return s.verifyPhase(c, j)
	case steps.Land:
		return s.land(c, j)
	case steps.Close:
		return s.close(c, j)
	case steps.CleanUp:
		return cleanUp(c, j.TaskID)
	}
	var past string
	err := c.Update(func(tx *workflow.Tx) error {
		if err := write(tx, j.Step); err != nil {
			return err
		}
		past = pastOf(tx.View, j.Step)
		return nil
	})
	if err != nil {
		return err
	}
	s.notice("%s", strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", j.name, past, record.Gist(j.Reason)), ": "))
	return nil
}

// pastOf says what a step that is one rule has done to its subject.
func pastOf(v *workflow.View, step steps.Step) string {
	if plan, _ := v.LookupPlan(step.PlanID); step.Do == steps.SubmitPlan && plan.Status == record.PlanApproved {
		return "approved"
	}
	return map[steps.Kind]string{
		steps.SubmitPlan: "in review", steps.SubmitPhase: "in review", steps.FinishPhase: "done",
		steps.Reject: "rejected", steps.Reopen: "reopened", steps.Repair: "gets a repair",
		steps.Release: "released, since a dependency is back at work", steps.Reclaim: "taken back", steps.Ask: "blocked",
	}[step.Do]
}

// write takes a step that is one rule.
func write(tx *workflow.Tx, step steps.Step) (err error) {
	switch step.Do {
	case steps.SubmitPlan:
		_, err = tx.SubmitPlan(step.PlanID)
	case steps.Reject:
		_, err = tx.RejectTask(step.TaskID, step.Reason)
	case steps.Reopen:
		_, err = tx.Reopen(step.TaskID, "", "")
	case steps.Release:
		_, err = tx.Release(step.TaskID, step.Actor, false)
	case steps.Reclaim:
		_, err = tx.ReclaimTask(step.TaskID, record.ClaimTTL)
	case steps.Ask:
		err = askForHolder(tx, step.TaskID, step.Reason)
	case steps.SubmitPhase:
		_, err = tx.SubmitPhase(step.PhaseID)
	case steps.FinishPhase:
		_, err = tx.UpdatePhase(step.PhaseID, record.PhaseEdit{}, new(record.PhaseDone))
	case steps.Repair:
		_, err = tx.RepairPhase(step.PhaseID, step.Reason)
	default:
		err = record.Internal.Errorf("there is no way to take the step %q", step.Do)
	}
	return err
}

func (s *session) limits() land.Limits { return land.Limits{Timeout: s.order.Settings.GateTimeout} }

// unlessGateFailed drops the error for a gate that failed. That is in the store now, where the next decision finds it.
func unlessGateFailed(err error) error {
	if len(land.FailedRuns(err)) > 0 {
		return nil
	}
	return err
}

func cleanUp(c crew, id record.TaskID) error {
	t, err := c.task(id)
	if err != nil {
		return err
	}
	farm, err := c.Farm()
	if err != nil {
		return err
	}
	return farm.CleanUpAfter(t, c.Tracker.Now())
}
