package dashboard

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func gateCommands() []*command.Command {
	return []*command.Command{
		command.Query(command.Spec{Path: "dashboard task gates"}, showTaskGates),
		command.Query(command.Spec{Path: "dashboard phase gates"}, showPhaseGates),
		command.Define(command.Spec{Path: "dashboard output", Effect: command.Read}, showWholeOutput),
	}
}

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

type noteArg struct {
	ID record.NoteID `in:"id,arg,required"`
}

type wholeOutput struct {
	Output string `json:"output"`
}

func showWholeOutput(c *command.Call, in *noteArg) (whole wholeOutput, _ error) {
	ws, err := c.Workspace()
	if err != nil {
		return whole, err
	}
	whole.Output, err = ws.WholeOutput(in.ID)
	return whole, err
}
