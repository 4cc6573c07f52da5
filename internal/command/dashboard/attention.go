package dashboard

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/attention"
	"github.com/stint/stint/workflow/record"
)

func attentionCommands() []*command.Command {
	return []*command.Command{
		command.Query(command.Spec{Path: "dashboard attention"}, listConcerns),
		command.Query(command.Spec{Path: "dashboard plan standing"}, showPlanStanding),
		command.Query(command.Spec{Path: "dashboard phase standing"}, showPhaseStanding),
	}
}

func listConcerns(c *command.Call, v *workflow.View, in *dashboardLimit) ([]attention.Group, error) {
	return attention.List(v, c.ActorName(), int(in.Limit))
}

func showPlanStanding(_ *command.Call, v *workflow.View, in *input.PlanArg) (attention.PlanStanding, error) {
	return input.OnPlan(v, in.Plan, func(id record.PlanID) (attention.PlanStanding, error) {
		return attention.PlanStandingOf(v, id)
	})
}

func showPhaseStanding(_ *command.Call, v *workflow.View, in *input.PhaseArg) (attention.PhaseStanding, error) {
	return attention.PhaseStandingOf(v, in.ID)
}
