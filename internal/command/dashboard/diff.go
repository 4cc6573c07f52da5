package dashboard

import (
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/land/review"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func diffCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{Path: "dashboard diff", Effect: command.Read}, showChange),
		command.Define(command.Spec{Path: "dashboard diff file", Effect: command.Read}, showChangedFile),
		command.Query(command.Spec{Path: "dashboard comments"}, listLineComments),
	}
}

// showChange shows only what git already holds. It never looks at a worktree, as task diff may.
func showChange(c *command.Call, in *input.TaskArg) (*review.Change, error) {
	ws, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	return review.Of(ws, in.ID)
}

type changedFileInput struct {
	input.TaskArg
	Commit string       `in:"commit,required" help:"the change that listed the file"`
	Since  review.Since `in:"since" help:"what to compare with, in place of the change's base"`
	Path   string       `in:"path,required" help:"the file"`
}

func showChangedFile(c *command.Call, in *changedFileInput) (*review.File, error) {
	ws, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	return review.FileOf(ws, in.ID, in.Commit, in.Since, in.Path)
}

func listLineComments(_ *command.Call, v *workflow.View, in *input.TaskArg) ([]*record.Note, error) {
	notes, _, err := v.Notes(in.ID, 0)
	return slices.DeleteFunc(notes, func(n *record.Note) bool { return n.Place == nil }), err
}
