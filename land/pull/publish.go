package pull

import (
	"slices"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/forge"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// Publish pushes a branch, and opens its pull request or brings that up to date. It returns nil if the branch has
// no landing that is still to be merged. It asks the host what exists, so it can run again after any failure.
func (c Client) Publish(offer Offer) (pr *record.PullRequest, err error) {
	plan, _, err := c.refresh(offer)
	if err != nil {
		return nil, err
	}
	tasks, err := c.tasks(plan.ID)
	if err != nil {
		return nil, err
	}
	s := c.Begin()
	defer s.End(&err)
	last := plan.LastPull(offer.Branch)
	pushed := contents(s, offer, plan, tasks)
	if len(pushed.Landings) == 0 && !last.Is(record.PullOpen) {
		return nil, nil
	}
	r, err := c.routeOf(s, offer)
	if err != nil {
		return nil, err
	}
	source := forge.Source{Repo: r.source.Path, Branch: offer.Branch}
	hosted, err := r.forge.Find(c.Access.Context, source)
	if err != nil {
		return nil, errNotOffered(err)
	}
	if hosted == nil && last.Is(record.PullOpen) {
		return nil, record.Conflict.Errorf("%s has just ended", last.URL).WithHint("run it again")
	}
	if hosted == nil && last.Is(record.PullClosed) && isSubset(pushed.Landings, last.Landings) {
		return nil, record.Invalid.Errorf("%s was closed without a merge, and nothing has landed since", last.URL).
			WithHint("reopen it there, and run this again; or reopen a task, or archive the plan")
	}
	if err := c.send(s, r, offer, pushed, last); err != nil {
		return nil, err
	}
	draft := forge.Draft{Source: source, Base: r.base, Title: title(s, plan, pushed.Head)}
	hosted, err = c.describe(r, hosted, draft, plan.ID)
	if err != nil {
		return nil, errNotOffered(err)
	}
	pushed.URL = hosted.URL
	if last != nil && last.Number == hosted.Number && last.Repo == r.target.Path {
		pushed.URL = last.URL // which names its record, even after the repository was renamed
	}
	pushed.Number = hosted.Number
	pushed.Repo = r.target.Path
	pushed.Base = hosted.Base
	pushed.HeadRepo = r.source.Path
	err = c.Records.Update(func(tx *workflow.Tx) (err error) {
		pr, err = tx.RecordPull(plan.ID, pushed)
		return err
	})
	return pr, err
}

func errNotOffered(cause error) error {
	return record.Unavailable.Errorf("the work has landed here, but its pull request is not up to date: %w", cause).
		WithHint("the same command finishes the job")
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(item string) bool { return !slices.Contains(all, item) })
}

// contents returns what a pull request of the branch would have: its tip, and the plan's landings that are not merged.
func contents(s *checkout.Session, offer Offer, plan *record.Plan, tasks []*record.Task) record.PullRequest {
	pr := record.PullRequest{Branch: offer.Branch, Head: s.Branch(offer.ref())}
	for _, link := range history.Landings(tasks) {
		merged := slices.ContainsFunc(plan.PullRequests, func(old record.PullRequest) bool {
			return old.State == record.PullMerged && slices.Contains(old.Landings, link.Value)
		})
		if link.Branch == offer.ref() && !merged && s.Reaches(pr.Head, link.Value) {
			pr.Landings = append(pr.Landings, link.Value)
		}
	}
	for _, t := range tasks {
		if len(changesIn(t, pr.Landings)) > 0 {
			pr.Phases = append(pr.Phases, t.PhaseID)
		}
	}
	return pr
}

// changesIn lists the changes that a task has landed in some commits.
func changesIn(t *record.Task, commits []string) (changes []*record.Work) {
	for _, link := range t.Landings() {
		if slices.Contains(commits, link.Value) {
			changes = append(changes, link.Landed)
		}
	}
	return changes
}

// send pushes the branch, unless the pull request has its tip. last is the branch's latest pull request, or nil.
func (c Client) send(
	s *checkout.Session, r route, offer Offer, pushed record.PullRequest, last *record.PullRequest,
) error {
	if pushed.Head == "" {
		return record.Invalid.Errorf("this clone has no branch %s", offer.Branch)
	}
	if last.Is(record.PullOpen) && last.Head == pushed.Head {
		return nil
	}
	merged := ""
	if last.Is(record.PullMerged) { // a squash leaves the branch on the host with commits that the base lacks
		merged = last.Head
	}
	if last == nil && !s.Reaches(s.Branch(r.tracking()), s.Parent(pushed.Landings[0])) {
		c.notify("%s starts from commits that %s/%s lacks, and they are in the pull request too",
			offer.Branch, r.target.name, r.base)
	}
	if s.Err() != nil {
		return s.Err()
	}
	return c.push(s, r.source, pushed.Head, offer.ref(), merged)
}

// describe gives a pull request the plan's proof as its body, and opens it if it is nil.
func (c Client) describe(r route, hosted *forge.Pull, draft forge.Draft, plan record.PlanID) (*forge.Pull, error) {
	proof, err := read(c, func(v *workflow.View) (string, error) { return c.Describe(v, plan) })
	if err != nil {
		return nil, err
	}
	if hosted == nil {
		draft.Body = forge.Body("", proof)
		return r.forge.Create(c.Access.Context, draft)
	}
	if body := forge.Body(hosted.Body, proof); body != hosted.Body {
		return hosted, r.forge.SetBody(c.Access.Context, hosted.Number, body)
	}
	return hosted, nil
}

// title is the plan's, or for the inbox, whose own says nothing, the subject of the landing.
func title(s *checkout.Session, plan *record.Plan, commit string) string {
	if plan.Slug != workflow.InboxSlug {
		return forge.Title(plan.Title)
	}
	subject, _, _ := strings.Cut(s.ReadCommit(commit).Message, "\n")
	return forge.Title(subject)
}
