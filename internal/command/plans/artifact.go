package plans

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/record"
)

// ArtifactCommands declares the artifact commands.
func ArtifactCommands() []*command.Command {
	return []*command.Command{
		command.Change(command.Spec{
			Path: "artifact add", Effect: command.Write, Summary: "Attach a document to a plan, a phase or a task",
			Help: "It is a path in the repository, or text that the store keeps. " +
				"With no owner named it goes to the active plan.",
			Example: "stint artifact add --plan mvp --type design --path docs/schema.md\n" +
				"stint artifact add --task 1 --type report --body \"all tables are in\"",
			ForAgents: []string{"task", "type", "title", "body"},
		}, addArtifact),
		command.Query(command.Spec{
			Path:    "artifact list",
			Summary: "List artifacts",
			Help:    "A plan's list has those of its phases and tasks too, and a phase's those of its tasks.",
			Example: "stint artifact list --plan mvp --type design",
		}, listArtifacts),
		command.Query(command.Spec{
			Path:    "artifact show",
			Summary: "Show an artifact and list its versions",
			Example: "stint artifact show 1\nstint artifact show 1 --version 1",
		}, func(_ *command.Call, v *workflow.View, in *artifactShowInput) (history.ArtifactDetail, error) {
			return history.ArtifactDetailOf(v, in.ID, in.Version)
		}),
		command.Change(command.Spec{
			Path:    "artifact update",
			Effect:  command.Write,
			Summary: "Change an artifact",
			Help:    "A new path or body is a new version, and the old ones can still be shown.",
			Example: `stint artifact update 1 --body "tables and indexes are in"`,
		}, func(c *command.Call, tx *workflow.Tx, in *artifactUpdateInput) (*record.Artifact, error) {
			noticeMissingFile(c, in.Path)
			return tx.UpdateArtifact(in.ID, workflow.ArtifactEdit(in.artifactFields))
		}),
		command.Change(command.Spec{
			Path:        "artifact remove",
			Effect:      command.Write,
			Destructive: true,
			Summary:     "Delete an artifact",
			Help:        "A file that it points at stays.",
			Example:     "stint artifact remove 1",
		}, func(_ *command.Call, tx *workflow.Tx, in *artifactArg) (*record.Artifact, error) {
			return tx.RemoveArtifact(in.ID)
		}),
	}
}

type artifactArg struct {
	ID record.ArtifactID `in:"id,arg,required" help:"the artifact"`
}

type ownerFlags struct {
	input.PlanFlag
	Phase record.PhaseID `in:"phase" help:"a phase, in place of a plan"`
	Task  record.TaskID  `in:"task" help:"a task, in place of a plan"`
}

func ownerOf(c *command.Call, v *workflow.View, in ownerFlags) (owner record.Owner, err error) {
	owner = record.Owner{Phase: in.Phase, Task: in.Task}
	named := in.Plan != "" && in.Plan != command.EveryPlan
	if in.Phase != 0 && in.Task != 0 || named && owner != (record.Owner{}) {
		return owner, record.Invalid.Errorf("an artifact belongs to one plan, one phase or one task").
			WithHint("give one of --plan, --phase and --task")
	}
	if owner == (record.Owner{}) {
		owner.Plan, err = c.Plan(v, in.Plan)
	}
	return owner, err
}

// artifactFields converts to a [workflow.ArtifactEdit].
type artifactFields struct {
	Type  *string `in:"type" help:"what kind of document it is, such as plan, design or report"`
	Title *string `in:"title" help:"its title; a new one's default is its path or its type"`
	Path  *string `in:"path" help:"a file, by its path from the root"`
	Body  *string `in:"body,file" help:"text to store, in place of a path"`
}

type artifactAddInput struct {
	ownerFlags
	artifactFields
}

func addArtifact(c *command.Call, tx *workflow.Tx, in *artifactAddInput) (*record.Artifact, error) {
	owner, err := ownerOf(c, tx.View, in.ownerFlags)
	switch {
	case err != nil:
		return nil, err
	case in.Type == nil:
		return nil, command.MissingParam("--type")
	case in.Path == nil && in.Body == nil:
		return nil, command.MissingParam("--path or --body")
	case owner == record.Owner{}:
		return nil, command.MissingParam("--plan, --phase or --task")
	}
	noticeMissingFile(c, in.Path)
	return tx.AddArtifact(owner, workflow.ArtifactEdit(in.artifactFields))
}

// noticeMissingFile warns of a path that the work tree lacks. It does not refuse it,
// since the file may be in another worktree or still to be written.
func noticeMissingFile(c *command.Call, path *string) {
	root, err := c.WorkTree()
	if err != nil || path == nil {
		return
	}
	if _, err := os.Lstat(filepath.Join(root, *path)); err != nil {
		c.Notice("this work tree has no %s; a path counts from the root", *path)
	}
}

type artifactListInput struct {
	ownerFlags
	Type string `in:"type" help:"only artifacts of this type"`
	input.LimitFlag
}

func listArtifacts(c *command.Call, v *workflow.View, in *artifactListInput) ([]record.ArtifactRow, error) {
	owner, err := ownerOf(c, v, in.ownerFlags)
	if err != nil {
		return nil, err
	}
	rows, err := v.ArtifactsUnder(owner)
	rows = slices.DeleteFunc(rows, func(row record.ArtifactRow) bool {
		return in.Type != "" && row.Type != record.Normalize(in.Type)
	})
	return command.Take(c, in.Limit, slices.Values(rows)), err
}

type artifactShowInput struct {
	artifactArg
	Version int `in:"version" help:"an earlier version"`
}

type artifactUpdateInput struct {
	artifactArg
	artifactFields
}
