// Package land is where tasks meet code. It runs gates, takes a snapshot of each
// hand-off, and lands the snapshots of a phase as one commit.
//
// It reads and writes the user's repository through the git program, and never
// touches the index but to make it follow a commit. It changes no record:
// callers hand what it returns to the rules of package workflow.
package land

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/disk"
	"github.com/stint/stint/internal/git"
	"github.com/stint/stint/workflow"
)

// A Workspace is one worktree of a repository. In a bare repository it can only read snapshots.
type Workspace struct {
	repo *gitstore.Repo
	dir  disk.Dir
	run  git.Runner
}

// Open returns the workspace of a worktree. It starts no process.
func Open(repo *gitstore.Repo) *Workspace {
	w := &Workspace{repo: repo, dir: disk.Dir{Path: repo.GitDir}, run: git.Runner{Dir: repo.WorkTree}}
	if repo.WorkTree == "" {
		w.run = repo.Git()
	} else if _, err := os.Lstat(filepath.Join(repo.WorkTree, ".git")); err != nil {
		w.run = w.run.WithEnv("GIT_DIR="+repo.GitDir, "GIT_WORK_TREE="+repo.WorkTree)
	}
	return w
}

// Root returns the top directory of the worktree.
func (w *Workspace) Root() string { return w.repo.WorkTree }

// FromRoot turns an absolute path inside the worktree into one from its root.
func (w *Workspace) FromRoot(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); filepath.IsAbs(name) && err == nil {
		if rel, err := filepath.Rel(w.Root(), resolved); err == nil && filepath.IsLocal(rel) {
			name = rel
		}
	}
	return filepath.ToSlash(name)
}

func (w *Workspace) linked() bool { return w.repo.GitDir != w.repo.CommonDir }

// An operation is a git command that can stop half way, named by the files that it then leaves in the git directory.
type operation []string

var (
	merging  = operation{"MERGE_HEAD"}
	rebasing = operation{"rebase-merge", "rebase-apply"}
	picking  = operation{"CHERRY_PICK_HEAD", "REVERT_HEAD"}
)

func (w *Workspace) checkNotDuring(operations ...operation) error {
	for _, file := range slices.Concat(operations...) {
		if _, err := os.Lstat(w.dir.Join(file)); err == nil {
			return workflow.Invalid.Errorf("a merge, a rebase or the like is under way in %s: there is %s", w.Root(), file).WithHint("finish or abort it; git status says how")
		}
	}
	return nil
}

// checkSettled refuses to take work from files that may have other people's changes, or lack the task's.
func (w *Workspace) checkSettled() error { return w.checkNotDuring(merging, rebasing) }

// CheckWritable refuses a repository whose store could not take a record, so that
// nobody waits for a result that would be lost.
func CheckWritable(repo *gitstore.Repo) error {
	for _, dir := range []string{repo.LocalDir().Path, filepath.Join(repo.CommonDir, "objects"), filepath.Join(repo.CommonDir, "refs", "stint")} {
		if _, err := os.Stat(dir); err != nil {
			continue // the first write makes it
		}
		probe, err := os.CreateTemp(dir, ".probe")
		if err != nil {
			return workflow.Unavailable.Wrap(fmt.Errorf("nothing was run, because the store cannot be written: %w", err))
		}
		_, _ = probe.Close(), os.Remove(probe.Name())
	}
	return nil
}
