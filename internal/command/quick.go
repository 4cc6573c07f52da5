package command

import (
	"errors"

	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

func quickCommands() []*Command {
	return []*Command{
		operation(Spec{
			Path: "quick check", Effect: Execute, Summary: "Check that a change is small enough to skip planning, and run the gates",
			Help: "It measures the work tree against five thresholds: files, changed lines, dependencies, contracts and security. " +
				"A refusal names each row that fired and what it measured. A change that passes them must then pass the project's gates.",
			Example: "stint quick check\nstint quick check --measure-only --base HEAD",
		}, checkQuick),
	}
}

type quickInput struct {
	Base        string `in:"base" help:"count what was committed since this revision too; the default is HEAD"`
	MeasureOnly bool   `in:"measure-only" help:"run no gate"`
	runFlags
}

func (in *quickInput) onlyReads() bool { return in.MeasureOnly }

type quickReport struct {
	Rows    []judge.QuickRow    `json:"rows"`
	Changes []record.FileChange `json:"changes"`
	land.GateReport
}

func checkQuick(c *Call, ws *land.Workspace, in *quickInput) (report quickReport, _ error) {
	project, err := view(c, (*workflow.View).Project)
	if err != nil {
		return report, err
	}
	if report.Changes, err = c.changesSince(in.Base); err != nil {
		return report, err
	}
	report.Rows = judge.MeasureQuick(project.Quick, report.Changes)
	if refusal := judge.QuickRefusal(report.Rows); refusal != nil {
		return report, refusal.WithData(report)
	}
	if in.MeasureOnly {
		return report, nil
	}
	if !record.Runnable(record.Checks(project.Gates)) {
		c.notice("no gate ran, since the project has none to run: stint config set gates KIND:SPEC")
	}
	report.GateReport, err = ws.RunGates(project.Gates, in.limits())
	if failed, ok := errors.AsType[*record.Error](err); ok && report.Verify != nil {
		failed.Data = report
	}
	return report, err
}
