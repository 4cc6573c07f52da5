package gitstore

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/stint/stint/internal/lib/git"
)

// Head returns what a worktree, given by its git directory, has checked out. The
// branch is a full ref, or "" if HEAD is detached. The commit is "" before the first.
func (c *Code) Head(gitDir string) (branch, commit string, _ error) {
	if !c.repo.native() {
		return c.askForHead(gitDir)
	}
	data, err := os.ReadFile(filepath.Join(gitDir, "HEAD"))
	if err != nil {
		return "", "", err
	}
	branch, symbolic := strings.CutPrefix(strings.TrimSpace(string(data)), "ref: ")
	if !symbolic {
		return "", branch, nil
	}
	if commit, err = c.Branch(branch); err != nil { // the branch may be a symbolic ref too
		return c.askForHead(gitDir)
	}
	return branch, commit, nil
}

func (c *Code) askForHead(gitDir string) (branch, commit string, err error) {
	run := c.repo.Git().WithEnv("GIT_DIR=" + gitDir)
	if branch, err = run.Run("symbolic-ref", "--quiet", "HEAD"); err != nil && git.ExitCode(err) != 1 {
		return "", "", err
	}
	if commit, err = run.Run("rev-parse", "--verify", "--quiet", "HEAD"); err != nil && git.ExitCode(err) != 1 {
		return "", "", err
	}
	return branch, commit, nil
}
