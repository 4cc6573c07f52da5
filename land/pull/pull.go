// Package pull takes landings through pull requests: it pushes their branch, opens the pull request, brings
// its comments back as issues, and records its merge as the landing.
//
// A plan's records say which pull requests it has, so any clone can follow them. Which host is asked never
// comes from the store, but always from this clone's own remotes.
package pull

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A Client does the operations of a workspace that concern pull requests.
type Client struct {
	*land.Workspace
	// Describe returns a plan's proof in Markdown. Only pushing needs it.
	Describe func(*workflow.View, record.PlanID) (string, error)
}

// An Offer names the landings to offer.
type Offer struct {
	Plan record.PlanID
	// Branch has them. From is the full name of the user's branch that it started from.
	Branch, From string
}

func (o Offer) ref() string { return "refs/heads/" + o.Branch }

// BranchOf returns the branch that a plan lands on by default: that of its last pull request, or one of its own.
func BranchOf(plan *record.Plan) string {
	return cmp.Or(cmp.Or(plan.LastPull(""), &record.PullRequest{}).Branch, land.OwnBranches+plan.Slug)
}

func (c Client) notify(format string, args ...any) {
	if c.Notify != nil {
		c.Notify(fmt.Sprintf(format, args...))
	}
}

func read[T any](c Client, fn func(*workflow.View) (T, error)) (found T, err error) {
	err = c.Records.View(func(v *workflow.View) (err error) {
		found, err = fn(v)
		return err
	})
	return found, err
}

func (c Client) plan(id record.PlanID) (*record.Plan, error) {
	return read(c, func(v *workflow.View) (*record.Plan, error) { return v.Plan(id) })
}

// tasks returns those of a plan, whose hashes are safe to pass to git.
func (c Client) tasks(plan record.PlanID) ([]*record.Task, error) {
	tasks, err := read(c, func(v *workflow.View) ([]*record.Task, error) { return v.PlanTasks(plan) })
	for _, t := range tasks {
		if err := t.CheckWork(); err != nil {
			return nil, fmt.Errorf("task %d: %w", t.ID, err)
		}
	}
	return tasks, err
}

// An open is a pull request that is open, with its plan.
type open struct {
	plan *record.Plan
	record.PullRequest
}

// allOpen lists the open pull requests of a plan, or of all plans if that is zero.
func (c Client) allOpen(only record.PlanID) ([]open, error) {
	return read(c, func(v *workflow.View) (found []open, _ error) {
		for _, row := range slices.Collect(v.Plans()) {
			if only != 0 && row.ID != only {
				continue
			}
			plan, err := v.Plan(row.ID)
			if err != nil {
				return nil, err
			}
			for _, pr := range plan.PullRequests {
				if pr.State == record.PullOpen && !plan.GivenUp() {
					found = append(found, open{plan, pr})
				}
			}
		}
		return found, nil
	})
}
