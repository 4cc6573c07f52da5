package worktree

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A taskBranch is what the clone remembers of a task's branch. That outlives the
// tree, and tells the task's own branch from another of that name.
type taskBranch struct {
	Name string `json:"name"`
	// Borrowed is set if the branch was there before the task, and so is never deleted.
	Borrowed bool `json:"borrowed,omitempty"`
	// Deleted is set once stint has deleted it. Only the name is then the task's, for its next tree.
	Deleted bool `json:"deleted,omitempty"`
	// Leaving is the branch's commit from when a cleanup has found it safe to delete until that is done.
	Leaving string          `json:"leaving,omitempty"`
	Anchor  checkout.Anchor `json:"anchor"`
}

func (b taskBranch) is(name string) bool { return b.Name == name && !b.Deleted }

func (mgr *Manager) branchFile(t *record.Task) (dir disk.Dir, file string) {
	return mgr.repo.LocalDir().Sub("task-trees"), fmt.Sprintf("%x", sha256.Sum224([]byte(t.UID)))
}

func (mgr *Manager) branchOf(t *record.Task) (b taskBranch) {
	dir, file := mgr.branchFile(t)
	data, _ := dir.Read(file) // without it the branch only needs consent
	if json.Unmarshal(data, &b) != nil {
		name := string(data) // which is all that format 1 kept
		return taskBranch{Name: name, Borrowed: name != defaultName(t)}
	}
	return b
}

func (mgr *Manager) recordBranch(t *record.Task, b taskBranch) error {
	dir, file := mgr.branchFile(t)
	return checkout.WriteJSON(dir, file, b)
}

func defaultName(t *record.Task) string { return fmt.Sprint("task-", t.ID) }

// nameFor names the tree of a task. After a sync has renumbered tasks, another's tree may have the usual name.
func (mgr *Manager) nameFor(r Request, trees []Tree) string {
	if r.Task == nil || r.Name != "" {
		return r.Name
	}
	name := mgr.branchOf(r.Task).Name
	if name == "" {
		name = defaultName(r.Task)
	}
	if find(trees, func(t Tree) bool { return t.Name == name && t.task != nil && t.task.UID != r.Task.UID }) != nil {
		return fmt.Sprintf("%s-%.6s", defaultName(r.Task), r.Task.UID)
	}
	return name
}

// ownTree returns the tree that a task has, or that a setup which was cut short made for it.
func (mgr *Manager) ownTree(trees []Tree, s *Setup, r Request) (*Tree, error) {
	if r.Task == nil {
		return nil, nil
	}
	own := find(trees, func(t Tree) bool { return t.task != nil && t.task.UID == r.Task.UID })
	if own != nil && r.Name != "" && own.Name != r.Name {
		return nil, record.Conflict.Errorf("task %d already has the worktree %s", r.Task.ID, own.Path).
			WithRemedy(remedy.SetUpWorktree(r.Task.ID))
	}
	if own == nil && mgr.branchOf(r.Task).is(s.Name) {
		own = find(trees, func(t Tree) bool { return t.Path == s.Path && t.Task == 0 && !t.Locked })
	}
	return own, nil
}

// start gives a task's tree the work that it builds on, and its own. A new tree
// that cannot have it is taken down again.
func (mgr *Manager) start(s *Setup, r Request, branch taskBranch) error {
	tree := mgr.checkoutOf(s.Tree)
	started, err := r.Start(tree, branch.Anchor)
	if err != nil {
		mgr.removeNewTree(s)
		return err
	}
	m, err := tree.Memo()
	if err != nil {
		return err
	}
	s.Task = r.Task.ID
	s.Started = &started
	branch.Anchor = m.Anchor
	branch.Leaving = ""
	return mgr.recordBranch(r.Task, branch)
}

// keptChanges lists a task's changes that this clone still has, landed or not.
func keptChanges(s *checkout.Session, t *record.Task) (kept []*record.Work) {
	if t == nil {
		return nil
	}
	for _, link := range t.Landings() {
		if s.Has(link.Value) {
			kept = append(kept, link.Landed)
		}
	}
	if t.Work != nil && s.Has(t.Work.Commit) {
		kept = append(kept, t.Work)
	}
	return kept
}

// unsaved says what a tree has that is in no commit, and in no change of its task.
func (mgr *Manager) unsaved(t Tree) (risks []string, err error) {
	s := mgr.checkoutOf(t).Begin()
	defer s.End(&err)
	saved := checkout.Versions{}
	files := s.Capture(nil)
	for _, work := range keptChanges(s, t.task) {
		saved.Add(work.Changes)
		if s.Has(work.Commit) { // which also has the files that are back as in its base
			saved.Add(s.Diff(files.Head, work.Commit))
		}
	}
	provided := s.Provided()
	edits := saved.Lacks(s.Diff(files.Head, files.Tree)).Where(func(c record.FileDelta) bool {
		return !provided(c.Path)
	})
	if len(edits) > 0 {
		risks = append(risks, "uncommitted changes to "+record.List(edits.Paths()))
	}
	secrets := slices.DeleteFunc(mgr.policy.ignoredSecrets(s), func(file string) bool {
		return provided(file) || mgr.policy.hasCopyOf(s, file)
	})
	if len(secrets) > 0 {
		risks = append(risks, "secrets of its own ("+record.List(secrets)+")")
	}
	inside := record.NewPaths(slices.Concat(files.Nested, files.Edited,
		checkout.UnsavedRepositories(t.Path, mgr.policy.source))...)
	if len(inside) > 0 {
		risks = append(risks, "submodules or nested repositories with work of their own ("+record.List(inside)+")")
	}
	return risks, nil
}

