package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/land"
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow/record"
)

type uninstallInput struct {
	Targets []scaffold.Target `in:"target" help:"remove only these clients' files"`
	Purge   bool              `in:"purge" help:"also delete this clone's store"`
	Force   bool              `in:"force" help:"with --purge: even if it holds work that exists nowhere else"`
	DryRun  bool              `in:"dry-run" help:"show what would change, and change nothing"`
}

func (in *uninstallInput) OnlyReads() bool { return in.DryRun }

type uninstallResult struct {
	*scaffold.Report
	Purged bool `json:"purged"`
}

func uninstall(c *command.Call, in *uninstallInput) (result uninstallResult, err error) {
	switch {
	case in.Purge && in.Targets != nil:
		return result, record.Usage.Errorf("--purge removes everything, so it takes no --target")
	case in.Force && !in.Purge:
		return result, record.Usage.Errorf("--force is only for --purge; files that you have edited always stay")
	case in.Targets == nil:
		in.Targets = scaffold.Targets()
	}
	change, err := planUninstall(c, in)
	if err != nil {
		return result, err
	}
	result.Purged = in.Purge
	if in.Purge {
		if err := purge(c, in); err != nil {
			return result, err
		}
	}
	c.Meta.DryRun = in.DryRun
	if change != nil {
		result.Report, err = applyScaffold(c, change, in.DryRun)
	}
	return result, err
}

// planUninstall returns nil in a bare repository, which has only a store to remove.
func planUninstall(c *command.Call, in *uninstallInput) (*scaffold.Change, error) {
	repo, err := c.CodeRepo()
	if err != nil || repo.WorkTree == "" {
		return nil, err
	}
	change, err := scaffold.Plan(repo.WorkTree, scaffold.Options{Remove: in.Targets, KeepEdits: true})
	return change, record.Invalid.Wrap(err)
}

func purge(c *command.Call, in *uninstallInput) error {
	ws, err := c.LocalWorkspace()
	if err != nil {
		return err
	}
	if err := ws.Purge(land.PurgeOptions{Force: in.Force, DryRun: in.DryRun}); err != nil {
		return err
	}
	if in.DryRun {
		return nil
	}
	return record.Unavailable.Wrap(forgetWorktreeState(c))
}

// forgetWorktreeState removes what the worktrees remember of the store. The
// receipts of managed worktrees stay, so that those can still be cleaned up.
func forgetWorktreeState(c *command.Call) error {
	repo, err := c.CodeRepo()
	if err != nil {
		return err
	}
	for _, pattern := range []string{"stint-*", "worktrees/*/" + command.ActivePlanFile} {
		names, _ := fs.Glob(os.DirFS(repo.CommonDir), pattern)
		for _, name := range names {
			err = errors.Join(err, os.Remove(filepath.Join(repo.CommonDir, name)))
		}
	}
	return err
}
