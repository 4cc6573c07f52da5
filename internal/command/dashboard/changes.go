package dashboard

import (
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

const aliveInterval = time.Second

func changeCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{Path: "dashboard changes", Effect: command.Stream}, followTip),
		command.Define(command.Spec{Path: "dashboard moment", Effect: command.Read}, showMoment),
	}
}

// showMoment gives the page its clock and, under --at, the changes to step to.
func showMoment(c *command.Call, _ *command.NoInput) (insight.Moment, error) {
	if c.At == "" {
		return insight.Moment{Now: c.Time()}, nil
	}
	tracker, err := c.Tracker()
	if err != nil {
		return insight.Moment{}, err
	}
	return insight.MomentAt(tracker, c.At)
}

// Alive is what "dashboard changes" emits while nothing changes.
type Alive struct{}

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
	var toldAt time.Time
	_, err = c.Poll(in.Interval, 0, func() (bool, error) {
		latest, err := tipOf(tracker)
		if err != nil || latest == known && time.Since(toldAt) < aliveInterval {
			return false, record.Unavailable.Wrap(err)
		}
		toldAt = time.Now()
		if latest == known {
			return false, c.Emit(Alive{})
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
