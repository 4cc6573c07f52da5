package command

import (
	"cmp"

	"github.com/stint/stint/internal/planfile"
	"github.com/stint/stint/workflow"
)

func planFileCommands() []*Command {
	return []*Command{
		Define(Spec{
			Path: "plan import", Effect: Write, Summary: "Add a whole plan from a file",
			Help:    "The import is all or nothing, and reports every fault with its place.",
			Example: "stint plan import --file plan.json --dry-run\nstint plan import --file plan.json --merge",
		}, importPlan),
		query(Spec{Path: "export plan", Summary: "Print a plan as Markdown", Example: "stint export plan mvp"},
			func(_ *Call, v *workflow.View, in *planArg) (Text, error) {
				markdown, err := onPlan(v, in.Plan, func(id workflow.PlanID) (string, error) { return planfile.Markdown(v, id) })
				return Text(markdown), err
			}),
	}
}

type planImportInput struct {
	File    string `in:"file,arg,flag" default:"-" help:"the file, or - for standard input"`
	Content string `in:"content" help:"the plan itself, in place of a file"`
	Slug    string `in:"slug" help:"the plan's slug, in place of the file's"`
	DryRun  bool   `in:"dry-run" help:"check it and write nothing"`
	Merge   bool   `in:"merge" help:"add only what the plan of the same slug or title lacks"`
}

func importPlan(c *Call, in *planImportInput) (result *workflow.ImportResult, err error) {
	data := []byte(in.Content)
	if in.Content == "" {
		if data, err = c.readFile(in.File, workflow.MaxImportBytes); err != nil {
			return nil, err
		}
	}
	spec, err := planfile.ParseJSON(data)
	if err != nil {
		return nil, err
	}
	spec.Slug = cmp.Or(in.Slug, spec.Slug)
	return rehearse(c, in.DryRun, func(tx *workflow.Tx) (*workflow.ImportResult, error) { return tx.ImportPlan(spec, in.Merge) })
}
