package tasks

import (
	"errors"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/render/brief"
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// PrimeCommands declares prime.
func PrimeCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path: "prime", Effect: command.Read, Hook: true, Summary: "Print what an agent needs on waking",
			Help: "That is the plan with its phases, what is held, in review, ready or waiting to land, " +
				"open blockers and lasting decisions, in under 4,000 characters. " +
				"Outside a stint project it prints nothing, so a client's hook can always run it. " +
				"Nor does it under STINT_ATTEMPT, since an agent of a run has all that it needs in its brief.",
			Example: "stint prime --actor dev-7",
		}, prime),
	}
}

type primeInput struct {
	input.PlanFlag
	Hook scaffold.Target `in:"hook" help:"print it as this client's start hook must"`
}

func prime(c *command.Call, in *primeInput) (command.Text, error) {
	if c.Env("STINT_ATTEMPT") != "" {
		return command.Text(in.Hook.HookOutput("")), nil
	}
	primer, err := command.View(c, func(v *workflow.View) (command.Text, error) {
		var warning string
		plan, err := c.Plan(v, in.Plan)
		if err != nil && in.Plan != "" {
			return "", err
		}
		if err != nil { // a bad STINT_PLAN must not leave the agent without a primer
			warning = err.Error()
		}
		o, err := insight.Orient(v, plan, c.ActorName(), brief.PrimeRows)
		if err != nil {
			return "", err
		}
		return command.Text(brief.Prime(o, warning)), nil
	})
	if errors.Is(err, record.ErrNoStore) || errors.Is(err, gitstore.ErrNoRepository) && c.StorePath() == "" {
		return command.Text(in.Hook.HookOutput("")), nil
	}
	if err == nil {
		c.RememberRepo()
	}
	return command.Text(in.Hook.HookOutput(string(primer))), err
}
