package tasks

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func linkCommands() []*command.Command {
	return []*command.Command{
		command.Operation(command.Spec{
			Path: "task link add", Effect: command.Write, Summary: "Tie a task to a file, a commit or a page",
			Help: "A hand-off freezes the linked files as the task's change, so link them before it. " +
				"A commit is linked by its full hash. " +
				"With --changed the reply has `links`, as `out_of_scope` the files that the task's scope does not cover, " +
				"and as `not_linked` those that may be someone else's or look like secrets.",
			Example: "stint task link add 1 --changed\nstint task link add 1 --kind file --value internal/db/schema.sql",
		}, addLink),
		command.Query(command.Spec{Path: "task link list", Summary: "List a task's links", Example: "stint task link list 1"},
			func(_ *command.Call, v *workflow.View, in *input.TaskArg) ([]record.TaskLink, error) {
				return v.Links(in.ID)
			}),
		command.Change(command.Spec{
			Path:        "task link remove",
			Effect:      command.Write,
			Destructive: true,
			Summary:     "Delete a link",
			Example:     "stint task link remove 1",
		}, func(_ *command.Call, tx *workflow.Tx, in *linkArg) (record.TaskLink, error) {
			return tx.RemoveLink(in.ID)
		}),
	}
}

type linkAddInput struct {
	input.TaskArg
	Kind    record.LinkKind `in:"kind" help:"what it points at"`
	Value   *string         `in:"value" help:"the path from the root, the commit or the address"`
	Label   string          `in:"label" help:"a description for people"`
	Changed bool            `in:"changed" help:"link every file that this worktree has changed for the task"`
}

// addedLinks is one link, or else all the changed files.
type addedLinks struct {
	*record.TaskLink
	*land.ChangedLinks
}

func addLink(_ *command.Call, ws *land.Workspace, in *linkAddInput) (addedLinks, error) {
	switch {
	case in.Changed && (in.Value != nil || in.Kind != "" && in.Kind != record.FileLink):
		return addedLinks{}, record.Usage.Errorf(
			"--changed links files that it finds by itself, so it takes no --value or other --kind",
		)
	case in.Changed:
		links, err := ws.LinkChanged(in.ID, in.Label)
		return addedLinks{ChangedLinks: &links}, err
	case in.Kind == "":
		return addedLinks{}, command.MissingParam("--kind")
	case in.Value == nil:
		return addedLinks{}, command.MissingParam("--value")
	}
	link, err := ws.Link(in.ID, record.Link{Kind: in.Kind, Value: *in.Value, Label: in.Label})
	return addedLinks{TaskLink: &link}, err
}

type linkArg struct {
	ID record.LinkID `in:"id,arg,required" help:"the link"`
}
