package worktree

import (
	"context"
	"os"

	"github.com/stint/stint/land/shell"
	"github.com/stint/stint/workflow/record"
)

// ScratchTree is [Manager.LandingTree] for an agent whose edits must not last: releasing the tree removes it.
func (mgr *Manager) ScratchTree(ctx context.Context, runner shell.Runner, commit string) (*LandingTree, error) {
	l, err := mgr.ownTreeAt(ctx, runner, scratchPrefix, commit)
	if err != nil {
		return nil, err
	}
	unlock := l.Release
	l.Release = func() {
		defer unlock()
		_ = os.RemoveAll(l.Root())                                               // other trees need not wait for this part
		_ = mgr.locked(func() error { return discard(l.Root(), l.Repo.GitDir) }) // or else a later sweep does
	}
	return l, nil
}

// RemoveTemporaryTrees removes the landing trees and the scratch trees that are not in use.
func (mgr *Manager) RemoveTemporaryTrees() error {
	return record.Unavailable.Wrap(mgr.locked(mgr.removeLandingTrees))
}

// discard removes a worktree in whatever state it is. Its registration goes last, so that a later call finds it.
func discard(path, gitDir string) error {
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	return os.RemoveAll(gitDir)
}
