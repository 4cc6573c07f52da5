package command

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/git"
)

// RememberRepo records that the working directory's repository is one of the user's, and not one that an
// agent made. The record is in the user's state directory, which a sandbox does not let an agent write.
// So a failure is usual, and only leaves the repository unknown.
func (c *Call) RememberRepo() {
	repo, err := c.CodeRepo()
	if err != nil || c.ReadOnly || c.KnowsRepo(repo) {
		return
	}
	if name := c.recordOf(repo); name != "" && os.MkdirAll(filepath.Dir(name), 0o700) == nil {
		_ = os.WriteFile(name, []byte(repo.CommonDir+"\n"), 0o600)
	}
}

// KnowsRepo reports whether repo is a worktree of a repository that [Call.RememberRepo] has recorded.
func (c *Call) KnowsRepo(repo *gitstore.Repo) bool {
	_, err := os.Stat(c.recordOf(repo))
	return err == nil && IsWorktreeOf(repo, repo.CommonDir)
}

// recordOf returns the file that stands for a repository, or "" if the user has no home.
func (c *Call) recordOf(repo *gitstore.Repo) string {
	state := c.Env("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		state = filepath.Join(home, ".local", "state")
	}
	inode, _ := disk.Inode(repo.CommonDir) // where there are none, the path must do
	key := sha256.Sum256(fmt.Appendf(nil, "%d %s", inode, repo.CommonDir))
	return filepath.Join(state, "stint", "repositories", fmt.Sprintf("%x", key[:16]))
}

// IsWorktreeOf reports whether a repository counts repo among its worktrees. It is not enough that repo
// points at it: anyone can make a directory that does, with settings and files of its own.
func IsWorktreeOf(repo *gitstore.Repo, commonDir string) bool {
	switch {
	case !sameFile(repo.CommonDir, commonDir):
		return false
	case repo.GitDir != repo.CommonDir:
		return sameFile(git.LinkedTrees(repo.CommonDir)[repo.GitDir], repo.WorkTree)
	case repo.WorkTree != "" && filepath.Base(repo.GitDir) == ".git":
		return sameFile(filepath.Dir(repo.GitDir), repo.WorkTree)
	}
	return true // a bare repository, a submodule or a separate git directory
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
