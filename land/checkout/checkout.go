// Package checkout is the git plumbing beneath package land: one worktree's
// files, the trees that they are compared with, and the refs that keep changes.
//
// It knows no rule about tasks and reads no record. It touches a worktree's files
// and its index only in [Session.Rewrite], [Session.Follow], [Session.MarkUnmerged] and [Session.UpdateSubmodules].
package checkout

import (
	"os"
	"path/filepath"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/workflow/record"
)

// A Checkout is one worktree of a repository. In a bare repository it has no files.
type Checkout struct {
	Repo *gitstore.Repo
	dir  disk.Dir
	run  git.Runner
}

// Open returns the checkout of a worktree. It starts no process.
func Open(repo *gitstore.Repo) *Checkout {
	c := &Checkout{Repo: repo, dir: disk.Dir{Path: repo.GitDir}, run: git.Runner{Dir: repo.WorkTree}}
	if repo.WorkTree == "" {
		c.run = repo.Git()
	} else if _, err := os.Lstat(filepath.Join(repo.WorkTree, ".git")); err != nil {
		c.run = c.run.WithEnv("GIT_DIR="+repo.GitDir, "GIT_WORK_TREE="+repo.WorkTree)
	}
	return c
}

// Root returns the top directory of the worktree, or "" in a bare repository.
func (c *Checkout) Root() string { return c.Repo.WorkTree }

// Runner runs git in the worktree as the user would, hooks and all.
func (c *Checkout) Runner() git.Runner { return c.run }

// Linked reports whether this is another worktree than the clone's main one.
func (c *Checkout) Linked() bool { return c.Repo.GitDir != c.Repo.CommonDir }

// Is reports whether another value stands for the same worktree.
func (c *Checkout) Is(other *Checkout) bool {
	return other != nil && c.Repo.GitDir == other.Repo.GitDir
}

// PathOf returns where a file of the repository is on disk.
func (c *Checkout) PathOf(file string) string {
	return filepath.Join(c.Root(), filepath.FromSlash(file))
}

// FromRoot turns an absolute path inside the worktree into one from its root.
func (c *Checkout) FromRoot(name string) string {
	if resolved, err := disk.RealPath(name); filepath.IsAbs(name) && err == nil {
		if rel, err := filepath.Rel(c.Root(), resolved); err == nil && filepath.IsLocal(rel) {
			name = rel
		}
	}
	return filepath.ToSlash(name)
}

// CheckSettled refuses a worktree that is half way through a merge or a rebase,
// whose files may have other people's changes, or lack the task's.
func (c *Checkout) CheckSettled() error {
	return c.checkNone("MERGE_HEAD", "rebase-merge", "rebase-apply")
}

// CheckIdle also refuses one that is half way through a cherry-pick or a revert.
func (c *Checkout) CheckIdle() error {
	if err := c.CheckSettled(); err != nil {
		return err
	}
	return c.checkNone("CHERRY_PICK_HEAD", "REVERT_HEAD")
}

// checkNone looks for the files that git leaves in its directory when it stops half way.
func (c *Checkout) checkNone(files ...string) error {
	for _, file := range files {
		if _, err := os.Lstat(c.dir.Join(file)); err == nil {
			return record.Invalid.Errorf("a merge, a rebase or the like is under way in %s: there is %s", c.Root(), file).
				WithHint("finish or abort it; git status says how")
		}
	}
	return nil
}
