package history

import (
	"cmp"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// A HandOff is one change of one task.
type HandOff struct {
	Task *record.Task
	Work *record.Work
}

// Landed reports whether the change has moved to the link of a commit.
func (h HandOff) Landed() bool { return h.Work != h.Task.Work }

// A Change is a task's work as this clone has it: two commits.
type Change struct{ Base, Commit string }

// ChangeMessage is the message of the commit of each change of a task.
func ChangeMessage(t *record.Task) string { return "Change of task " + t.UID }

// Open finds a change in this clone. If the clone lacks the commit but has its files, as after fetching
// the author's branch, the commit is rebuilt from the record.
func Open(s *checkout.Session, t *record.Task, work *record.Work) (c Change, found bool) {
	if s.Has(work.Commit) {
		return Change{s.Parent(work.Commit), work.Commit}, true
	}
	if len(work.Commits) > 0 && s.Has(work.Head) && (work.Fork == "" || s.Has(work.Fork)) {
		return Build(s, t, work.Fork, work.Head, work.Changes), true
	}
	anchor := cmp.Or(s.Existing(work.Base), s.Existing(work.Fork))
	changes := checkout.Changes(work.Changes)
	if anchor == "" && work.Fork != "" || !s.HasContents(changes) {
		return c, false
	}
	return Build(s, t, anchor, anchor, changes), true
}

// Build makes the commits of a change on top of a parent. The files that it leaves alone are those of a tree.
func Build(s *checkout.Session, t *record.Task, parent, tree string, changes checkout.Changes) (c Change) {
	c.Base = s.Extend(parent, s.Overlay(tree, changes.Reversed()), "The checkout before this task")
	c.Commit = s.Commit(s.Overlay(c.Base, changes), ChangeMessage(t), c.Base)
	return c
}

// Apply merges a change into a tree, and returns the result and the files that conflict.
func Apply(s *checkout.Session, tree string, c Change, work *record.Work) (merged string, collided []string) {
	var committed checkout.Changes
	for _, file := range work.Changes {
		// The change is an edit of that very version.
		if file.Committed != "" && s.Entry(tree, file.Path) == file.Committed {
			committed = append(committed, record.FileDelta{Path: file.Path, New: file.Committed})
		}
	}
	return s.Merge(s.Overlay(c.Base, committed), tree, c.Commit)
}

// Holds reports whether a commit already contains a change: merging the change would alter nothing, and would
// not conflict.
func Holds(s *checkout.Session, commit string, h HandOff) bool {
	if HasFiles(s, commit, h.Work) {
		return true
	}
	c, found := Open(s, h.Task, h.Work)
	if !found {
		return false
	}
	merged, collided := Apply(s, commit, c, h.Work)
	return len(collided) == 0 && merged == s.TreeOf(commit) && s.Err() == nil
}

// HasFiles reports whether a tree has each file exactly as a change leaves it. It compares hashes from the
// record, so it works even if this clone lacks the change.
func HasFiles(s *checkout.Session, tree string, work *record.Work) bool {
	return !slices.ContainsFunc(work.Changes, func(file record.FileDelta) bool {
		return s.Entry(tree, file.Path) != file.New
	})
}
