package reports

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/render/report"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/query"
	"github.com/stint/stint/workflow/record"
)

type periodInput struct {
	Since string `in:"since" default:"7d" help:"the start of the period: a duration ago, a date, a time or a weekday"`
	input.PlanFlag
	input.QueryFlag
	Limit command.Limit `in:"limit" default:"10" help:"the most lines in a section; 0 is all"`
}

func showPeriod(c *command.Call, v *workflow.View, in *periodInput) (document, error) {
	since, ok := query.Since(in.Since, v.Now())
	if !ok {
		return nil, record.Usage.Errorf(
			"--since must be in the past: a duration such as 7d, a date, a time or a weekday, not %.40q", in.Since)
	}
	q, err := in.Select(c, v, in.Plan, record.TaskFilter{})
	if err != nil {
		return nil, err
	}
	r, err := insight.ReportOf(v, insight.ReportRequest{
		Since: since, Plan: q.Plan(), Query: in.Text(), Me: c.ActorName, Limit: int(in.Limit),
	})
	return asDocument(c, report.Period{Report: r}, err)
}
