package dashboard

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
)

func gateCommands() []*command.Command {
	return []*command.Command{
		command.Query(command.Spec{Path: "dashboard task gates"}, showTaskGates),
		command.Query(command.Spec{Path: "dashboard phase gates"}, showPhaseGates),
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
