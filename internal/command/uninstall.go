package command

import (
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow"
)

type uninstallInput struct {
	Targets []scaffold.Target `in:"target" help:"remove only these clients' files"`
	DryRun  bool              `in:"dry-run" help:"show what would change, and change nothing"`
}

func uninstall(c *Call, in *uninstallInput) (*scaffold.Report, error) {
	root, err := c.workTree()
	if err != nil {
		return nil, err
	}
	if in.Targets == nil {
		in.Targets = scaffold.Targets()
	}
	change, err := scaffold.Plan(root, scaffold.Options{Remove: in.Targets, KeepEdits: true})
	if err != nil {
		return nil, workflow.Invalid.Wrap(err)
	}
	return c.applyScaffold(change, in.DryRun)
}
