package pull

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/land"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// Landed is a landing with its pull request, if it has one.
type Landed struct {
	*land.Landed
	PullRequest *record.PullRequest `json:"pull_request,omitempty"`
}

// Land lands a phase on a branch of its own, and publishes that. If the phase is there already, it only publishes.
func (c Client) Land(order land.Order) (out Landed, err error) {
	c.Records.CatchUp()
	work, err := read(c, func(v *workflow.View) (*judge.PhaseWork, error) { return judge.Landable(v, order.Phase) })
	if err != nil {
		return out, err
	}
	order.Branch = cmp.Or(strings.TrimPrefix(order.Branch, "refs/heads/"), BranchOf(work.Plan))
	side, err := c.OpenSideBranch(order.Branch, "", true)
	if err != nil {
		return out, err
	}
	offer := Offer{Plan: work.Plan.ID, Branch: order.Branch, From: side.From}
	if err := c.Check(offer); err != nil {
		return out, err
	}
	if !order.DryRun {
		if err := c.openBranch(offer); err != nil {
			return out, err
		}
	}
	out.Landed, err = c.landedBefore(offer, order.Phase)
	if out.Landed == nil && err == nil {
		out.Landed, err = c.Workspace.Land(order)
	}
	if err != nil || order.DryRun {
		return out, err
	}
	out.PullRequest, err = c.Publish(offer)
	return out, err
}

// openBranch brings a branch to where its next landing starts.
func (c Client) openBranch(offer Offer) error {
	if err := c.ResumeLanding(); err != nil {
		return err
	}
	if err := c.Prepare(offer); err != nil {
		return err
	}
	_, err := c.OpenSideBranch(offer.Branch, offer.From, false)
	return err
}

// landedBefore returns a phase's last landing if that is on the branch, and nothing of the phase is left to land.
func (c Client) landedBefore(offer Offer, phase record.PhaseID) (_ *land.Landed, err error) {
	tasks, err := c.tasks(offer.Plan)
	if err != nil {
		return nil, err
	}
	tasks = slices.DeleteFunc(tasks, func(t *record.Task) bool {
		return t.PhaseID != phase || t.Status == record.Abandoned
	})
	s := c.Begin()
	defer s.End(&err)
	branch := history.Of(s, offer.ref(), s.Branch(offer.ref()))
	landings := history.Landings(tasks)
	if len(landings) == 0 {
		return nil, nil
	}
	last := landings[len(landings)-1]
	if lacking, _ := branch.Lacks(tasks); len(lacking) > 0 || last.Branch != branch.Ref || !s.Has(last.Value) {
		return nil, nil
	}
	landed := &land.Landed{
		PhaseID: phase, Commit: last.Value, Branch: offer.Branch, Resumed: true,
		Files: s.Diff(s.Parent(last.Value), last.Value).Paths(),
	}
	for _, t := range tasks {
		if len(changesIn(t, []string{last.Value})) > 0 {
			landed.Tasks = append(landed.Tasks, t.ID)
		}
	}
	return landed, nil
}

// Prepare readies a branch for its next landing. It moves up to its open pull request, which another clone or a
// person may have added to, or to the commit that has merged it. A branch with work of its own stays.
func (c Client) Prepare(offer Offer) (err error) {
	plan, hosted, err := c.refresh(offer)
	if err != nil {
		return err
	}
	pr := plan.LastPull(offer.Branch)
	if pr == nil || c.Access.Offline {
		return nil
	}
	if _, err := c.OpenSideBranch(offer.Branch, "", true); err != nil { // it may be checked out
		return err
	}
	goal := cmp.Or(pr.Merge, pr.Head)
	if pr.State == record.PullOpen {
		goal = cmp.Or(hosted.Head, goal)
	}
	if err := c.fetchOf(pr, goal, pr.Head); err != nil {
		return err
	}
	s := c.Begin()
	defer s.End(&err)
	if pr.State == record.PullOpen && s.Reaches(pr.Head, goal) { // the host may lag behind a push
		goal = pr.Head
	}
	tip := s.Branch(offer.ref())
	offered := tip == "" || slices.Contains(pr.Landings, tip) || s.Reaches(goal, tip) || s.Reaches(pr.Head, tip)
	if !offered || s.Reaches(tip, goal) {
		return nil
	}
	if pr.State == record.PullOpen && goal != pr.Head {
		c.notify("%s has commits that were added there, and the work goes on from them", pr.URL)
	}
	if tip != "" {
		s.Keep(c.Tracker.Now(), tip)
	}
	s.Git("update-ref", "-m", "stint: follow a pull request", offer.ref(), goal, tip)
	return nil
}
