package input

import (
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// TaskArg is the task that a command is about.
type TaskArg struct {
	ID record.TaskID `in:"id,arg,required" help:"the task"`
}

// PhaseArg is the phase that a command is about.
type PhaseArg struct {
	ID record.PhaseID `in:"id,arg,required" help:"the phase"`
}

// PlanArg is the plan that a command is about.
type PlanArg struct {
	Plan string `in:"plan,arg,required" help:"the plan's id or slug"`
}

// OptionalPlanArg is a plan that defaults to the active one.
type OptionalPlanArg struct {
	Plan string `in:"plan,arg,flag" help:"the plan's id or slug; the default is the active plan"`
}

// OnPlan calls fn with the plan that ref names.
func OnPlan[Out any](v *workflow.View, ref string, fn func(record.PlanID) (Out, error)) (none Out, _ error) {
	id, err := v.FindPlan(ref)
	if err != nil {
		return none, err
	}
	return fn(id)
}
