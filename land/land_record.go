package land

import (
	"cmp"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// Record links a commit that was made another way, such as a squash merge, after
// making sure that it holds the phase's changes.
func (w *Workspace) Record(revision string, order Order) (_ *Landed, err error) {
	work, err := w.landable(order)
	if err != nil {
		return nil, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	h, where := history.Branch{}, "HEAD"
	if order.Branch == "" {
		branch, head := s.Head()
		h = history.Of(s, branch, head)
	} else {
		t, err := branchNamed(s, order.Branch)
		if err != nil {
			return nil, err
		}
		h = history.Of(s, t.branch, t.tip)
		where = t.name()
	}
	commit := s.Resolve(revision)
	if commit == "" {
		return nil, record.Invalid.Errorf("%q names no commit in this clone", revision).WithHint("git fetch")
	}
	if !h.Includes(commit) {
		return nil, record.Invalid.Errorf("commit %s is not in the history of %s", commit, where).
			WithHint("merge it first, or run this on the branch that has it")
	}
	changes, err := w.heldBy(h, commit, work.Tasks)
	if err != nil || s.Err() != nil {
		return nil, err
	}
	landed := &Landed{
		PhaseID: order.Phase,
		Commit:  commit,
		Files:   s.Diff(s.Parent(commit), commit).Paths(),
		Tasks:   tasksOf(changes),
	}
	if order.DryRun {
		return landed, nil
	}
	landing := workflow.Landing{
		Phase:  order.Phase,
		Commit: commit,
		Branch: h.Ref,
		Token:  history.LandingToken(s.ReadCommit(commit).Message),
	}
	for _, change := range changes {
		landing.Shares = append(landing.Shares, workflow.Share{TaskUID: change.Task.UID, Work: change.Work})
	}
	published := w.published(s, changes)
	if err := w.record(s, landing); err != nil {
		return nil, err
	}
	w.withdraw(published)
	return landed, nil
}

// heldBy returns the changes to record against a commit: those that have not landed, and those whose landing
// is no longer in the history. The commit must contain them all, with one exception. If it is a rewritten
// landing, changes that were handed off since are left to land later.
func (w *Workspace) heldBy(h history.Branch, commit string, tasks []*record.Task) ([]history.HandOff, error) {
	var all, relanded []history.HandOff
	for _, t := range tasks {
		for _, link := range t.Landings() {
			if h.Includes(link.Value) {
				continue
			}
			change := history.HandOff{Task: t, Work: link.Landed}
			all = append(all, change)
			if h.Carries(commit, t, link) {
				relanded = append(relanded, change)
			}
		}
		if t.Work != nil {
			all = append(all, history.HandOff{Task: t, Work: t.Work})
		}
	}
	w.fetchMissing(h.Session, all)
	lacking := slices.DeleteFunc(slices.Clone(all), func(c history.HandOff) bool {
		return slices.Contains(relanded, c) || h.Brings(commit, c)
	})
	switch {
	case len(lacking) == 0 || w.holdsTogether(h, commit, all):
		return all, nil
	case len(relanded) > 0 && !slices.ContainsFunc(lacking, history.HandOff.Landed):
		w.notify("the newer changes of tasks %s are not in that commit, and have yet to land",
			record.List(tasksOf(lacking)))
		return relanded, nil
	}
	first := lacking[0]
	return nil, refuse(checkout.Changes(first.Work.Changes).Paths(), "commit %.12s does not hold the work of task %d",
		commit, first.Task.ID).
		WithHint("%s; if the commit differs on purpose, %s and hand off what is left",
			remedy.DiffTask(first.Task.ID), remedy.ReopenTask(first.Task.ID))
}

// holdsTogether reports whether a commit contains the combined result of some changes. It is needed when one
// change rewrites another's lines, so that the first cannot be found by itself.
func (w *Workspace) holdsTogether(h history.Branch, commit string, changes []history.HandOff) bool {
	fork := cmp.Or(h.Existing(changes[0].Work.Fork), h.Existing(changes[0].Work.Base))
	if fork == "" || h.Reaches(fork, commit) {
		return false
	}
	tree, err := w.applyChanges(h.Session, fork, changes)
	return err == nil && h.Holds(commit, fork, tree)
}
