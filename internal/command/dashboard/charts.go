package dashboard

import (
	"cmp"
	"slices"
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// chartCommands remember between calls what they have read of the history.
func chartCommands() []*command.Command {
	d := new(dashboard)
	return []*command.Command{
		command.Query(command.Spec{
			Path: "dashboard activity",
		}, func(_ *command.Call, v *workflow.View, in *dashboardLimit) ([]insight.Activity, error) {
			return insight.RecentActivity(v, int(in.Limit))
		}),
		command.Query(command.Spec{Path: "dashboard graph"}, showExcerpt),
		command.Query(command.Spec{Path: "dashboard timeline"}, d.timeline),
		command.Query(command.Spec{Path: "dashboard burnup"}, d.burnUp),
	}
}

type excerptInput struct {
	input.PlanFlag
	Task     record.TaskID `in:"task" help:"only this task and those that it is linked to"`
	Finished bool          `in:"finished" help:"include the finished tasks"`
	Limit    command.Limit `in:"limit" default:"250"`
}

func showExcerpt(c *command.Call, v *workflow.View, in *excerptInput) (insight.GraphExcerpt, error) {
	plan, err := c.Plan(v, in.Plan)
	if err != nil {
		return insight.GraphExcerpt{}, err
	}
	graph := insight.GraphOf(v, insight.GraphQuery{Plan: plan, Open: !in.Finished})
	return graph.Excerpt(in.Task, cmp.Or(int(in.Limit), record.MaxImportTasks)), nil
}

type dashboard struct{ present insight.Chronicle }

// chronicle returns the shared chronicle, or under --at a new one: the shared one has read later commits.
func (d *dashboard) chronicle(c *command.Call) *insight.Chronicle {
	if c.At != "" {
		return new(insight.Chronicle)
	}
	return &d.present
}

type timelineInput struct {
	input.PlanFlag
	Until  time.Time     `in:"until" help:"only the holds that had begun by then"`
	Window time.Duration `in:"window" help:"only this far back from then, or from now"`
	Limit  command.Limit `in:"limit" default:"600"`
}

func (d *dashboard) timeline(c *command.Call, v *workflow.View, in *timelineInput) ([]insight.Hold, error) {
	plan, err := c.Plan(v, in.Plan)
	if err != nil {
		return nil, err
	}
	var since time.Time
	if in.Window > 0 {
		since = cmp.Or(in.Until, v.Now()).Add(-in.Window)
	}
	holds, err := d.chronicle(c).Holds(v, plan, since)
	if !in.Until.IsZero() {
		holds = slices.DeleteFunc(holds, func(h insight.Hold) bool { return h.From.After(in.Until) })
	}
	return command.Take(c, in.Limit, slices.Values(holds)), err
}

func (d *dashboard) burnUp(c *command.Call, v *workflow.View, in *input.PlanFlag) ([]insight.BurnUpPoint, error) {
	plan, err := c.Plan(v, in.Plan)
	if err != nil {
		return nil, err
	}
	return d.chronicle(c).BurnUp(v, plan)
}
