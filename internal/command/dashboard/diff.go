package dashboard

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/land"
)

func diffCommands() []*command.Command {
	return []*command.Command{command.Define(command.Spec{Path: "dashboard diff", Effect: command.Read}, showBoundedDiff)}
}

type boundedDiffInput struct {
	input.TaskArg
	Bytes command.Limit `in:"bytes" default:"200000" help:"cut the patch after this many"`
}

// showBoundedDiff shows only what git already holds. It never looks at a worktree, as task diff may.
func showBoundedDiff(c *command.Call, in *boundedDiffInput) (diff land.Diff, err error) {
	ws, err := c.Workspace()
	if err != nil {
		return diff, err
	}
	diff, err = ws.Diff(in.ID, false)
	c.SetTruncated(in.Bytes, diff.CutPatches(int(in.Bytes)))
	return diff, err
}
