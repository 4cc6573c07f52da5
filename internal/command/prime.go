package command

import (
	"errors"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/render/brief"
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func primeCommands() []*Command {
	return []*Command{
		Define(Spec{
			Path: "prime", Effect: Read, Hook: true, Summary: "Print what an agent needs on waking",
			Help: "That is the plan with its phases, what the actor holds, what is ready, open blockers and lasting decisions, in under 4,000 characters. " +
				"Outside a stint project it prints nothing, so a client's hook can always run it.",
			Example: "stint prime --actor dev-7",
		}, prime),
	}
}

type primeInput struct {
	planFlag
	Hook scaffold.Target `in:"hook" help:"print it as this client's start hook must"`
}

func prime(c *Call, in *primeInput) (Text, error) {
	primer, err := view(c, func(v *workflow.View) (Text, error) {
		var warning string
		plan, err := c.plan(v, in.Plan)
		if err != nil && in.Plan != "" {
			return "", err
		}
		if err != nil { // a bad STINT_PLAN must not leave the agent without a primer
			warning = err.Error()
		}
		o, err := insight.Orient(v, plan, c.actor(), brief.PrimeRows)
		if err != nil {
			return "", err
		}
		return Text(brief.Prime(o, warning)), nil
	})
	if errors.Is(err, record.ErrNoStore) || errors.Is(err, gitstore.ErrNoRepository) && c.db() == "" {
		return Text(in.Hook.HookOutput("")), nil
	}
	return Text(in.Hook.HookOutput(string(primer))), err
}
