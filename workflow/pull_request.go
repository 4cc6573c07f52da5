package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// RecordPull records that a pull request is open with some landings, which add to those that it had.
func (tx *Tx) RecordPull(plan record.PlanID, pushed record.PullRequest) (*record.PullRequest, error) {
	return tx.editPull(plan, pushed.URL, func(pr *record.PullRequest) error {
		pushed := pushed
		pushed.UID = pr.UID
		pushed.State = record.PullOpen
		pushed.Taken = pr.Taken
		pushed.Phases = lists.SortedSet(slices.Concat(pr.Phases, pushed.Phases))
		added := slices.DeleteFunc(slices.Clone(pushed.Landings), func(commit string) bool {
			return slices.Contains(pr.Landings, commit)
		})
		pushed.Landings = slices.Concat(pr.Landings, added)
		*pr = pushed
		return nil
	})
}

// TakeFindings opens an issue for each finding of a pull request that has none yet, and returns those issues.
func (tx *Tx) TakeFindings(
	plan record.PlanID, url string, findings []record.Finding,
) (opened []*record.Note, err error) {
	_, err = tx.editPull(plan, url, func(pr *record.PullRequest) (err error) {
		opened, err = tx.takeFindings(pr, findings)
		return err
	})
	return opened, err
}

// FollowComments makes a plan's open issues say what their comments now say, and rejects those whose comments
// were withdrawn. It returns the issues that it changed.
func (tx *Tx) FollowComments(plan record.PlanID, edits []record.CommentEdit) (changed []*record.Note, _ error) {
	issues, err := tx.Issues(record.IssueFilter{Plan: plan, Open: true})
	if err != nil {
		return nil, err
	}
	for _, edit := range edits {
		at := slices.IndexFunc(issues, func(n *record.Note) bool { return n.Source == edit.Source })
		if at < 0 {
			continue
		}
		n, err := tx.followComment(issues[at].ID, edit.Body)
		if err != nil {
			return nil, err
		}
		changed = append(changed, n)
	}
	return changed, nil
}

func (tx *Tx) followComment(id record.NoteID, body string) (*record.Note, error) {
	if body == "" {
		return tx.ResolveIssue(id, record.Declined, "The comment was deleted, dismissed or resolved on the pull request.")
	}
	n, err := tx.UpdateNote(id, body)
	if err != nil {
		return nil, err
	}
	n.SourceSum = record.SumOf(body)
	return n, tx.raw.Put(n)
}

// A PullEnd is how a pull request has ended.
type PullEnd struct {
	State record.PullState
	// Head is its last commit. The rest is for a merge: its commit, what that holds, and what is amiss with it.
	Head, Merge string
	Landings    []Landing
	Findings    []record.Finding
}

// EndPull records that an open pull request was merged or closed. A merge becomes the landing of the work that it holds.
func (tx *Tx) EndPull(plan record.PlanID, url string, end PullEnd) error {
	_, err := tx.editPull(plan, url, func(pr *record.PullRequest) error {
		for _, landing := range end.Landings {
			if err := tx.RecordLanding(landing); err != nil {
				return err
			}
		}
		pr.State = end.State
		pr.Head = end.Head
		pr.Merge = end.Merge
		_, err := tx.takeFindings(pr, end.Findings)
		return err
	})
	return err
}

// editPull changes the plan's record of a pull request, or starts one. That of a merged one is final.
func (tx *Tx) editPull(
	plan record.PlanID, url string, edit func(*record.PullRequest) error,
) (*record.PullRequest, error) {
	p, err := tx.Plan(plan)
	if err != nil {
		return nil, err
	}
	all := slices.Clone(p.PullRequests)
	at := slices.IndexFunc(all, func(pr record.PullRequest) bool { return pr.URL == url })
	if at < 0 {
		at = len(all)
		all = append(all, record.PullRequest{UID: uidOf(url), URL: url})
	}
	pr := &all[at]
	if pr.State == record.PullMerged {
		return pr, nil
	}
	if err := edit(pr); err != nil || record.SameJSON(all, p.PullRequests) {
		return pr, err
	}
	p.PullRequests = all
	tx.raw.Describe("pull request %d of plan %s is %s", pr.Number, p.Slug, pr.State)
	return pr, tx.raw.SavePlan(p, event.PlanUpdated, event.Edited("pull_requests"))
}

func (tx *Tx) takeFindings(pr *record.PullRequest, findings []record.Finding) (opened []*record.Note, _ error) {
	for _, f := range findings {
		if slices.Contains(pr.Taken, f.Key) {
			continue
		}
		t, err := tx.FindTask(f.Task, f.TaskUID)
		if err != nil {
			return nil, err
		}
		if t == nil { // it has just been deleted, and the next look finds another
			continue
		}
		n, err := tx.OpenIssue(record.NewNote{
			Task: t.ID, Author: f.Author, Kind: record.ReviewNote, Severity: f.Severity, Body: f.Body, Place: f.Place,
		})
		if err != nil {
			return nil, err
		}
		n.Source = pr.SourceOf(f.Key)
		n.SourceSum = record.SumOf(f.Body)
		n.UID = uidOf(n.Source)
		if err := tx.raw.Put(n); err != nil {
			return nil, err
		}
		pr.Taken = append(slices.Clip(pr.Taken), f.Key)
		opened = append(opened, n)
	}
	return opened, nil
}

// uidOf returns the uid of a record that stands for something outside the store. Every clone gets the same.
func uidOf(source string) string { return record.SumOf(source) }
