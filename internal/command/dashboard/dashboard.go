// Package dashboard declares the queries that only the web dashboard asks. They change
// nothing, and never look at a worktree's files.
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
	"github.com/stint/stint/workflow/replica"
)

// Commands declares the queries. They are not in the command table.
// Between calls they remember what they have read of the history.
func Commands() []*command.Command {
	d := new(dashboard)
	return []*command.Command{
		command.Query(command.Spec{
			Path: "dashboard attention",
		}, func(_ *command.Call, v *workflow.View, in *dashboardLimit) ([]insight.ConcernGroup, error) {
			return insight.Attention(v, int(in.Limit))
		}),
		command.Query(command.Spec{
			Path: "dashboard activity",
		}, func(_ *command.Call, v *workflow.View, in *dashboardLimit) ([]insight.Activity, error) {
			return insight.RecentActivity(v, int(in.Limit))
		}),
		command.Query(command.Spec{Path: "dashboard board"}, showColumns),
		command.Query(command.Spec{Path: "dashboard graph"}, showExcerpt),
		command.Query(command.Spec{Path: "dashboard timeline"}, d.timeline),
		command.Query(command.Spec{Path: "dashboard burnup"}, d.burnUp),
		command.Query(command.Spec{Path: "dashboard task gates"}, showTaskGates),
		command.Query(command.Spec{Path: "dashboard phase gates"}, showPhaseGates),
		command.Define(command.Spec{Path: "dashboard diff", Effect: command.Read}, showBoundedDiff),
		command.Define(command.Spec{Path: "dashboard changes", Effect: command.Stream}, followTip),
	}
}

type dashboardLimit struct {
	Limit command.Limit `in:"limit" default:"20"`
}

type columnsInput struct {
	input.QueryFilter
	Phase record.PhaseID `in:"phase"`
	Agent string         `in:"agent" help:"only tasks that this agent holds, did or is assigned"`
	dashboardLimit
}

func showColumns(c *command.Call, v *workflow.View, in *columnsInput) ([]insight.BoardColumn, error) {
	q, err := in.Compile(c, v, record.TaskFilter{Phase: in.Phase})
	if err != nil {
		return nil, err
	}
	if in.Agent != "" {
		q.OnlyOf(in.Agent)
	}
	board, err := insight.BoardFor(v, q, int(in.Limit))
	return board.Columns, err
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
	Window time.Duration `in:"window" help:"only this far back"`
	Limit  command.Limit `in:"limit" default:"600"`
}

func (d *dashboard) timeline(c *command.Call, v *workflow.View, in *timelineInput) ([]insight.Hold, error) {
	plan, err := c.Plan(v, in.Plan)
	if err != nil {
		return nil, err
	}
	var since time.Time
	if in.Window > 0 {
		since = v.Now().Add(-in.Window)
	}
	holds, err := d.chronicle(c).Holds(v, plan, since)
	return command.Take(c, in.Limit, slices.Values(holds)), err
}

func (d *dashboard) burnUp(c *command.Call, v *workflow.View, in *input.PlanFlag) ([]insight.BurnUpPoint, error) {
	plan, err := c.Plan(v, in.Plan)
	if err != nil {
		return nil, err
	}
	return d.chronicle(c).BurnUp(v, plan)
}

type tipInput struct {
	Interval time.Duration `in:"interval,required"`
}

// A tip changes whenever the dashboard has something new to show.
type tip struct {
	Commit      string `json:"commit"`
	Unpublished int    `json:"unpublished"`
}

// followTip emits the tip, now and whenever it changes.
func followTip(c *command.Call, in *tipInput) (done command.Streamed, err error) {
	tracker, err := c.Tracker()
	if err != nil {
		return done, err
	}
	var known tip
	_, err = c.Poll(in.Interval, 0, func() (bool, error) {
		latest, err := tipOf(tracker)
		if err != nil || latest == known {
			return false, record.Unavailable.Wrap(err)
		}
		known = latest
		return false, c.Emit(latest)
	})
	return done, err
}

func tipOf(tracker *workflow.Tracker) (t tip, _ error) {
	head, err := tracker.Store().Head()
	if err != nil {
		return t, err
	}
	state, err := replica.SyncStateOf(tracker)
	t.Commit = head.ID().String()
	if state != nil {
		t.Unpublished = state.Unpublished
	}
	return t, err
}
