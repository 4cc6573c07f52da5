package reports

import (
	"cmp"
	"reflect"
	"strconv"
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/record"
)

// EventCommands declares events and task events.
func EventCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path: "events", Effect: command.Stream, Summary: "Read or follow the audit log",
			Help: "--limit keeps the first events after --since, or without it the latest. " +
				"--follow prints one JSON event a line, from --since or else from now, and never skips or repeats one.",
			Example: "stint events --since 5m --limit 100\nstint events --follow --max-events 200 --max-runtime 30m",
		}, showEvents),
		command.Define(command.Spec{
			Path:    "task events",
			Effect:  command.Read,
			Summary: "Read a task's audit log",
			Help:    "--limit keeps the latest.",
			Example: "stint task events 1",
		}, func(c *command.Call, in *taskEventsInput) ([]event.Event, error) {
			return listEvents(c, in.ID, "", in.Limit)
		}),
	}
}

type taskEventsInput struct {
	input.TaskArg
	input.LimitFlag
}

type eventsInput struct {
	Task  record.TaskID `in:"task" help:"only events of this task"`
	Since string        `in:"since" help:"an event id (0 for all), a duration ago, an RFC 3339 time or a commit"`
	input.LimitFlag
	Follow     bool          `in:"follow" help:"keep printing new events"`
	Interval   time.Duration `in:"interval" needs:"follow" default:"1s" help:"how often --follow looks"`
	MaxEvents  command.Limit `in:"max-events" needs:"follow" excludes:"limit" help:"stop following after this many"`
	MaxRuntime time.Duration `in:"max-runtime" needs:"follow" help:"stop following after this long"`
}

// showEvents returns a list, or streams.
func showEvents(c *command.Call, in *eventsInput) (any, error) {
	if !in.Follow {
		return listEvents(c, in.Task, in.Since, in.Limit)
	}
	if c.Emit == nil || c.At != "" {
		return nil, record.Usage.Errorf("--follow needs a stream of the present").
			WithHint("call it again with --since and the last id")
	}
	return command.Streamed{}, followEvents(c, in)
}

func listEvents(c *command.Call, task record.TaskID, since string, limit command.Limit) ([]event.Event, error) {
	tracker, at, err := c.TrackerAt()
	if err != nil {
		return nil, err
	}
	var missing error // which is no fault for a deleted task, since that has events
	if task != 0 && since == "" {
		_, missing = command.View(c, func(v *workflow.View) (record.TaskRow, error) { return v.TaskRow(task) })
	}
	page, err := history.Events(tracker, history.EventQuery{Task: task, Since: since, Limit: int(limit), Until: at})
	if err != nil {
		return nil, err
	}
	if len(page.Events) == 0 && missing != nil {
		return nil, missing
	}
	c.SetTruncated(limit, page.More)
	return page.Events, nil
}

func followEvents(c *command.Call, in *eventsInput) error {
	tracker, err := c.Tracker()
	if err != nil {
		return err
	}
	if err := c.CheckFields(reflect.TypeFor[event.Event]()); err != nil {
		return err
	}
	q := history.EventQuery{Task: in.Task, Since: in.Since}
	if q.Since == "" {
		latest, err := history.Events(tracker, history.EventQuery{Limit: 1})
		if err != nil {
			return err
		}
		q.Since = strconv.FormatUint(latest.Last, 10)
	}
	most := int(cmp.Or(in.MaxEvents, in.Limit))
	sent := 0
	_, err = c.Poll(in.Interval, in.MaxRuntime, func() (bool, error) {
		q.Limit = max(most-sent, 0)
		page, err := history.Events(tracker, q)
		for _, e := range page.Events {
			if err := c.EmitRecord(e); err != nil {
				return false, err
			}
		}
		// Go on after the last event read, unless --since names an id that is still to come.
		if after, notID := strconv.ParseUint(q.Since, 10, 64); notID != nil || after < page.Last {
			q.Since = strconv.FormatUint(page.Last, 10)
		}
		sent += len(page.Events)
		return most > 0 && sent >= most, err
	})
	return err
}
