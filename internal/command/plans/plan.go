package plans

import (
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func planCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path: "plan create", Effect: command.Write, Summary: "Draft a plan",
			Example: `stint plan create --title MVP --review-perspectives pragmatic,security`,
		}, createPlan),
		command.Query(command.Spec{
			Path:    "plan list",
			Summary: "List the plans",
			Example: "stint plan list --status approved",
		}, listPlans),
		command.Query(command.Spec{
			Path:    "plan show",
			Summary: "Show a plan with its verdicts and phases",
			Example: "stint plan show mvp",
		}, func(_ *command.Call, v *workflow.View, in *input.PlanArg) (insight.PlanDetail, error) {
			return input.OnPlan(v, in.Plan, func(id record.PlanID) (insight.PlanDetail, error) {
				return insight.PlanDetailOf(v, id)
			})
		}),
		command.Define(command.Spec{
			Path: "plan update", Effect: command.Decide, Summary: "Change a plan",
			Help:    "--status cannot approve a plan that has review perspectives. Those change only in a draft.",
			Example: `stint plan update mvp --title "First release"`,
		}, updatePlan),
		command.Change(command.Spec{
			Path: "plan delete", Effect: command.Write, Destructive: true, Summary: "Delete a plan with its phases and tasks",
			Example: "stint plan delete mvp --force",
		}, func(_ *command.Call, tx *workflow.Tx, in *planDeleteInput) (*record.Plan, error) {
			return input.OnPlan(tx.View, in.Plan, func(id record.PlanID) (*record.Plan, error) {
				return tx.DeletePlan(id, in.Force)
			})
		}),
		command.Define(command.Spec{
			Path: "plan use", Effect: command.Write, Summary: "Make a plan the active one in this worktree",
			Help:    "The active plan is the default --plan for creating, listing and task next. STINT_PLAN overrides it.",
			Example: "stint plan use mvp\nstint plan use --clear",
		}, usePlan),
	}
}

// planFields converts to a [record.PlanEdit].
type planFields struct {
	Title              *string                `in:"title" help:"the plan's title"`
	Slug               *string                `in:"slug" help:"its name in commands; the default is made from the title"`
	Description        *string                `in:"description,file" help:"its goal and approach"`
	Perspective        *string                `in:"perspective" help:"the angle that it was written from"`
	ReviewPerspectives *[]string              `in:"review-perspectives" help:"the lenses that must each approve it"`
	Review             *record.ReviewPolicy   `in:"review" help:"whether its tasks need a reviewer"`
	Evidence           *record.EvidencePolicy `in:"evidence" help:"strict makes each task prove its gates"`
	Stamp              *string                `in:"stamp" help:"the commit that it was written against; with --reads the default is HEAD"`
	Reads              *[]string              `in:"reads" help:"the paths that it relies on"`
	Status             *record.PlanStatus     `in:"status" help:"its status"`
}

type planCreateInput struct {
	planFields
	By string `in:"by,actor" help:"its author; the default is the actor"`
}

func createPlan(c *command.Call, in *planCreateInput) (*record.Plan, error) {
	if in.Title == nil {
		return nil, command.MissingParam("--title")
	}
	stamp, err := stampFor(c, in.Stamp, in.Reads)
	if err != nil {
		return nil, err
	}
	in.Stamp = &stamp
	return command.Update(c, func(tx *workflow.Tx) (*record.Plan, error) {
		return tx.CreatePlan(record.PlanEdit(in.planFields), in.By)
	})
}

type planListInput struct {
	Statuses []record.PlanStatus `in:"status" help:"only plans with one of these statuses"`
	input.LimitFlag
}

func listPlans(c *command.Call, v *workflow.View, in *planListInput) ([]insight.PlanSummary, error) {
	plans := slices.DeleteFunc(insight.PlanSummaries(v), func(p insight.PlanSummary) bool {
		return len(in.Statuses) > 0 && !slices.Contains(in.Statuses, p.Status)
	})
	return command.Take(c, in.Limit, slices.Values(plans)), nil
}

type planUpdateInput struct {
	input.PlanArg
	planFields
}

func updatePlan(c *command.Call, in *planUpdateInput) (*record.Plan, error) {
	stamp, err := stampFor(c, in.Stamp, in.Reads)
	if err != nil {
		return nil, err
	}
	return command.Update(c, func(tx *workflow.Tx) (*record.Plan, error) {
		p, err := input.OnPlan(tx.View, in.Plan, tx.Plan)
		if err != nil {
			return nil, err
		}
		edit := record.PlanEdit(in.planFields)
		if in.Stamp != nil || p.Stamp == "" {
			edit.Stamp = &stamp
		}
		p, err = tx.UpdatePlan(p.ID, edit)
		if err == nil && edit.Status != nil {
			tellLeftovers(c, tx.View, p)
		}
		return p, err
	})
}

type planDeleteInput struct {
	input.PlanArg
	Force bool `in:"force" help:"delete it even if it has phases"`
}
