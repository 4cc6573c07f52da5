package command

import (
	"github.com/stint/stint/internal/render/report"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func reportCommands() []*Command {
	return []*Command{
		Define(Spec{
			Path: "changelog", Effect: Read, Summary: "Print what a plan changed, as Markdown",
			Help: "It has the changelog lines of the tasks that are done, by section, and a map of their linked commits by task, file and directory. " +
				"--format json gives the same as data.",
			Example: "stint changelog --plan mvp",
		}, showChangelog),
		Define(Spec{
			Path: "export proof", Effect: Read, Summary: "Print the evidence for a plan's work, as Markdown",
			Help: "It has the gates with their commands and results, the verdicts by round, the decisions, how each finding ended, " +
				"who changed which file, what is not done, and the next step. It runs no gate. --format json gives the same as data.",
			Example: "stint export proof --plan mvp",
		}, exportProof),
	}
}

// optionalPlanArg names the plan of a report.
type optionalPlanArg struct {
	Plan string `in:"plan,arg,flag" help:"the plan's id or slug; the default is the active plan"`
}

// A document is a report's data under --format json, and otherwise its [Text].
type document any

func (c *Call) document(data interface{ Markdown() string }, err error) (document, error) {
	if err != nil || c.Format == JSON || len(c.Fields) > 0 {
		return data, err
	}
	return Text(data.Markdown()), nil
}

// withChangeMap reads something about a plan, and then measures the commits of its tasks.
func withChangeMap[Out any](c *Call, ref string, read func(*workflow.View, record.PlanID) (Out, error)) (out Out, _ *land.ChangeMap, _ error) {
	tasks, err := view(c, func(v *workflow.View) ([]*record.Task, error) {
		id, err := c.requirePlan(v, ref)
		if err != nil {
			return nil, err
		}
		out, err = read(v, id)
		if err != nil {
			return nil, err
		}
		return v.PlanTasks(id)
	})
	if err != nil {
		return out, nil, err
	}
	ws, err := c.workspace()
	if err != nil {
		return out, nil, err
	}
	changes, err := ws.MapChanges(tasks)
	return out, changes, err
}

func showChangelog(c *Call, in *optionalPlanArg) (document, error) {
	log, changes, err := withChangeMap(c, in.Plan, insight.ChangelogOf)
	return c.document(report.Changelog{Changelog: log, ChangeMap: changes}, err)
}

func exportProof(c *Call, in *optionalPlanArg) (document, error) {
	proof, changes, err := withChangeMap(c, in.Plan, insight.ProofOf)
	if err != nil {
		return nil, err
	}
	return c.document(report.NewProof(proof, changes), nil)
}
