package run

import (
	"errors"
	"fmt"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/land"
	"github.com/stint/stint/land/trunk"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

func (s *session) verifyPhase(c crew, j *job) error {
	if err := s.followLandings(c); err != nil {
		return err
	}
	_, err := c.VerifyPhase(j.PhaseID, s.limits())
	return s.unlessCollision(c, j, unlessGateFailed(err))
}

// land commits a phase, or the run's one task. What collides or fails goes back to an agent.
func (s *session) land(c crew, j *job) error {
	if err := s.updateBranch(c); err != nil {
		return err
	}
	phase, err := view(c, func(v *workflow.View) (*record.Phase, error) { return v.Phase(j.PhaseID) })
	if err != nil {
		return err
	}
	order := land.Order{Phase: phase.ID, Limits: s.limits()}
	title := phase.Title
	if s.scope.Task != 0 && !phase.NeedsReview() {
		t, err := c.task(s.scope.Task)
		if err != nil {
			return err
		}
		order.Task, title = t.ID, t.Title
	}
	order.Message = strings.ReplaceAll(s.order.Settings.Subject, "{title}", trunk.Quote(text.Line(title)))
	landed, err := c.Land(order)
	switch failed := land.FailedRuns(err); {
	case err == nil:
		s.notice("%s: landed on %s as %.12s", j.name, landed.Branch, landed.Commit)
		s.publish(c)
		return nil
	case s.Abort.Err() != nil:
		return err
	case len(failed) > 0:
		return s.repair(c, phase.ID, "These gates fail on what would land:\n\n"+describeRuns(failed), failed)
	case errors.Is(err, land.ErrMessageRefused):
		return record.Invalid.Errorf("%w", err).
			WithRemedy(remedy.Advice(`run it again with a subject that the hook takes, such as --subject "feat: {title}"`))
	case errors.Is(err, land.ErrHookTimedOut):
		return record.Invalid.Errorf("%w", err).WithRemedy(remedy.Advice("run it again with a higher --gate-timeout"))
	case errors.Is(err, land.ErrFilesRefused):
		return s.repair(c, phase.ID, "The commit of what would land was refused:\n\n"+err.Error(), nil)
	}
	return s.unlessCollision(c, j, err)
}

// repair has an agent mend what fails on a phase as a whole. A run of one task gives it back to that task.
func (s *session) repair(c crew, phase record.PhaseID, reason string, failed []record.Result) error {
	err := c.Update(func(tx *workflow.Tx) error {
		if s.scope.Task != 0 {
			return errOf(tx.Reopen(s.scope.Task, reason, record.Major))
		}
		return errOf(tx.RepairPhase(phase, reason, lists.Map(failed, func(r record.Result) record.Gate { return r.Gate })...))
	})
	if err == nil {
		s.notice("phase %d goes back to an agent: %s", phase, record.Gist(reason))
	}
	return err
}

func describeRuns(failed []record.Result) string {
	return strings.Join(lists.Map(failed[:min(len(failed), 5)], func(r record.Result) string {
		return fmt.Sprintf("$ %s\n%s\n(%s)", r.Run.Command, strings.TrimSpace(r.Run.Output), r.Run.Outcome())
	}), "\n\n")
}

// close runs the gates that have not passed on the branch's files, and completes the plan.
func (s *session) close(c crew, j *job) error {
	if err := s.updateBranch(c); err != nil {
		return err
	}
	for _, issue := range j.Issues {
		err := c.Update(func(tx *workflow.Tx) error {
			return errOf(tx.ResolveIssue(issue, record.Deferred, "It is minor, and the plan has landed without it."))
		})
		if err != nil {
			return err
		}
	}
	_, err := c.Close(land.Closing{Plan: j.PlanID, NoCoverage: steps.NoCoverage, Limits: s.limits()})
	failed := land.FailedRuns(err)
	if len(failed) == 0 {
		return err
	}
	last, err := view(c, func(v *workflow.View) (record.PhaseID, error) { return lists.Last(v.Phases(j.PlanID)).ID, nil })
	if err != nil {
		return err
	}
	return s.repair(c, last, "These gates fail now that the whole plan has landed:\n\n"+describeRuns(failed), failed)
}
