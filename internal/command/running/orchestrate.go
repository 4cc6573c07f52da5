package running

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

type orchestrateInput struct {
	input.OptionalPlanArg
	Jobs   int    `in:"jobs" default:"4" help:"how many agents work at once"`
	Branch string `in:"branch" help:"the branch to land on; the default is that of this checkout"`
}

func orchestrate(c *command.Call, v *workflow.View, in *orchestrateInput) (d steps.Decision, err error) {
	if in.Jobs < 1 {
		return d, record.Invalid.Errorf("--jobs must be above zero")
	}
	var scope steps.Scope
	if scope.Plan, err = c.RequirePlan(v, in.Plan); err != nil {
		return d, err
	}
	ws, err := c.Workspace()
	if err != nil {
		return d, err
	}
	farm, err := ws.Farm()
	if err != nil {
		return d, err
	}
	trees, err := steps.Trees(v, scope, func(t *record.Task) bool { return steps.ByHand.Holds(t) && farm.Has(t) })
	if err != nil {
		return d, err
	}
	state, err := steps.Read(v, scope, trees)
	if err != nil {
		return d, err
	}
	d = steps.Decide(state, steps.Live{Team: steps.ByHand, Jobs: in.Jobs, Attempts: steps.DefaultAttempts})
	for i, step := range d.Steps {
		d.Steps[i].Run = step.Commands(state.Plan.Slug, in.Branch)
	}
	return d, nil
}
