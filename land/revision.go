package land

import (
	"cmp"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// RequireWorkTree returns the root of a repository's work tree, and refuses a
// bare repository. what names the operation that needs one, such as "plan stale".
func RequireWorkTree(repo *gitstore.Repo, what string) (string, error) {
	if repo.WorkTree == "" {
		return "", record.Invalid.Errorf("%s needs a work tree, and %s has none", what, repo.GitDir).
			WithHint("run it in one of the repository's worktrees")
	}
	return repo.WorkTree, nil
}

// RequireCommit resolves a revision of the code, and refuses one that this clone
// lacks. The empty revision is HEAD, which before the first commit resolves to "".
func (w *Workspace) RequireCommit(revision string) (string, error) {
	commit := w.CommitNamed(cmp.Or(revision, "HEAD"))
	if commit == "" && revision != "" {
		return "", record.NotFound.Errorf("this clone has no commit %.80q", revision).
			WithHint("git fetch, or name another commit")
	}
	return commit, nil
}

// CommittedFiles lists the files of HEAD. A repository with no commit has none.
func (w *Workspace) CommittedFiles() (files []string, err error) {
	s := w.here.Begin()
	defer s.End(&err)
	if commit := s.Resolve("HEAD"); commit != "" {
		files = checkout.Fields(s.Git("ls-tree", "-r", "-z", "--full-tree", "--name-only", commit))
	}
	return files, nil
}

// compareWorkTree lists how the work tree differs from a revision, or from HEAD
// if that is empty. what is as for [RequireWorkTree].
func (w *Workspace) compareWorkTree(revision, what string) ([]record.FileChange, error) {
	if _, err := RequireWorkTree(w.here.Repo, what); err != nil {
		return nil, err
	}
	base, err := w.RequireCommit(revision)
	if err != nil {
		return nil, err
	}
	return w.ChangesSince(base)
}
