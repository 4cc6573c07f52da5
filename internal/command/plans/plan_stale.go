package plans

import (
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// StaleCommands declares plan stale.
func StaleCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path: "plan stale", Effect: command.Read, Summary: "Name what has changed since a plan was written",
			Help: "It compares the work tree with the plan's stamp, and names the changed files among its reads and the " +
				"unfinished tasks that those touch. " +
				"Once the plan is up to date, move its stamp with `stint plan update PLAN --stamp HEAD`.",
			Example: "stint plan stale mvp",
		}, checkStale),
	}
}

func checkStale(c *command.Call, in *input.OptionalPlanArg) (*insight.Staleness, error) {
	plan, err := command.View(c, func(v *workflow.View) (*record.Plan, error) {
		id, err := c.RequirePlan(v, in.Plan)
		if err != nil {
			return nil, err
		}
		return v.Plan(id)
	})
	if err != nil {
		return nil, err
	}
	ws, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	return ws.Staleness(plan)
}

// stampFor resolves --stamp to a commit. A plan that has reads and no stamp gets HEAD.
func stampFor(c *command.Call, stamp *string, reads *[]string) (string, error) {
	var revision string
	if stamp != nil {
		revision = strings.TrimSpace(*stamp)
	}
	hasReads := reads != nil && len(*reads) > 0
	if revision == "" && !hasReads {
		return "", nil
	}
	ws, err := c.Workspace()
	if err != nil {
		return "", err
	}
	return ws.RequireCommit(revision)
}
