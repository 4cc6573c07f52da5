package command

import (
	"cmp"
	"slices"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

// DashboardReads declares what only the dashboard asks. They are not in [Table].
// Between calls they remember what they have read of the history.
func DashboardReads() []*Command {
	d := new(dashboard)
	return []*Command{
		query(Spec{Path: "dashboard attention"}, func(_ *Call, v *workflow.View, in *dashboardLimit) ([]insight.ConcernGroup, error) {
			return insight.Attention(v, int(in.Limit))
		}),
		query(Spec{Path: "dashboard activity"}, func(_ *Call, v *workflow.View, in *dashboardLimit) ([]insight.Activity, error) {
			return insight.RecentActivity(v, int(in.Limit))
		}),
		query(Spec{Path: "dashboard board"}, showColumns),
		query(Spec{Path: "dashboard graph"}, showExcerpt),
		query(Spec{Path: "dashboard timeline"}, d.timeline),
		query(Spec{Path: "dashboard burnup"}, d.burnUp),
		query(Spec{Path: "dashboard task gates"}, showTaskGates),
		query(Spec{Path: "dashboard phase gates"}, showPhaseGates),
		Define(Spec{Path: "dashboard diff", Effect: Read}, showBoundedDiff),
		Define(Spec{Path: "dashboard changes", Effect: Stream}, followTip),
	}
}

type dashboardLimit struct {
	Limit Limit `in:"limit" default:"20"`
}

type columnsInput struct {
	workFilter
	Phase record.PhaseID `in:"phase"`
	Agent string         `in:"agent" help:"only tasks that this agent holds, did or is assigned"`
	Words string         `in:"q" help:"only tasks with all of these words in their number and title"`
	dashboardLimit
}

func showColumns(c *Call, v *workflow.View, in *columnsInput) ([]insight.BoardColumn, error) {
	f, err := c.filter(v, in.workFilter)
	if err != nil {
		return nil, err
	}
	f.Phase = in.Phase
	return insight.FilteredColumns(v, f, insight.CardFilter{Agent: in.Agent, Words: in.Words}, int(in.Limit))
}

type excerptInput struct {
	planFlag
	Task     record.TaskID `in:"task" help:"only this task and those that it is linked to"`
	Finished bool          `in:"finished" help:"include the finished tasks"`
	Limit    Limit         `in:"limit" default:"250"`
}

func showExcerpt(c *Call, v *workflow.View, in *excerptInput) (insight.GraphExcerpt, error) {
	plan, err := c.plan(v, in.Plan)
	if err != nil {
		return insight.GraphExcerpt{}, err
	}
	graph := insight.GraphOf(v, insight.GraphQuery{Plan: plan, Open: !in.Finished})
	return graph.Excerpt(in.Task, cmp.Or(int(in.Limit), record.MaxImportTasks)), nil
}

type dashboard struct{ present insight.Chronicle }

// chronicle returns the shared chronicle, or under --at a new one: the shared one has read later commits.
func (d *dashboard) chronicle(c *Call) *insight.Chronicle {
	if c.At != "" {
		return new(insight.Chronicle)
	}
	return &d.present
}

type timelineInput struct {
	planFlag
	Window time.Duration `in:"window" help:"only this far back"`
	Limit  Limit         `in:"limit" default:"600"`
}

func (d *dashboard) timeline(c *Call, v *workflow.View, in *timelineInput) ([]insight.Hold, error) {
	plan, err := c.plan(v, in.Plan)
	if err != nil {
		return nil, err
	}
	var since time.Time
	if in.Window > 0 {
		since = v.Now().Add(-in.Window)
	}
	holds, err := d.chronicle(c).Holds(v, plan, since)
	return take(c, in.Limit, slices.Values(holds)), err
}

func (d *dashboard) burnUp(c *Call, v *workflow.View, in *planFlag) ([]insight.BurnUpPoint, error) {
	plan, err := c.plan(v, in.Plan)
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
func followTip(c *Call, in *tipInput) (done Streamed, err error) {
	tracker, err := c.open()
	if err != nil {
		return done, err
	}
	var known tip
	_, err = c.poll(in.Interval, 0, func() (bool, error) {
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
