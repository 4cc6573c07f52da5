package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// A Landing is a commit that holds a phase's work.
type Landing struct {
	Phase  record.PhaseID `json:"phase"`
	Commit string         `json:"commit"`
	// Branch is the ref that has the commit, or "" if that is not known.
	Branch string `json:"branch"`
	// Token is from the commit's message, where a copy of the commit has it too.
	Token  string  `json:"token,omitempty"`
	Shares []Share `json:"shares"`
	// Partial is set if the phase's other tasks have no part in it.
	Partial bool `json:"partial,omitempty"`
}

// A Share is one change of one task, in a landing.
type Share struct {
	// TaskUID names the task, whose id a sync may change before the landing is recorded.
	TaskUID string       `json:"task_uid"`
	Work    *record.Work `json:"work"`
	// Earlier is a commit before the landing that holds the change already, if there is one.
	Earlier string `json:"earlier,omitempty"`
	// Rewritten is as in [record.Link].
	Rewritten []record.FileDelta `json:"rewritten,omitempty"`
}

// RecordLanding links the commit on every task of the phase, moves the landed
// work to those links, and finishes the committers' tasks. Recording it again
// changes nothing.
func (tx *Tx) RecordLanding(l Landing) error {
	p, err := tx.Phase(l.Phase)
	if err != nil {
		return err
	}
	tasks, err := lists.MapErr(lists.Collect(tx.TaskIDsIn(p.ID)), tx.Task)
	if err != nil {
		return err
	}
	if l.Partial {
		tasks = slices.DeleteFunc(tasks, func(t *record.Task) bool {
			return !slices.ContainsFunc(l.Shares, func(s Share) bool { return s.TaskUID == t.UID })
		})
	}
	replaced := l.replaces(tasks)
	for _, t := range tasks {
		if err := tx.linkLanding(t, l, replaced); err != nil {
			return err
		}
	}
	for _, t := range tasks {
		if err := tx.finishCommitter(t); err != nil {
			return err
		}
	}
	tx.raw.Describe("land phase %d: %s", p.ID, p.Title)
	return nil
}

// finishCommitter finishes a task of role commit. If it has obstacles it stays as it is, with no
// error, because the commit exists and must be recorded anyway.
func (tx *Tx) finishCommitter(t *record.Task) error {
	if t.Role != record.Committer || t.Status.Finished() {
		return nil
	}
	if obstacles, err := judge.Task(tx.View, t); err != nil || len(obstacles) > 0 {
		return err
	}
	return tx.finish(t)
}

// takes reports whether the landing has a change that a link says landed in another commit.
func (l Landing) takes(t *record.Task, link record.Link) bool {
	return link.Landed != nil && link.Value != l.Commit &&
		slices.ContainsFunc(l.Shares, func(s Share) bool {
			return s.TaskUID == t.UID && record.SameJSON(s.Work, link.Landed)
		})
}

// replaces lists the earlier landings of the same changes, as before an amend or a reset.
func (l Landing) replaces(tasks []*record.Task) (commits []string) {
	for _, t := range tasks {
		for _, link := range t.Links {
			if l.takes(t, link) {
				commits = append(commits, link.Value)
			}
		}
	}
	return commits
}

func (tx *Tx) linkLanding(t *record.Task, l Landing, replaced []string) error {
	before := *t
	t.Links = slices.DeleteFunc(slices.Clone(t.Links), func(link record.Link) bool {
		return l.takes(t, link) || link.Kind == record.CommitLink && link.Landed == nil &&
			slices.Contains(replaced, link.Value)
	})
	for _, share := range l.Shares {
		if share.TaskUID != t.UID {
			continue
		}
		for _, link := range before.Links { // a copy of a landing has its files as that wrote them
			if share.Rewritten == nil && record.SameJSON(link.Landed, share.Work) {
				share.Rewritten = link.Rewritten
			}
		}
		if err := tx.linkShare(t, share, l); err != nil {
			return err
		}
	}
	link, _, err := tx.raw.Attach(t, record.Link{Kind: record.CommitLink, Value: l.Commit})
	if err != nil || record.SameJSON(&before, t) {
		return err
	}
	return tx.raw.SaveTask(t, event.LinkAdded, event.Linked(link))
}

// linkShare gives a change a link of its own, since one commit can hold several of a task's changes.
func (tx *Tx) linkShare(t *record.Task, share Share, l Landing) error {
	commit, token := l.Commit, l.Token
	if share.Earlier != "" {
		commit, token = share.Earlier, ""
	}
	if t.Work != nil && t.Work.Commit == share.Work.Commit {
		t.Work = nil
	}
	at := slices.IndexFunc(t.Links, func(link record.Link) bool {
		return link.Kind == record.CommitLink && link.Value == commit &&
			(link.Landed == nil || record.SameJSON(link.Landed, share.Work))
	})
	if at < 0 {
		at = len(t.Links)
		if _, err := tx.raw.AppendLink(t, record.Link{Kind: record.CommitLink, Value: commit}); err != nil {
			return err
		}
	}
	t.Links[at].Landed = share.Work
	t.Links[at].Rewritten = share.Rewritten
	t.Links[at].Branch = l.Branch
	t.Links[at].Token = token
	return nil
}
