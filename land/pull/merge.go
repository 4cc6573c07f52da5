package pull

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/forge"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// end records that a pull request was merged or closed, and tells of it. The host is not asked again after that,
// so it also takes the comments that are left.
func (c Client) end(host forge.Forge, pr open, hosted *forge.Pull) (err error) {
	end := workflow.PullEnd{State: hosted.State, Head: pr.Head}
	severity := record.Major
	if hosted.State == record.PullMerged {
		severity = record.Minor // a person decides whether merged work goes back
		end, err = c.examine(pr, hosted)
		if err != nil {
			return err
		}
	}
	comments, _, err := c.readComments(host, pr, severity)
	if err != nil {
		return err
	}
	var opened []*record.Note
	err = c.Records.Update(func(tx *workflow.Tx) (err error) {
		opened, err = tx.TakeFindings(pr.plan.ID, pr.URL, comments)
		if err != nil {
			return err
		}
		return tx.EndPull(pr.plan.ID, pr.URL, end)
	})
	if err != nil {
		return err
	}
	c.tellOfComments(pr, opened)
	if hosted.State == record.PullClosed {
		c.notify("%s was closed without a merge, so %s does not have the work of plan %s", pr.URL, pr.Base, pr.plan.Slug)
		return nil
	}
	c.notify("%s was merged as %.12s; to go on with plan %s: stint run --plan %[3]s, or git pull and %s",
		pr.URL, end.Merge, pr.plan.Slug, remedy.ClosePlan(pr.plan.Slug))
	for _, f := range end.Findings {
		c.notify("task %d has a new issue: %s", f.Task, f.Body)
	}
	return nil
}

// examine fetches a merge, and finds which of the pull request's changes it holds, and what else it has brought.
// It goes by content, so a squash, a rebase and a merge commit are all alike.
func (c Client) examine(pr open, hosted *forge.Pull) (end workflow.PullEnd, err error) {
	if err := c.fetchOf(&pr.PullRequest, hosted.Merge, hosted.Head); err != nil {
		return end, err
	}
	_ = c.fetchOf(&pr.PullRequest, pr.Landings...) // after a rebase there, the host may have dropped them
	tasks, err := c.tasks(pr.plan.ID)
	if err != nil {
		return end, err
	}
	s := c.Begin()
	defer s.End(&err)
	end = workflow.PullEnd{State: record.PullMerged, Head: hosted.Head, Merge: hosted.Merge}
	fork := s.MergeBase(hosted.Head, cmp.Or(s.Existing(hosted.BaseCommit), s.Parent(hosted.Merge)))
	if fork == "" {
		return end, record.Unavailable.Errorf("this clone lacks the history before the merge").
			WithHint("git fetch --unshallow")
	}
	reviewed, whole := replay(s, fork, pr.Landings)
	holdsAll := whole && s.Holds(hosted.Merge, fork, reviewed)
	pr.Landings = withCopies(s, tasks, pr.Landings)
	report := func(t *record.Task, key string, severity record.Severity, format string, args ...any) {
		end.Findings = append(end.Findings, record.Finding{
			Key: key, Task: t.ID, TaskUID: t.UID, Author: "stint", Severity: severity,
			Body: fmt.Sprintf("%s was merged as %.12s, ", pr.URL, hosted.Merge) + fmt.Sprintf(format, args...),
		})
	}
	shares := map[record.PhaseID][]workflow.Share{}
	for _, t := range tasks {
		changes := changesIn(t, pr.Landings)
		if !holdsAll && slices.ContainsFunc(changes, func(work *record.Work) bool {
			return !history.Holds(s, hosted.Merge, history.HandOff{Task: t, Work: work})
		}) {
			report(t, "lacks-"+t.UID, record.Blocker, "which does not hold this task's change as it was approved.")
			continue
		}
		for _, work := range changes {
			shares[t.PhaseID] = append(shares[t.PhaseID], workflow.Share{TaskUID: t.UID, Work: work})
		}
	}
	end.Landings = landingsOf(shares, tasks, pr.Landings, hosted)
	if added := s.Diff(reviewed, hosted.Head).Paths(); len(added) > 0 {
		if t := taskFor(tasks, &pr.PullRequest, added[0]); t != nil {
			report(t, "unreviewed", record.Minor, "with changes that no task's review has seen, in: %s",
				record.List(added))
		}
	}
	return end, nil
}

// withCopies adds to some landings the commits that tasks link in their place. A sync that reads the trunk before it
// hears of a rebase or a squash has linked those already.
func withCopies(s *checkout.Session, tasks []*record.Task, landings []string) (all []string) {
	links := history.Landings(tasks)
	for _, commit := range landings {
		all = append(all, commit)
		if !s.Has(commit) {
			continue
		}
		token := history.LandingToken(s.ReadCommit(commit).Message)
		for _, link := range links {
			if token != "" && link.Token == token && link.Value != commit {
				all = append(all, link.Value)
			}
		}
	}
	return all
}

// replay returns the tree that some landings alone make of a commit. whole is unset if one is missing or collides.
func replay(s *checkout.Session, start string, landings []string) (tree string, whole bool) {
	tree, whole = s.TreeOf(start), true
	for _, commit := range landings {
		if !s.Has(commit) {
			whole = false
			continue
		}
		merged, collided := s.Merge(s.Parent(commit), tree, commit)
		if len(collided) > 0 {
			whole = false
			continue
		}
		tree = merged
	}
	return tree, whole
}

// landingsOf makes the merge the landing of each phase that has shares in it, in place of some earlier commits.
func landingsOf(
	shares map[record.PhaseID][]workflow.Share, tasks []*record.Task, earlier []string, hosted *forge.Pull,
) (landings []workflow.Landing) {
	isEarlier := func(commit string) bool { return slices.Contains(earlier, commit) }
	// A phase is apart if it has a task that was in none of them, which must not get the link.
	apart := map[record.PhaseID]bool{}
	for _, t := range tasks {
		if !slices.ContainsFunc(t.Linked(record.CommitLink), isEarlier) {
			apart[t.PhaseID] = true
		}
	}
	for _, phase := range slices.Sorted(maps.Keys(shares)) {
		landings = append(landings, workflow.Landing{
			Phase: phase, Commit: hosted.Merge, Branch: "refs/heads/" + hosted.Base,
			Shares: shares[phase], Partial: apart[phase],
		})
	}
	return landings
}
