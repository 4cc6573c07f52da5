package run

import (
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/transfer/planfile"
	"github.com/stint/stint/workflow/trust"
)

// prepare does what the steps take for granted: it leads the plan if nobody does, and opens the branch once
// the plan is approved.
func (s *supervisor) prepare() error {
	if err := s.lead(); err != nil {
		return err
	}
	if plan := s.state.Plan; s.side != nil || record.AwaitsGate(plan.Status) || plan.GivenUp() || plan.Closure != nil {
		return nil
	}
	return s.openBranch()
}

// agree has a person agree to a planner's plan before any work on it, and reports false if they do not.
func (s *supervisor) agree() bool {
	plan := s.state.Plan
	begun := s.state.Counts.Todo < s.state.Counts.Total()
	if s.agreed || s.Agree == nil || s.side == nil || plan.Goal == "" || begun {
		return true
	}
	export, err := view(s.ownCrew(), func(v *workflow.View) (*planfile.Export, error) {
		return planfile.NewExport(v, plan.ID)
	})
	if err != nil {
		s.notice("the plan cannot be shown: %v", err)
		return false
	}
	s.Observer.Show(Status{})
	s.agreed = s.Agree(export.Markdown())
	if !s.agreed {
		s.notice("no work has started; to change the plan, %s and edit it, or reword the goal", remedy.AmendPlan(plan.Slug))
	}
	return s.agreed
}

// lead takes the lead of the plan, unless a run in another clone has it or there is nothing left to lead.
func (s *supervisor) lead() error {
	plan, team := s.state.Plan, string(s.team)
	if s.scope.Task != 0 && s.side == nil && plan.Lead.Excludes(team, s.state.Now) { // its work would land apart from the rest
		return record.Conflict.Errorf("%s, in another clone, runs plan %s", plan.Lead.By, plan.Slug).
			WithHint("stint run --plan %s joins it", plan.Slug)
	}
	if s.scope.Task != 0 || plan.Lead.Is(team) || plan.Closure != nil || plan.GivenUp() {
		return nil
	}
	if !plan.Lead.Excludes(team, s.state.Now) {
		err := s.crew(team).Update(func(tx *workflow.Tx) error { return tx.TakeLead(plan.ID) })
		if err != nil && record.CodeOf(err) != record.Conflict {
			return err
		}
		if err := s.read(); err != nil {
			return err
		}
	}
	if lead := s.state.Plan.Lead; lead.Excludes(team, s.state.Now) && !s.sharesWork() {
		return record.Conflict.Errorf("%s, in another clone, runs plan %s; to join it, this clone must share its work",
			lead.By, plan.Slug).
			WithRemedy(remedy.SetSetting("share-work", "true"))
	}
	return nil
}

func (s *session) sharesWork() bool {
	settings, err := s.Tracker.CloneSettings()
	return err == nil && settings.ShareWork
}

// followLandings brings the branch up to what runs in other clones have landed.
func (s *session) followLandings(c crew) error {
	if s.side == nil || !s.sharesWork() {
		return nil
	}
	tasks, err := view(c, func(v *workflow.View) ([]*record.Task, error) { return v.PlanTasks(s.scope.Plan) })
	if err != nil {
		return err
	}
	return c.FollowLandings(tasks)
}

// heartbeat keeps the team's claims and its lead alive, and saves what the running attempts have cost so far.
// It reports whether one was due.
func (s *supervisor) heartbeat() bool {
	if time.Since(s.beatAt) < beatInterval {
		return false
	}
	s.beatAt = time.Now()
	quiet := s.stamp() == s.haltedAt
	err := s.ownCrew().Update(func(tx *workflow.Tx) error {
		for _, j := range s.jobs {
			if a := j.agent; a != nil && a.wanted(tx.View) == nil {
				if err := a.save(tx, j.Owner()); err != nil {
					return err
				}
			}
		}
		for _, t := range s.state.Tasks {
			row, _ := tx.LookupTask(t.ID)
			if row.Held() && row.Status != record.Blocked && s.team.Has(row.ClaimedBy) {
				if _, err := tx.Heartbeat(row.ID, row.ClaimedBy); err != nil {
					return err
				}
			}
		}
		return tx.KeepLead(s.scope.Plan)
	})
	if err != nil {
		s.notice("the heartbeat failed: %v", err)
	}
	if quiet { // a heartbeat is no reason to try a refused step again
		s.haltedAt = s.stamp()
	}
	return true
}

// A stamp changes when a person may have removed an obstacle: with any write, and with the trusted commands.
type stamp struct {
	commit  gitstore.ID
	trusted trust.Stamp
}

func (s *supervisor) stamp() (now stamp) {
	if head, err := s.Tracker.Store().Head(); err == nil { // the next reading reports a failure
		now.commit = head.ID()
	}
	now.trusted = trust.StampOf(s.Tracker)
	return now
}

// Preview returns the steps that a run would start with, and changes nothing.
func Preview(order Order, place Place) (steps.Decision, error) {
	s, err := newSupervisor(order, place)
	if err != nil {
		return steps.Decision{}, err
	}
	err = s.Tracker.Preview(string(s.team), func(tx *workflow.Tx) (err error) {
		if err := s.findPlan(tx); err != nil {
			return err
		}
		if s.trees, err = s.findTrees(tx.View); err != nil {
			return err
		}
		if s.state, err = steps.Read(tx.View, s.scope, s.trees); err != nil {
			return err
		}
		return s.meter.update(tx.View, s.scope)
	})
	if err != nil {
		return steps.Decision{}, err
	}
	s.recallOrigin()
	if _, err := s.ownCrew().OpenSideBranch(s.branchName(), s.origin.From, true); err != nil {
		return steps.Decision{}, err
	}
	s.decidedAt = time.Now()
	d := steps.Decide(s.state, s.live())
	if err := order.Settings.Check(s.Tracker); err != nil {
		d.Needs = append(d.Needs, steps.Need{Reason: err.Error(), Fix: record.RemedyOf(err)})
	}
	return d, nil
}
