package dashboard

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
)

func showTaskGates(_ *command.Call, v *workflow.View, in *input.TaskArg) ([]insight.GateStanding, error) {
	t, err := v.Task(in.ID)
	if err != nil {
		return nil, err
	}
	return insight.TaskGates(v, t), nil
}

func showPhaseGates(_ *command.Call, v *workflow.View, in *input.PhaseArg) ([]insight.GateStanding, error) {
	p, err := v.Phase(in.ID)
	if err != nil {
		return nil, err
	}
	return insight.PhaseGates(v, p), nil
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
