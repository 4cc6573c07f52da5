package setup

import (
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow/record"
)

// ScaffoldCommands declares docs list and uninstall.
func ScaffoldCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path: "docs list", Effect: command.Read, Summary: "List the project's skills, agents and documents",
			Help:    "A task binds a skill or a document by the name that is listed here.",
			Example: "stint docs list\nstint docs list --kind skill --format table",
		}, listDocs),
		command.Define(command.Spec{
			Path: "uninstall", Effect: command.Execute, Destructive: true, Summary: "Remove what stint added to the project",
			Help:    "What you have edited stays, and so does the store unless --purge is given. The remote is never touched.",
			Example: "stint uninstall --dry-run\nstint uninstall --target codex\nstint uninstall --purge",
		}, uninstall),
	}
}

type docsListInput struct {
	Kind scaffold.Kind `in:"kind" help:"only this kind"`
	input.LimitFlag
}

func listDocs(c *command.Call, in *docsListInput) ([]scaffold.Doc, error) {
	root, err := c.WorkTree()
	if err != nil {
		return nil, err
	}
	docs := slices.DeleteFunc(scaffold.Docs(root), func(d scaffold.Doc) bool { return in.Kind != "" && d.Kind != in.Kind })
	return command.Take(c, in.Limit, slices.Values(docs)), nil
}

// reconcileScaffold brings the scaffold of the caller's work tree up to this
// version of stint. A dry run returns the diff instead.
func reconcileScaffold(c *command.Call, dryRun bool) (*scaffold.Report, error) {
	root, err := c.WorkTree()
	if err != nil {
		return nil, err
	}
	change, err := scaffold.Plan(root, scaffold.Options{})
	if err != nil {
		return nil, record.Invalid.Wrap(err)
	}
	if len(change.Report.Targets) == 0 {
		c.Notice("this project has no scaffold; stint init adds one")
	}
	if !dryRun {
		c.RememberRepo()
	}
	return applyScaffold(c, change, dryRun)
}

func applyScaffold(c *command.Call, change *scaffold.Change, dryRun bool) (*scaffold.Report, error) {
	if len(change.Report.Skipped) > 0 {
		c.Notice("some files were skipped, because a symbolic link leads them out of the project")
	}
	c.Meta.DryRun = dryRun
	if dryRun {
		change.Report.Diff = change.Diff()
		return &change.Report, nil
	}
	return &change.Report, record.Unavailable.Wrap(change.Apply())
}
