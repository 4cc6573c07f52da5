package command

import (
	"strings"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func staleCommands() []*Command {
	return []*Command{
		Define(Spec{
			Path: "plan stale", Effect: Read, Summary: "Name what has changed since a plan was written",
			Help: "It compares the work tree with the plan's stamp, and names the changed files among its reads and the unfinished tasks that those touch. " +
				"Once the plan is up to date, move its stamp with `stint plan update PLAN --stamp HEAD`.",
			Example: "stint plan stale mvp",
		}, checkStale),
	}
}

func checkStale(c *Call, in *optionalPlanArg) (*insight.Staleness, error) {
	plan, err := view(c, func(v *workflow.View) (*record.Plan, error) {
		id, err := c.requirePlan(v, in.Plan)
		if err != nil {
			return nil, err
		}
		return v.Plan(id)
	})
	if err != nil {
		return nil, err
	}
	ws, err := c.workspace()
	if err != nil {
		return nil, err
	}
	return ws.Staleness(plan)
}

// stampFor resolves --stamp to a commit. A plan that has reads and no stamp gets HEAD.
func (c *Call) stampFor(stamp *string, reads *[]string) (string, error) {
	var revision string
	if stamp != nil {
		revision = strings.TrimSpace(*stamp)
	}
	hasReads := reads != nil && len(*reads) > 0
	if revision == "" && !hasReads {
		return "", nil
	}
	ws, err := c.workspace()
	if err != nil {
		return "", err
	}
	return ws.RequireCommit(revision)
}
