package landing

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/land"
)

func phaseDiffCommand() *command.Command {
	return command.Operation(command.Spec{
		Path: "phase diff", Effect: command.Read, Summary: "Show a phase's combined changes",
		Help: "That is what it has landed, and then what the changes that its tasks handed off would land on HEAD. " +
			"If two of them collide, the code is conflict.",
		Example: "stint phase diff 1\nstint phase diff 1 --patch",
	}, diffPhase)
}

type patchFlags struct {
	Patch     bool `in:"patch" excludes:"max-output" help:"print the whole patch as plain text, as --format table does"`
	MaxOutput int  `in:"max-output" default:"1000000" help:"cut the patch in a JSON reply after this many bytes"`
}

type phaseDiffInput struct {
	input.PhaseArg
	patchFlags
}

// diffPhase returns a [land.PhaseDiff], or [command.Text].
func diffPhase(c *command.Call, ws *land.Workspace, in *phaseDiffInput) (any, error) {
	diff, err := ws.PhaseDiff(in.ID)
	if err != nil || in.Patch || c.Format == command.Tabular {
		return command.Text(diff.Patch), err
	}
	if diff.CutPatch(in.MaxOutput) {
		c.Meta.Truncated = new(true)
	}
	return diff, nil
}