// deletableBranch returns the branch that stint made for a tree's task, as it leaves, if deleting it would lose
// nothing: its commits were handed off, or are on the trunk. The tree may have been switched to another.
func (mgr *Manager) deletableBranch(t Tree) (none taskBranch) {
	if t.task == nil {
		return none
	}
	branch := mgr.branchOf(t.task)
	m, err := mgr.checkoutOf(t).Memo()
	if branch.Name == "" || branch.Deleted || branch.Borrowed || err != nil {
		return none
	}
	s := checkout.Open(mgr.repo).Begin()
	defer s.End(new(error))
	tip := s.Branch("refs/heads/" + branch.Name)
	if tip == "" || branch.Name != t.Branch && mgr.isCheckedOut(branch.Name) {
		return none
	}
	handedOff := slices.ContainsFunc(keptChanges(s, t.task), func(work *record.Work) bool { return work.Head == tip })
	saved := handedOff || tip == m.Base || len(s.Unreached([]string{tip}, s.Tips(m.Trunk)...)) == 0
	if !saved || s.Err() != nil {
		return none
	}
	branch.Leaving = tip
	return branch
}

func (mgr *Manager) isCheckedOut(branch string) bool {
	trees, err := mgr.trees()
	return err != nil || find(trees, func(t Tree) bool { return t.Branch == branch }) != nil
}

// removeWithBranch removes a task's tree and deletes its branch. It records first that both may go, so
// that [Manager.finishCleanup] can go on after a kill.
func (mgr *Manager) removeWithBranch(t Tree, branch taskBranch, now time.Time) error {
	if err := mgr.recordBranch(t.task, branch); err != nil {
		return err
	}
	if err := mgr.remove(t); err != nil {
		return err
	}
	return mgr.deleteBranch(t.task, branch, now)
}

// finishCleanup goes on with a cleanup that was killed, and that may have left any part of the tree.
func (mgr *Manager) finishCleanup(t *record.Task, branch taskBranch, now time.Time) error {
	path := filepath.Join(mgr.Dir, branch.Name)
	if gitDir, registered := linkedTrees(mgr.repo.CommonDir)[path]; registered {
		if err := discard(path, gitDir); err != nil {
			return record.Unavailable.Wrap(err)
		}
	}
	return mgr.deleteBranch(t, branch, now)
}

// deleteBranch deletes a task's branch. Its commits are kept for 30 days, unless the main worktree's branch
// has them.
func (mgr *Manager) deleteBranch(t *record.Task, branch taskBranch, now time.Time) (err error) {
	repo := *mgr.repo
	repo.WorkTree = ""
	repo.GitDir = repo.CommonDir // the caller may have stood in the tree that is gone
	s := checkout.Open(&repo).Begin()
	defer s.End(&err)
	if s.Branch("refs/heads/"+branch.Name) == branch.Leaving {
		if !s.Reaches(s.Branch(s.MainBranch()), branch.Leaving) {
			s.Keep(now, branch.Leaving)
		}
		s.Git("branch", "--quiet", "-D", "--", branch.Name)
	}
	if s.Err() != nil {
		return s.Err()
	}
	return mgr.recordBranch(t, taskBranch{Name: branch.Name, Deleted: true})
}

// Has reports whether a task has a tree in this clone, or a branch that a cleanup was about to delete.
// It starts no process.
func (mgr *Manager) Has(t *record.Task) bool {
	branch := mgr.branchOf(t)
	return branch.Leaving != "" || branch.Name != "" && !branch.Deleted && exists(filepath.Join(mgr.Dir, branch.Name))
}

// CleanUpAfter removes a task's tree with its branch, unless that could lose something. Other trees wait
// only for the removal, and not for the look at its files.
func (mgr *Manager) CleanUpAfter(t *record.Task, now time.Time) error {
	var tree *Tree
	err := mgr.locked(func() error {
		trees, err := mgr.trees()
		tree = find(trees, func(tree Tree) bool { return tree.Name != "" && tree.task != nil && tree.task.UID == t.UID })
		branch := mgr.branchOf(t)
		if err != nil || branch.Leaving == "" || tree != nil && tree.Head != branch.Leaving {
			return err
		}
		tree = nil
		return mgr.finishCleanup(t, branch, now)
	})
	if tree == nil || err != nil {
		return err
	}
	sweep := Sweep{Name: tree.Name, Now: now}
	cleanup := mgr.planCleanup(*tree, sweep)
	if !cleanup.Removed {
		return sweep.refuse([]string{cleanup.Reason})
	}
	return record.Unavailable.Wrap(mgr.locked(func() error { return mgr.applyCleanup(cleanup, now) }))
}
