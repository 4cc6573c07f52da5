package command

import (
	"strings"

	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
)

func showTaskGates(_ *Call, v *workflow.View, in *taskArg) ([]workflow.GateStanding, error) {
	t, err := v.Task(in.ID)
	if err != nil {
		return nil, err
	}
	return t.GateStandings(), nil
}

func showPhaseGates(_ *Call, v *workflow.View, in *phaseArg) ([]workflow.GateStanding, error) {
	p, err := v.Phase(in.ID)
	if err != nil {
		return nil, err
	}
	return p.GateStandings(), nil
}

type boundedDiffInput struct {
	taskArg
	Bytes Limit `in:"bytes" default:"200000" help:"cut the patch after this many"`
}

// showBoundedDiff shows only what git already holds. It never looks at a worktree, as task diff may.
func showBoundedDiff(c *Call, in *boundedDiffInput) (diff land.Diff, err error) {
	t, err := view(c, func(v *workflow.View) (*workflow.Task, error) { return v.Task(in.ID) })
	if err != nil {
		return diff, err
	}
	repo, err := c.codeRepo()
	if err != nil {
		return diff, err
	}
	diff, err = land.Open(repo).Diff(t)
	cut := in.Bytes > 0 && len(diff.Patch) > int(in.Bytes)
	if c.setTruncated(in.Bytes, cut); cut {
		diff.Patch = diff.Patch[:in.Bytes]
	}
	diff.Patch = strings.ToValidUTF8(diff.Patch, "\uFFFD")
	return diff, err
}
