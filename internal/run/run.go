// Package run is the supervisor behind stint run. It takes the steps that package steps decides on, and starts
// agents through package client, until the work has landed or only a person can go on.
//
// It believes only the store, and keeps there or on disk all that it needs. So it can be killed at any
// moment, and the next run goes on.
package run

import (
	"context"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer/planfile"
)

// An Order says what to run, and how.
type Order struct {
	// Goal is what to plan and then do, and File a plan to import and do. Without either, Scope is the work.
	Goal  string
	File  *planfile.File
	Scope steps.Scope
	// Branch gets the commits. The default is stint/SLUG.
	Branch string
	// PullRequest pushes the branch and offers it. Only a flag sets it, never a file that a pull can change.
	PullRequest bool
	// Wait keeps the run alive while it needs a person, or its pull request is open.
	Wait     bool
	Settings Settings
}

// A Place is where a run happens, and who watches it.
type Place struct {
	Tracker *workflow.Tracker
	// Code is the repository that has the code, as seen from the caller's worktree.
	Code    *gitstore.Repo
	Offline bool
	People  workflow.Directory
	// Stop ends the agents, and lets gates and landings finish. Abort ends those too.
	Stop, Abort context.Context
	Observer    Observer
	// Agree, if set, shows a person the plan of a goal, and reports whether the work may start.
	Agree func(plan string) bool
}

// An Outcome says how a run ended.
type Outcome string

// The outcomes.
const (
	Landed      Outcome = "landed"
	InReview    Outcome = "in_review" // all has landed on the branch, and its pull request is open
	NeedsPerson Outcome = "needs_person"
	OverBudget  Outcome = "over_budget"
	Stopped     Outcome = "stopped"
)

// A Result is what a run has to report.
type Result struct {
	Outcome Outcome `json:"outcome"`
	Plan    string  `json:"plan"`
	// Branch is where the work lands, and Commit its tip, if it exists. Work that changed no file has neither.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	// PullRequest is the latest one of that branch.
	PullRequest *record.PullRequest `json:"pull_request,omitempty"`
	// Tasks and Usage cover the whole plan or task, with what earlier runs did.
	Tasks record.Counts `json:"tasks"`
	Usage record.Totals `json:"usage"`
	Needs []steps.Need  `json:"needs"`
	// Proof is that of a plan that has landed, and Task the one task of a run.
	Proof *insight.Proof     `json:"proof,omitempty"`
	Task  *record.TaskDetail `json:"task,omitempty"`
}

// Err returns the error for a run that has not landed its work, with the result as its data.
func (r *Result) Err() error {
	switch r.Outcome {
	case Landed, InReview:
		return nil
	case OverBudget:
		return record.Invalid.Errorf("the budget is used up, with %d tasks unfinished", r.Tasks.Unfinished()).
			WithHint("run it again with a higher --budget or --max-tokens").WithData(r)
	case Stopped:
		return record.Conflict.Errorf("the run was stopped").WithHint("the same command goes on").WithData(r)
	}
	reasons := lists.Map(r.Needs, func(n steps.Need) string { return n.Reason })
	return record.Invalid.Errorf("a person is needed: %s", lists.Join(reasons, "; ", 3)).
		WithRemedy(r.Needs[0].Fix).WithData(r)
}

// Run supervises an order to its end. An error means that it could not start, or lost the store.
func Run(order Order, place Place) (*Result, error) {
	s, err := newSupervisor(order, place)
	if err != nil {
		return nil, err
	}
	leave, err := s.arrive()
	if err != nil {
		return nil, err
	}
	defer leave()
	vanish, err := s.appear()
	if err != nil {
		return nil, err
	}
	outcome, err := s.deliver()
	if err != nil {
		vanish(failed)
		return nil, err
	}
	result, err := s.result(outcome)
	vanish(result.Outcome)
	return result, err
}

func (s *supervisor) result(outcome Outcome) (*Result, error) {
	r := &Result{
		Outcome: outcome, Plan: s.state.Plan.Slug, Branch: s.branchName(),
		Tasks: s.state.Counts, Usage: s.meter.totals(), Needs: s.needs(),
		PullRequest: s.state.Plan.LastPull(s.branchName()),
	}
	if outcome == Landed {
		s.locate(r)
	}
	r.Commit, _ = s.Code.Git().Run("rev-parse", "--verify", "--quiet", "refs/heads/"+r.Branch) // none before a landing
	return r, s.Tracker.View(func(v *workflow.View) (err error) {
		if s.scope.Task != 0 {
			t, err := v.Task(s.scope.Task)
			if err == nil {
				r.Task = new(v.Detail(t))
			}
			return err
		}
		if r.Outcome == Landed || r.Outcome == InReview {
			r.Proof, err = insight.ProofOf(v, s.scope.Plan)
		}
		return err
	})
}

// locate names the branch that has the work, which an earlier run may have landed elsewhere. If none
// does, a person is needed after all.
func (s *supervisor) locate(r *Result) {
	c := s.ownCrew()
	if !s.state.Plan.Lead.Is(string(s.team)) {
		if err := s.followLandings(c); err != nil {
			s.notice("%s is not up to date here: %v", r.Branch, err)
		}
	}
	tasks, err := view(c, func(v *workflow.View) ([]*record.Task, error) {
		if s.scope.Task != 0 {
			return lists.MapErr([]record.TaskID{s.scope.Task}, v.Task)
		}
		return v.PlanTasks(s.scope.Plan)
	})
	var branch string
	if err == nil {
		branch, err = c.Whereabouts(tasks, r.Branch)
	}
	if err != nil {
		r.Outcome = NeedsPerson
		r.Needs = append(r.Needs, steps.Need{Reason: err.Error(), Fix: record.RemedyOf(err)})
		return
	}
	if branch == r.Branch && !r.PullRequest.Is(record.PullMerged) {
		s.notice("all has landed; %s takes it", shellquote.Join("git", "merge", branch))
	}
	r.Branch = branch
	s.forgetOrigin()
}
