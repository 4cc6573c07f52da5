package command

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// InRun reports whether the caller is an agent or a gate that a run on this store has started.
func (c *Call) InRun() bool {
	store := c.Env(record.RunVariable)
	if store == "" {
		return false
	}
	repo, err := c.StoreRepo()
	return err == nil && repo.CommonDir == store
}

// checkOpenToAgents holds the agents of a run to what [Spec.ForAgents] allows, and to their own names.
func (c *Call) checkOpenToAgents(args Args) error {
	refuse := func(what string) error {
		return record.Invalid.Errorf("%s is not for an agent of stint run", what).
			WithHint("end your turn: the run hands off, records verdicts and lands; a question at the end of your message asks a person")
	}
	if c.command.ForAgents == nil {
		return refuse(c.command.Path)
	}
	for name := range args {
		if !slices.Contains(c.command.ForAgents, strings.TrimSuffix(name, FileSuffix)) {
			return refuse(c.command.Path + " --" + name)
		}
	}
	if own := c.Env("STINT_ACTOR"); own != "" && c.ActorName() != own {
		return refuse("another actor's name")
	}
	return nil
}
