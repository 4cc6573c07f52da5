package command

import (
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func planReviewCommands() []*Command {
	return []*Command{
		change(Spec{
			Path: "plan submit", Effect: Decide, Summary: "Open a plan's review",
			Help:    "A plan with no review perspectives is approved at once.",
			Example: "stint plan submit mvp",
		}, func(_ *Call, tx *workflow.Tx, in *planArg) (*record.Plan, error) {
			return onPlan(tx.View, in.Plan, tx.SubmitPlan)
		}),
		change(Spec{
			Path: "plan approve", Effect: Decide, Summary: "Approve a plan from one perspective",
			Help:    "The plan is approved when every perspective has approved it.",
			Example: "stint plan approve mvp --perspective security",
		}, func(_ *Call, tx *workflow.Tx, in *planApproveInput) (*record.Plan, error) {
			return onPlan(tx.View, in.Plan, func(id record.PlanID) (*record.Plan, error) {
				return tx.ApprovePlan(id, in.Perspective, in.Body)
			})
		}),
		change(Spec{
			Path: "plan reject", Effect: Decide, Summary: "Reject a plan from one perspective",
			Help:    "One rejection rejects the whole plan.",
			Example: `stint plan reject mvp --perspective security --reason "tokens are logged"`,
		}, func(_ *Call, tx *workflow.Tx, in *planRejectInput) (*record.Plan, error) {
			return onPlan(tx.View, in.Plan, func(id record.PlanID) (*record.Plan, error) {
				return tx.RejectPlan(id, in.Perspective, in.Reason)
			})
		}),
		change(Spec{
			Path: "plan amend", Effect: Decide, Summary: "Return a rejected plan to draft",
			Example: `stint plan amend mvp --reason "stop logging tokens"`,
		}, func(_ *Call, tx *workflow.Tx, in *planReasonInput) (*record.Plan, error) {
			return onPlan(tx.View, in.Plan, func(id record.PlanID) (*record.Plan, error) { return tx.AmendPlan(id, in.Reason) })
		}),
		change(Spec{
			Path: "plan archive", Effect: Decide, Summary: "End a plan that was not completed",
			Example: `stint plan archive mvp --reason "superseded by v2"`,
		}, func(_ *Call, tx *workflow.Tx, in *planReasonInput) (*record.Plan, error) {
			return onPlan(tx.View, in.Plan, func(id record.PlanID) (*record.Plan, error) { return tx.ArchivePlan(id, in.Reason) })
		}),
		query(Spec{Path: "plan review-list", Summary: "Show where each perspective stands", Example: "stint plan review-list mvp"},
			func(_ *Call, v *workflow.View, in *planArg) ([]record.PerspectiveVerdict, error) {
				plan, err := onPlan(v, in.Plan, v.Plan)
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

type reasonFlag struct {
	Reason string `in:"reason,required,file" help:"why"`
}

type planApproveInput struct {
	planArg
	perspectiveFlag
	Body string `in:"body,file" help:"remarks"`
}

type planRejectInput struct {
	planArg
	perspectiveFlag
	reasonFlag
}

type planReasonInput struct {
	planArg
	reasonFlag
}
