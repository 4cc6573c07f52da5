package command

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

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

func uninstall(c *Call, in *uninstallInput) (result uninstallResult, err error) {
	switch {
	case in.Purge && in.Targets != nil:
		return result, record.Usage.Errorf("--purge removes everything, so it takes no --target")
	case in.Force && !in.Purge:
		return result, record.Usage.Errorf("--force is only for --purge; files that you have edited always stay")
	case in.Targets == nil:
		in.Targets = scaffold.Targets()
	}
	change, err := c.planUninstall(in)
	if err != nil {
		return result, err
	}
	result.Purged = in.Purge
	if in.Purge {
		if err := c.purge(in); err != nil {
			return result, err
		}
	}
	c.Meta.DryRun = in.DryRun
	if change != nil {
		result.Report, err = c.applyScaffold(change, in.DryRun)
	}
	return result, err
}

// planUninstall returns nil in a bare repository, which has only a store to remove.
func (c *Call) planUninstall(in *uninstallInput) (*scaffold.Change, error) {
	repo, err := c.codeRepo()
	if err != nil || repo.WorkTree == "" {
		return nil, err
	}
	change, err := scaffold.Plan(repo.WorkTree, scaffold.Options{Remove: in.Targets, KeepEdits: true})
	return change, record.Invalid.Wrap(err)
}

func (c *Call) purge(in *uninstallInput) error {
	ws, err := c.workspace()
	if err != nil {
		return err
	}
	if err := ws.Purge(land.PurgeOptions{Force: in.Force, DryRun: in.DryRun}); err != nil {
		return err
	}
	if in.DryRun {
		return nil
	}
	return record.Unavailable.Wrap(c.forgetWorktreeState())
}

// forgetWorktreeState removes what the worktrees remember of the store. The
// receipts of managed worktrees stay, so that those can still be cleaned up.
func (c *Call) forgetWorktreeState() error {
	repo, err := c.codeRepo()
	if err != nil {
		return err
	}
	for _, pattern := range []string{"stint-*", "worktrees/*/" + activePlanFile} {
		names, _ := fs.Glob(os.DirFS(repo.CommonDir), pattern)
		for _, name := range names {
			err = errors.Join(err, os.Remove(filepath.Join(repo.CommonDir, name)))
		}
	}
	return err
}
