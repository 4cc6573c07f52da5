package command

import (
	"cmp"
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
	if plan.Stamp == "" {
		return nil, record.Invalid.Errorf("plan %s has no stamp to compare with", plan.Slug).WithHint("stint plan update %s --stamp COMMIT --reads PATHS", plan.Slug)
	}
	changes, err := c.changesSince(plan.Stamp)
	if err != nil {
		return nil, err
	}
	return view(c, func(v *workflow.View) (*insight.Staleness, error) { return insight.StalenessOf(v, plan.ID, changes) })
}

// changesSince compares the work tree with a revision, or with HEAD if it is empty.
func (c *Call) changesSince(revision string) ([]record.FileChange, error) {
	if _, err := c.workTree(); err != nil {
		return nil, err
	}
	base, err := c.commitNamed(revision)
	if err != nil {
		return nil, err
	}
	ws, err := c.workspace()
	if err != nil {
		return nil, err
	}
	return ws.ChangesSince(base)
}

// commitNamed resolves a revision of the code. The empty one is HEAD, or none before the first commit.
func (c *Call) commitNamed(revision string) (string, error) {
	ws, err := c.workspace()
	if err != nil {
		return "", err
	}
	commit := ws.CommitNamed(cmp.Or(revision, "HEAD"))
	if commit == "" && revision != "" {
		return "", record.NotFound.Errorf("this clone has no commit %.80q", revision).WithHint("git fetch, or name another commit")
	}
	return commit, nil
}

// stampFor pins a plan's stamp to a commit, and gives HEAD to one that has reads and no stamp.
func (c *Call) stampFor(stamp *string, reads *[]string) (string, error) {
	switch {
	case stamp != nil && strings.TrimSpace(*stamp) != "":
		return c.commitNamed(strings.TrimSpace(*stamp))
	case reads != nil && len(*reads) > 0:
		return c.commitNamed("")
	}
	return "", nil
}
