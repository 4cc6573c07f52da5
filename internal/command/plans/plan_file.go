package plans

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/transfer"
	"github.com/stint/stint/workflow/transfer/planfile"
)

func planFileCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path: "plan import", Effect: command.Write, Summary: "Add a whole plan from a JSON or Markdown file",
			Help: "In Markdown the first heading is the plan, the others are phases, and list items are tasks. " +
				"The plans of spec-kit, Kiro, OpenSpec, Claude Code and Codex are read as they are. " +
				"The import is all or nothing, and reports every fault with its place.",
			Example: "stint plan import --file plan.json --dry-run\nstint plan import --file plan.json --merge",
		}, importPlan),
		command.Query(command.Spec{
			Path:    "export plan",
			Summary: "Print a plan as Markdown",
			Help:    "`stint plan import` reads it back as the same plan, in draft.",
			Example: "stint export plan mvp\nstint export plan mvp --as json",
		}, exportPlan),
	}
}

type planImportInput struct {
	File    string `in:"file,arg,flag" default:"-" help:"the file, or - for standard input"`
	Content string `in:"content" help:"the plan itself, in place of a file"`
	Slug    string `in:"slug" help:"the plan's slug, in place of the file's"`
	DryRun  bool   `in:"dry-run" help:"show how it is read, and write nothing"`
	Merge   bool   `in:"merge" help:"add only what the plan of the same slug, file or title lacks"`
}

func (in *planImportInput) OnlyReads() bool { return in.DryRun }

func importPlan(c *command.Call, in *planImportInput) (result *transfer.ImportResult, err error) {
	if in.Content != "" && in.File != "-" {
		return nil, record.Usage.Errorf("give either a file or --content")
	}
	file, size, err := in.read(c)
	if err != nil {
		return nil, err
	}
	file.Spec.Slug = cmp.Or(in.Slug, file.Spec.Slug)
	c.Meta.Notices = append(c.Meta.Notices, file.Notices...)
	restoreHeap := budgetHeap(size, file.Spec.TaskCount())
	defer restoreHeap()
	result, err = command.UpdateOrPreview(c, in.DryRun, func(tx *workflow.Tx) (*transfer.ImportResult, error) {
		return transfer.ImportPlan(tx, file.Spec, in.Merge)
	})
	if err != nil {
		return nil, file.Locate(err)
	}
	if result.Earlier != "" && in.Slug == "" {
		tellOfSecondPlan(c, result, in.DryRun)
	}
	result = command.ImportSummary(c, result)
	if in.DryRun {
		result.Outline = file.Outline()
	} else {
		c.Meta.Notices = append(c.Meta.Notices, file.Guesses...)
	}
	return result, nil
}

func tellOfSecondPlan(c *command.Call, result *transfer.ImportResult, dryRun bool) {
	advice := "import with --merge"
	if !dryRun {
		advice = fmt.Sprintf("%s, and %s", remedy.ForceDeletePlan(result.Plan.Slug), advice)
	}
	c.Notice("this is a second plan, since plan %s came from the same file; to add to that one, %s", result.Earlier, advice)
}

func (in *planImportInput) read(c *command.Call) (file *planfile.File, size int, err error) {
	if in.Content == "" {
		return ReadFile(c, in.File)
	}
	file, err = parse(c, "", []byte(in.Content))
	return file, len(in.Content), err
}

// pinStamp resolves the file's stamp to a commit. A hash that this clone lacks
// stays, with a notice, since the file may come from another clone.
func pinStamp(c *command.Call, spec *transfer.PlanSpec) {
	switch stamp, err := stampFor(c, &spec.Stamp, &spec.Reads); {
	case err == nil:
		spec.Stamp = stamp
	case strings.Trim(spec.Stamp, "0123456789abcdef") == "":
		c.Notice("stamp: %v", err)
	default:
		spec.Faults.Add("stamp", "%v", err)
	}
}

// planForm is the format of a plan file.
type planForm string

// Choices lists the values.
func (planForm) Choices() []string { return []string{"markdown", "json"} }

type planExportInput struct {
	input.OptionalPlanArg
	As planForm `in:"as" default:"markdown" help:"the file's format"`
}

func exportPlan(c *command.Call, v *workflow.View, in *planExportInput) (command.Text, error) {
	id, err := c.RequirePlan(v, in.Plan)
	if err != nil {
		return "", err
	}
	export, err := planfile.NewExport(v, id)
	if err != nil {
		return "", err
	}
	if export.Outside > 0 {
		c.Notice("an import will not restore the relations to and dependencies on other plans: %d", export.Outside)
	}
	if in.As == "json" {
		data, err := jsonx.Indented(export.Spec)
		return command.Text(data), err
	}
	return command.Text(export.Markdown()), nil
}
