package display

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/render/report"
	"github.com/stint/stint/internal/render/table"
	"github.com/stint/stint/internal/run"
	"github.com/stint/stint/internal/run/steps"
)

// Result words how a run ended, for a terminal of some width.
func Result(r *run.Result, width int) string {
	outcome := "The run was stopped"
	switch r.Outcome {
	case run.Landed:
		outcome = "Landed"
	case run.InReview:
		outcome = "The pull request is open"
	case run.OverBudget:
		outcome = "The budget is used up"
	case run.NeedsPerson:
		outcome = "A person is needed"
	}
	if r.Plan != "" {
		outcome += ": plan " + r.Plan
	}
	if r.Task != nil {
		outcome += fmt.Sprintf(", task %d", r.Task.ID)
	}
	lines := []string{text.Line(outcome)}
	if r.Branch != "" {
		branch := r.Branch
		if r.Commit != "" {
			branch += fmt.Sprintf(" at %.10s", r.Commit)
		}
		lines = append(lines, "branch  "+text.Line(branch))
	}
	if pr := r.PullRequest; pr != nil {
		lines = append(lines, fmt.Sprintf("pull    %s (%s)", text.Line(pr.URL), pr.State))
	}
	lines = append(lines, "tasks   "+table.Progress(r.Tasks), "cost    "+report.Totals(r.Usage))
	return strings.Join(append(lines, needs(r.Needs, width)...), "\n") + "\n"
}

// Decision words the next steps of a plan, each with its commands.
func Decision(d steps.Decision, width int) string {
	var lines []string
	for i, step := range d.Steps {
		heading := fmt.Sprintf("%d. %s", i+1, strings.ReplaceAll(step.String(), "_", " "))
		if who := cmp.Or(step.Actor, string(step.Role)); who != "" {
			heading += ", as " + who
		}
		if step.Reason != "" {
			heading += ": " + step.Reason
		}
		lines = append(lines, withCommands(heading, step.Run, width)...)
	}
	lines = append(lines, needs(d.Needs, width)...)
	switch {
	case d.Done:
		lines = append(lines, "All is done.")
	case d.Waiting != "":
		lines = append(lines, withCommands("Waiting: "+d.Waiting, nil, width)...)
	case len(lines) == 0:
		lines = append(lines, "There is no step to take now.")
	}
	return strings.TrimLeft(strings.Join(lines, "\n"), "\n") + "\n"
}

func needs(needs []steps.Need, width int) (lines []string) {
	if len(needs) > 0 {
		lines = append(lines, "", "NEEDS YOU")
	}
	for _, need := range needs {
		var commands []string
		if !need.Fix.IsZero() {
			commands = append(commands, need.Fix.String())
		}
		lines = append(lines, withCommands(need.Reason, commands, width)...)
	}
	return lines
}

// withCommands wraps a heading but not its commands, so that they can be copied.
func withCommands(heading string, commands []string, width int) []string {
	lines := table.Wrap(text.Line(heading), width)
	for _, command := range commands {
		lines = append(lines, "    "+text.Safe(command))
	}
	return lines
}
