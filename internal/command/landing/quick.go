package landing

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/land"
)

// QuickCommands declares quick check.
func QuickCommands() []*command.Command {
	return []*command.Command{
		command.Operation(command.Spec{
			Path:           "quick check",
			Effect:         command.Execute,
			RecordsNothing: true,
			Summary:        "Check that a change is small enough to skip planning, and run the gates",
			Help: "It measures the work tree against five thresholds: files, changed lines, dependencies, " +
				"contracts and security. " +
				"A refusal names each row that fired and what it measured. " +
				"A change that passes them must then pass the project's gates.",
			Example: "stint quick check\nstint quick check --measure-only --base HEAD",
		}, checkQuick),
	}
}

type quickInput struct {
	Base        string `in:"base" help:"count what was committed since this revision too; the default is HEAD"`
	MeasureOnly bool   `in:"measure-only" excludes:"timeout,max-output" help:"run no gate"`
	input.RunFlags
}

func (in *quickInput) OnlyReads() bool { return in.MeasureOnly }

func checkQuick(_ *command.Call, ws *land.Workspace, in *quickInput) (land.QuickReport, error) {
	return ws.CheckQuick(land.QuickCheck{Base: in.Base, MeasureOnly: in.MeasureOnly, Limits: in.Limits()})
}
