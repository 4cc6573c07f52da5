package plans

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func planReviewCommands() []*command.Command {
	return []*command.Command{
		command.Change(command.Spec{
			Path: "plan submit", Effect: command.Decide, Summary: "Open a plan's review",
			Help:    "A plan with no review perspectives is approved at once.",
			Example: "stint plan submit mvp",
		}, func(_ *command.Call, tx *workflow.Tx, in *input.PlanArg) (*record.Plan, error) {
			return input.OnPlan(tx.View, in.Plan, tx.SubmitPlan)
		}),
		command.Change(command.Spec{
			Path: "plan approve", Effect: command.Decide, Summary: "Approve a plan from one perspective",
			Help:    "The plan is approved when every perspective has approved it.",
			Example: "stint plan approve mvp --perspective security",
		}, func(_ *command.Call, tx *workflow.Tx, in *planApproveInput) (*record.Plan, error) {
			return input.OnPlan(tx.View, in.Plan, func(id record.PlanID) (*record.Plan, error) {
				return tx.ApprovePlan(id, in.Perspective, in.Body)
			})
		}),
		command.Change(command.Spec{
			Path: "plan reject", Effect: command.Decide, Summary: "Reject a plan from one perspective",
			Help:    "One rejection rejects the whole plan.",
			Example: `stint plan reject mvp --perspective security --reason "tokens are logged"`,
		}, func(_ *command.Call, tx *workflow.Tx, in *planRejectInput) (*record.Plan, error) {
			return input.OnPlan(tx.View, in.Plan, func(id record.PlanID) (*record.Plan, error) {
				return tx.RejectPlan(id, in.Perspective, in.Reason)
			})
		}),
		command.Change(command.Spec{
			Path: "plan amend", Effect: command.Decide, Summary: "Return a rejected plan to draft",
			Example: `stint plan amend mvp --reason "stop logging tokens"`,
		}, func(_ *command.Call, tx *workflow.Tx, in *planReasonInput) (*record.Plan, error) {
			return input.OnPlan(tx.View, in.Plan, func(id record.PlanID) (*record.Plan, error) {
				return tx.AmendPlan(id, in.Reason)
			})
		}),
		archiveCommand(),
		command.Query(command.Spec{
			Path:    "plan review-list",
			Summary: "Show where each perspective stands",
			Example: "stint plan review-list mvp",
		}, func(_ *command.Call, v *workflow.View, in *input.PlanArg) ([]record.PerspectiveVerdict, error) {
			plan, err := input.OnPlan(v, in.Plan, v.Plan)
			if err != nil {
				return nil, err
			}
			return plan.Matrix(), nil
		}),
	}
}

type perspectiveFlag struct {
	Perspective string `in:"perspective,required" help:"the lens that you reviewed it through"`
}

type planApproveInput struct {
	input.PlanArg
	perspectiveFlag
	Body string `in:"body,file" help:"remarks"`
}

type planRejectInput struct {
	input.PlanArg
	perspectiveFlag
	input.ReasonFlag
}

type planReasonInput struct {
	input.PlanArg
	input.ReasonFlag
}
