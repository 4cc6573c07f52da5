package land

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// Claim runs a rule that claims tasks, and records the checkout's HEAD as their base there. It starts no process.
func (w *Workspace) Claim(rule func(*workflow.Tx) error) error {
	start, err := w.position()
	if err != nil {
		return err
	}
	return w.Records.Update(func(tx *workflow.Tx) error {
		tx.WorkIn(start)
		return rule(tx)
	})
}

// position returns the caller's checkout, branch and commit, or nil in a bare repository.
func (w *Workspace) position() (_ *record.Start, err error) {
	if w.here.Root() == "" {
		return nil, nil
	}
	s := w.here.Begin()
	defer s.End(&err)
	start := &record.Start{Checkout: s.Token()}
	if w.apart() {
		start.Repository = filepath.Base(strings.TrimSuffix(w.here.Repo.CommonDir, ".git"))
	}
	start.Branch, start.Commit = s.Head()
	return start, nil
}

// apart reports whether the store is in another repository than the code, as under --db.
func (w *Workspace) apart() bool { return w.here.Repo.CommonDir != w.Tracker.Store().Repo().CommonDir }

// A base is what a checkout's files are compared with.
type base struct {
	// fork is a commit of the user's history, or "" before the first.
	fork string
	// commit is fork, plus the changes of the tasks in inherits.
	commit   string
	inherits []record.TaskID
	// onTrunk is set if the commits since fork may be anyone's. Otherwise the checkout has a branch of its own.
	onTrunk bool
}

// baseOf finds the commit that a task's files in a checkout are compared with. That is where the checkout's
// branch left its trunk, or on the trunk itself the commit at which the task was claimed.
func baseOf(s *checkout.Session, t *record.Task, m checkout.Memo, files checkout.Files) base {
	if m.Task != 0 {
		return treeBase(s, m.Anchor, files.Head)
	}
	start := cmp.Or(t.StartIn(m.Token), &record.Start{Branch: files.Branch, Commit: files.Head})
	if start.Commit != "" && !s.Has(start.Commit) { // git has discarded it, so HEAD is not made on it
		start = &record.Start{Branch: start.Branch, Commit: files.Head}
	}
	var b base
	if start.Commit != files.Head || s.Linked() {
		trunks := trunksOf(s, m, start, files.Branch)
		b.onTrunk = len(trunks) == 0
		origins := slices.Concat(trunks, []string{s.Existing(m.Start)})
		if b.onTrunk || !s.Linked() || start.Own {
			origins = append(origins, start.Commit)
		}
		b.fork = afterLandings(s, cmp.Or(s.MergeBase(files.Head, origins...), start.Commit), files.Head)
	} else {
		b.fork = files.Head
	}
	b.commit = b.fork
	return b
}

// treeBase is the base of a task's own tree. It follows the tree's merge base with its trunk.
func treeBase(s *checkout.Session, a checkout.Anchor, head string) base {
	if head == a.Base {
		return base{fork: a.Start, commit: a.Base, inherits: a.Inherits}
	}
	start := s.Existing(a.Start)
	fork := cmp.Or(s.MergeBase(head, append(s.Tips(a.Trunk), start)...), start, head)
	switch {
	case start == "" || !s.Has(a.Base):
		return base{fork: fork, commit: fork}
	case fork == start:
		return base{fork: fork, commit: a.Base, inherits: a.Inherits}
	}
	return base{fork: fork, commit: s.Extend(fork, s.Apply(start, fork, a.Base), inheritMessage), inherits: a.Inherits}
}

// trunksOf returns the tips of the branch that a checkout's branch was made from.
// It returns none if the checkout is on no branch, or on the trunk itself.
func trunksOf(s *checkout.Session, m checkout.Memo, start *record.Start, branch string) []string {
	if branch == "" {
		return nil
	}
	others := func(branches ...string) (refs []string) {
		for _, ref := range branches {
			if ref != branch {
				refs = append(refs, ref)
			}
		}
		return s.Tips(refs...)
	}
	remote, _ := s.Ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
	onDefault := strings.TrimPrefix(remote, "refs/remotes/origin/") == strings.TrimPrefix(branch, "refs/heads/")
	if onDefault {
		remote = ""
	}
	switch {
	case s.Linked():
		return others(cmp.Or(m.Trunk, s.MainBranch()), remote)
	case start.Branch != branch && start.Branch != "":
		return others(start.Branch)
	case onDefault || remote == "" && (branch == "refs/heads/main" || branch == "refs/heads/master"):
		return nil
	case remote == "":
		return others("refs/heads/main", "refs/heads/master")
	}
	return others(remote, "refs/heads/"+strings.TrimPrefix(remote, "refs/remotes/origin/"))
}

// afterLandings moves a base past the landings that directly follow it in the history of head, so that no
// task shows their approved work as its own. For example, with fork, L1, L2, C, L3 (oldest first, L for a
// landing) it returns L2.
func afterLandings(s *checkout.Session, fork, head string) string {
	const farthest = 1000
	last := "" // the newest commit of the run of landings that the walk is in
	at := head
	for range farthest {
		switch {
		case at == fork:
			return cmp.Or(last, fork)
		case at == "":
			return fork
		case history.LandingToken(s.ReadCommit(at).Message) == "":
			last = ""
		case last == "":
			last = at
		}
		at = s.Parent(at)
	}
	return fork
}
