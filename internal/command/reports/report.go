package reports

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/render/report"
	"github.com/stint/stint/land/changemap"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// DocumentCommands declares report, changelog and export proof.
func DocumentCommands() []*command.Command {
	return []*command.Command{
		command.Query(command.Spec{
			Path: "report", Summary: "Say what was finished, and what is late or stuck, as Markdown",
			Help: "It also has who has what, the cycle time, and what agents cost. " +
				"A section that is cut short names the query that lists it. --format json gives the same as data.",
			Example: "stint report --since 7d\nstint report --since monday -q 'sprint:@current label:api'",
		}, showPeriod),
		command.Define(command.Spec{
			Path: "changelog", Effect: command.Read, Summary: "Print what a plan changed, as Markdown",
			Help: "It has the changelog lines of the tasks that are done, by section, " +
				"and a map of their linked commits by task, file and directory. " +
				"--format json gives the same as data.",
			Example: "stint changelog --plan mvp",
		}, showChangelog),
		command.Define(command.Spec{
			Path: "export proof", Effect: command.Read, Summary: "Print the evidence for a plan's work, as Markdown",
			Help: "It has the gates with their commands and results, the verdicts by round, the decisions, " +
				"how each finding ended, " +
				"who changed which file, what is not done, and the next step. It runs no gate. " +
				"--format json gives the same as data.",
			Example: "stint export proof --plan mvp",
		}, exportProof),
	}
}

// A document is a report's data under --format json, and otherwise its [command.Text].
type document any

func asDocument(c *command.Call, data interface{ Markdown() string }, err error) (document, error) {
	if err != nil || c.Format == command.JSON || len(c.Fields) > 0 {
		return data, err
	}
	return command.Text(data.Markdown()), nil
}

// withChangeMap reads something about a plan, and then measures the commits of its tasks.
func withChangeMap[Out any](
	c *command.Call, ref string, read func(*workflow.View, record.PlanID) (Out, error),
) (out Out, _ *changemap.Map, _ error) {
	tasks, err := command.View(c, func(v *workflow.View) ([]*record.Task, error) {
		id, err := c.RequirePlan(v, ref)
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
	repo, err := c.CodeRepo()
	if err != nil {
		return out, nil, err
	}
	changes, err := changemap.Of(repo, tasks)
	return out, changes, err
}

func showChangelog(c *command.Call, in *input.OptionalPlanArg) (document, error) {
	log, changes, err := withChangeMap(c, in.Plan, insight.ChangelogOf)
	return asDocument(c, report.Changelog{Changelog: log, ChangeMap: changes}, err)
}

func exportProof(c *command.Call, in *input.OptionalPlanArg) (document, error) {
	proof, changes, err := withChangeMap(c, in.Plan, insight.ProofOf)
	if err != nil {
		return nil, err
	}
	return asDocument(c, report.NewProof(proof, changes), nil)
}
