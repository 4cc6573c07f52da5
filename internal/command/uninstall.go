package command

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

type uninstallInput struct {
	Targets []scaffold.Target `in:"target" help:"remove only these clients' files"`
	Purge   bool              `in:"purge" help:"also delete this clone's store"`
	Force   bool              `in:"force" help:"with --purge: even if it holds work that exists nowhere else"`
	DryRun  bool              `in:"dry-run" help:"show what would change, and change nothing"`
}

func (in *uninstallInput) onlyReads() bool { return in.DryRun }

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
	if result.Purged = in.Purge; in.Purge {
		if err := c.purge(in); err != nil {
			return result, err
		}
	}
	if c.meta.DryRun = in.DryRun; change != nil {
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
	tracker, err := c.open()
	if err != nil {
		return err
	}
	allow := func() error {
		if in.Force {
			return nil
		}
		return c.checkNothingToLose(tracker)
	}
	if err := allow(); err != nil || in.DryRun {
		return record.Unavailable.Wrap(err)
	}
	if err := tracker.Store().Destroy(allow); err != nil {
		return record.Unavailable.Wrap(err)
	}
	if tracker.Store().Repo().PreciousObjects() {
		c.notice("the store's objects are not deleted, and its text can still be read: git prunes nothing while extensions.preciousObjects is set")
	}
	return record.Unavailable.Wrap(c.forgetWorktreeState())
}

func (c *Call) checkNothingToLose(tracker *workflow.Tracker) error {
	const forced = "stint uninstall --purge --force"
	_, commits, lenErr := tracker.Store().Len()
	state, stateErr := replica.SyncStateOf(tracker)
	changes, refsErr := tracker.Store().Repo().Refs(checkout.WorkRefs)
	switch err := errors.Join(lenErr, stateErr, refsErr); {
	case err != nil:
		return err
	case state == nil && commits > 0:
		return record.Invalid.Errorf("the store is unpublished: it has never been synced, so this is its only copy").
			WithHint("stint sync, or keep a copy with stint export all and then run %s", forced)
	case state != nil && state.Unpublished > 0:
		return record.Invalid.Errorf("the store has unpublished writes (%d)", state.Unpublished).WithHint("stint sync, or %s", forced)
	case len(changes) > 0:
		return record.Invalid.Errorf("work that was handed off has not landed, and sync does not publish it: %s", record.List(changes)).
			WithHint("stint phase land PHASE, or %s", forced)
	}
	return nil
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
