package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// A Tree is one of the clone's worktrees.
type Tree struct {
	// Name is its path from [Manager.Dir]. A tree outside that has none, and is not managed.
	Name   string `json:"name"`
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Head   string `json:"head"`
	// Task is the one that it was made for, if any.
	Task   record.TaskID `json:"task_id,omitempty"`
	Locked bool          `json:"locked,omitempty"`
	// Missing is set if its directory is gone.
	Missing bool   `json:"missing,omitempty"`
	GitDir  string `json:"-"`

	// task is nil if the tree is a plain one, or its task was deleted.
	task *record.Task
}

// trees lists every worktree that git knows, the clone's own first, but for the landing trees.
func (mgr *Manager) trees() (trees []Tree, _ error) {
	out, err := mgr.repo.Git().Run("worktree", "list", "--porcelain", "-z")
	if err != nil {
		return nil, record.Unavailable.Wrap(err)
	}
	linked := linkedTrees(mgr.repo.CommonDir)
	for entry := range strings.SplitSeq(strings.TrimSuffix(out, "\x00\x00"), "\x00\x00") {
		t, bare := parseTree(entry)
		if bare || mgr.isLandingTree(t.Path) {
			continue
		}
		t.GitDir = linked[t.Path]
		if t.GitDir == "" {
			t.GitDir = mgr.repo.CommonDir
			t.Path = mgr.policy.source // git names a submodule by its git directory
		} else if name, managed := within(mgr.Dir, t.Path); managed && name != "." {
			t.Name = name
		}
		t.Missing = !exists(filepath.Join(t.Path, ".git"))
		if m, _ := mgr.checkoutOf(t).Memo(); m.Task != 0 { // a tree that has lost its memo is a plain one
			t.task, err = mgr.tasks(m.Task, m.TaskUID)
			if err != nil {
				return nil, err
			}
			t.Task = m.Task
			if t.task != nil { // a sync may have renumbered it
				t.Task = t.task.ID
			}
		}
		trees = append(trees, t)
	}
	return trees, nil
}

func parseTree(entry string) (t Tree, bare bool) {
	for line := range strings.SplitSeq(entry, "\x00") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "worktree":
			t.Path = resolve(filepath.FromSlash(value))
		case "HEAD":
			t.Head = value
		case "branch":
			t.Branch = strings.TrimPrefix(value, "refs/heads/")
		case "locked":
			t.Locked = true
		case "bare":
			bare = true
		}
	}
	return t, bare
}

// linkedTrees maps the path of each linked worktree to its git directory.
func linkedTrees(commonDir string) map[string]string {
	linked := map[string]string{}
	for gitDir, path := range git.LinkedTrees(commonDir) {
		linked[resolve(path)] = gitDir
	}
	return linked
}

func find(trees []Tree, matches func(Tree) bool) *Tree {
	if i := slices.IndexFunc(trees, matches); i >= 0 {
		return &trees[i]
	}
	return nil
}

// checkoutOf starts no process, and can read the memo of a tree whose directory is gone.
func (mgr *Manager) checkoutOf(t Tree) *checkout.Checkout {
	repo := *mgr.repo
	repo.WorkTree = t.Path
	repo.GitDir = t.GitDir
	return checkout.Open(&repo)
}

// relink puts back the .git file of a tree that has lost only that, and reports whether it did.
func relink(t *Tree) bool {
	files, _ := os.ReadDir(t.Path)
	if !t.Missing || len(files) == 0 {
		return false
	}
	t.Missing = os.WriteFile(filepath.Join(t.Path, ".git"), []byte("gitdir: "+t.GitDir+"\n"), 0o666) != nil
	return !t.Missing
}
