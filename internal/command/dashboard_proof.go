package command

import (
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
)

func showTaskGates(_ *Call, v *workflow.View, in *taskArg) ([]insight.GateStanding, error) {
	t, err := v.Task(in.ID)
	if err != nil {
		return nil, err
	}
	return insight.TaskGates(v, t), nil
}

func showPhaseGates(_ *Call, v *workflow.View, in *phaseArg) ([]insight.GateStanding, error) {
	p, err := v.Phase(in.ID)
	if err != nil {
		return nil, err
	}
	return insight.PhaseGates(v, p), nil
}

type boundedDiffInput struct {
	taskArg
	Bytes Limit `in:"bytes" default:"200000" help:"cut the patch after this many"`
}

// showBoundedDiff shows only what git already holds. It never looks at a worktree, as task diff may.
func showBoundedDiff(c *Call, in *boundedDiffInput) (diff land.Diff, err error) {
	ws, err := c.workspace()
	if err != nil {
		return diff, err
	}
	diff, err = ws.Diff(in.ID, false)
	c.setTruncated(in.Bytes, diff.CutPatches(int(in.Bytes)))
	return diff, err
}
