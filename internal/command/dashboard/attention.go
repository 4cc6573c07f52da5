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
		command.Query(command.Spec{Path: "dashboard task approver"}, showApprover),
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

// An approver says whether the viewer may approve a task.
type approver struct {
	// Barred is why not, or "".
	Barred string `json:"barred,omitempty"`
}

func showApprover(c *command.Call, v *workflow.View, in *input.TaskArg) (approver, error) {
	t, err := v.Task(in.ID)
	if err != nil {
		return approver{}, err
	}
	plan, err := v.Plan(t.PlanID)
	if err != nil {
		return approver{}, err
	}
	if refusal := workflow.CheckApprover(t, plan, c.ActorName(), workflow.Approval{}); refusal != nil {
		return approver{Barred: refusal.Error()}, nil
	}
	return approver{}, nil
}
