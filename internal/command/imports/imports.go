// Package imports declares the commands that bring in another tracker's records or a
// backup, and the export that makes that backup. It reads the files that it is given, and
// writes only to the store and to the saved summary of the last import.
package imports

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
	"github.com/stint/stint/workflow/transfer/importer"
)

// Commands declares the import commands and the exports of whole backlogs.
func Commands() []*command.Command {
	const help = "It becomes a plan that can be worked at once. Every record is imported, or listed with the reason " +
		"why not. Importing again brings over what changed only at the source, and lists what changed on both sides."
	return []*command.Command{
		command.Define(command.Spec{
			Path:    "import beads",
			Effect:  command.Write,
			Summary: "Import the issues of beads",
			Help:    help,
			Example: "stint import beads .beads/issues.jsonl --dry-run",
		}, func(c *command.Call, in *backlogInput) (*transfer.BacklogResult, error) {
			return importFile(c, in, "beads", importer.Beads, ".beads/issues.jsonl", "issues.jsonl")
		}),
		command.Define(command.Spec{
			Path:    "import backlog",
			Effect:  command.Write,
			Summary: "Import a Backlog.md folder",
			Help:    help,
			Example: "stint import backlog backlog",
		}, importBacklogFolder),
		command.Define(command.Spec{
			Path:    "import taskmaster",
			Effect:  command.Write,
			Summary: "Import Task Master's tasks.json",
			Help:    help,
			Example: "stint import taskmaster .taskmaster/tasks/tasks.json",
		}, func(c *command.Call, in *backlogInput) (*transfer.BacklogResult, error) {
			return importFile(c, in, "taskmaster",
				importer.TaskMaster, ".taskmaster/tasks/tasks.json", "tasks/tasks.json", "tasks.json")
		}),
		command.Define(command.Spec{
			Path: "import github", Effect: command.Write, Summary: "Import the output of gh issue list --json", Help: help,
			Example: importer.GitHubCommand + " > issues.json\nstint import github issues.json",
		}, func(c *command.Call, in *backlogInput) (*transfer.BacklogResult, error) {
			return importFile(c, in, "github", importer.GitHub)
		}),
		csvCommand(),
		command.Define(command.Spec{
			Path: "import stint", Effect: command.Write, Summary: "Import what export all wrote",
			Help: "An unused store takes the records with their ids. " +
				"Any other gains, under new ids, those that it lacks. No command in them becomes trusted.",
			Example: "stint import stint backup.jsonl",
		}, importStint),
		command.Query(command.Spec{
			Path:    "export all",
			Summary: "Print every record as JSON Lines",
			Example: "stint export all > backup.jsonl",
		}, exportAll),
		command.Query(command.Spec{
			Path:    "export beads",
			Summary: "Print tasks as the JSON Lines that bd imports",
			Help:    "What came from beads and has not changed goes back as it came.",
			Example: "stint export beads > issues.jsonl\nstint export beads mvp",
		}, exportBeads),
	}
}

type importInput struct {
	Path   string `in:"path,arg,required" help:"what to read; - is standard input"`
	DryRun bool   `in:"dry-run" help:"report what would be imported, and write nothing"`
}

func (in *importInput) OnlyReads() bool { return in.DryRun }

type backlogInput struct {
	importInput
	Slug   string              `in:"slug" help:"the plan that takes it; the default is the source's name and -import"`
	Review record.ReviewPolicy `in:"review" help:"whether its tasks need a review; with required a new plan is a draft"`
}

// importFile reads a file, or the first of its usual places if it is given a directory.
func importFile(
	c *command.Call, in *backlogInput, source string, parse func([]byte) (*transfer.Backlog, error), places ...string,
) (*transfer.BacklogResult, error) {
	defer showProgress(c, "")
	showProgress(c, "reading")
	name := firstIn(c, in.Path, "", places)
	if info, err := os.Stat(c.Path(name)); err == nil && info.IsDir() && len(places) > 0 {
		return nil, record.NotFound.Errorf("the folder %s has no %s", name, places[0]).WithHint("name the file itself")
	}
	data, err := c.ReadFile(name, record.MaxImportBytes)
	if err != nil {
		return nil, err
	}
	b, err := parse(data)
	if err != nil {
		return nil, err
	}
	return importBacklog(c, in, source, b)
}

// firstIn returns the first place inside dir that exists and has the marker, or
// else dir. A place that a link leads out of dir does not count.
func firstIn(c *command.Call, dir, marker string, places []string) string {
	root, err := os.OpenRoot(c.Path(dir) + string(filepath.Separator) + ".") // the dot keeps a pipe from being opened
	if err != nil {
		return dir
	}
	defer root.Close()
	for _, place := range places {
		if _, err := root.Stat(filepath.Join(place, marker)); err == nil {
			return filepath.Join(dir, place)
		}
	}
	return dir
}

func importBacklog(
	c *command.Call, in *backlogInput, source string, b *transfer.Backlog,
) (*transfer.BacklogResult, error) {
	b.Slug = cmp.Or(in.Slug, source+"-import")
	b.SlugChosen = in.Slug != ""
	b.Review = in.Review == record.ReviewRequired
	return importRecords(c, &in.importInput, len(b.Items), func(tx *workflow.Tx) (*transfer.BacklogResult, error) {
		return transfer.ImportBacklog(tx, b)
	})
}

func importStint(c *command.Call, in *importInput) (*transfer.Restored, error) {
	defer showProgress(c, "")
	showProgress(c, "reading")
	data, err := c.ReadFile(in.Path, record.MaxImportBytes)
	if err != nil {
		return nil, err
	}
	export, err := transfer.ReadExport(data)
	if err != nil {
		return nil, err
	}
	return importRecords(c, in, export.Len(), func(tx *workflow.Tx) (*transfer.Restored, error) {
		return transfer.Restore(tx, export)
	})
}

func importRecords[Out any](
	c *command.Call, in *importInput, count int, rule func(*workflow.Tx) (Out, error),
) (Out, error) {
	result, err := command.UpdateOrPreview(c, in.DryRun, func(tx *workflow.Tx) (Out, error) {
		showProgress(c, fmt.Sprintf("importing %d records", count))
		defer showProgress(c, "writing")
		return rule(tx)
	})
	if err != nil {
		return result, err
	}
	return command.ImportSummary(c, result), nil
}

func exportAll(c *command.Call, v *workflow.View, _ *command.NoInput) (command.Text, error) {
	defer showProgress(c, "")
	showProgress(c, "exporting")
	data, err := transfer.ExportAll(v)
	return command.Text(data), err
}

type exportBeadsInput struct {
	Plan string `in:"plan,arg" help:"the plan to export; the default is every plan"`
}

func exportBeads(c *command.Call, v *workflow.View, in *exportBeadsInput) (command.Text, error) {
	plan, err := c.Plan(v, cmp.Or(in.Plan, command.EveryPlan))
	if err != nil {
		return "", err
	}
	backlog, err := transfer.ExportBacklog(v, plan, importer.BeadsSource)
	if err != nil {
		return "", err
	}
	data, err := importer.WriteBeads(backlog)
	return command.Text(data), err
}

// showProgress shows a person at a terminal the present step, in place of the one
// before. An empty step clears the line.
func showProgress(c *command.Call, step string) {
	if c.Terminal == nil || c.Env("TERM") == "dumb" {
		return
	}
	if step != "" {
		step += "…"
	}
	fmt.Fprintf(c.Terminal, "\r%-40s\r", step)
}
