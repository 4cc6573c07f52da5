package command

import (
	"slices"

	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func scaffoldCommands() []*Command {
	return []*Command{
		Define(Spec{
			Path: "docs list", Effect: Read, Summary: "List the project's skills, agents and documents",
			Help:    "A task binds a skill or a document by the name that is listed here.",
			Example: "stint docs list\nstint docs list --kind skill --format table",
		}, listDocs),
		Define(Spec{
			Path: "uninstall", Effect: Execute, Destructive: true, Summary: "Remove what stint added to the project",
			Help:    "What you have edited stays, and so does the store unless --purge is given. The remote is never touched.",
			Example: "stint uninstall --dry-run\nstint uninstall --target codex\nstint uninstall --purge",
		}, uninstall),
	}
}

type docsListInput struct {
	Kind scaffold.Kind `in:"kind" help:"only this kind"`
	limitFlag
}

func listDocs(c *Call, in *docsListInput) ([]scaffold.Doc, error) {
	root, err := c.workTree()
	if err != nil {
		return nil, err
	}
	docs := slices.DeleteFunc(scaffold.Docs(root), func(d scaffold.Doc) bool { return in.Kind != "" && d.Kind != in.Kind })
	return take(c, in.Limit, slices.Values(docs)), nil
}

// locateBindings finds the skills and documents of a context in the work tree.
func (c *Call) locateBindings(context *insight.Context) {
	if len(context.Skills)+len(context.Docs) == 0 {
		return
	}
	if root, err := c.workTree(); err == nil { // without one, the names are all there is to tell
		locate(context.Skills, root, scaffold.FindSkill)
		locate(context.Docs, root, scaffold.FindDocument)
	}
}

func locate(bindings []insight.Binding, root string, find func(root, name string) (scaffold.Doc, bool)) {
	for i, b := range bindings {
		doc, found := find(root, b.Name)
		bindings[i] = insight.Binding{Name: b.Name, Path: doc.Path, Description: doc.Description, Missing: !found}
	}
}

// reconcileScaffold brings the scaffold of the caller's work tree up to this
// version of stint. A dry run returns the diff instead.
func (c *Call) reconcileScaffold(dryRun bool) (*scaffold.Report, error) {
	root, err := c.workTree()
	if err != nil {
		return nil, err
	}
	change, err := scaffold.Plan(root, scaffold.Options{})
	if err != nil {
		return nil, record.Invalid.Wrap(err)
	}
	if len(change.Report.Targets) == 0 {
		c.notice("this project has no scaffold; stint init adds one")
	}
	return c.applyScaffold(change, dryRun)
}

func (c *Call) applyScaffold(change *scaffold.Change, dryRun bool) (*scaffold.Report, error) {
	if len(change.Report.Skipped) > 0 {
		c.notice("some files were skipped, because a symbolic link leads them out of the project")
	}
	c.Meta.DryRun = dryRun
	if dryRun {
		change.Report.Diff = change.Diff()
		return &change.Report, nil
	}
	return &change.Report, record.Unavailable.Wrap(change.Apply())
}
