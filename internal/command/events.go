package command

import (
	"cmp"
	"reflect"
	"strconv"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/record"
)

func eventCommands() []*Command {
	return []*Command{
		Define(Spec{
			Path: "events", Effect: Stream, Summary: "Read or follow the audit log",
			Help: "--limit keeps the first events after --since, or without it the latest. " +
				"--follow prints one JSON event a line, from --since or else from now, and never skips or repeats one.",
			Example: "stint events --since 5m --limit 100\nstint events --follow --max-events 200 --max-runtime 30m",
		}, showEvents),
		Define(Spec{Path: "task events", Effect: Read, Summary: "Read a task's audit log", Help: "--limit keeps the latest.", Example: "stint task events 1"},
			func(c *Call, in *taskEventsInput) ([]event.Event, error) { return c.listEvents(in.ID, "", in.Limit) }),
	}
}

type taskEventsInput struct {
	taskArg
	limitFlag
}

type eventsInput struct {
	Task  record.TaskID `in:"task" help:"only events of this task"`
	Since string        `in:"since" help:"an event id (0 for all), a duration ago, an RFC 3339 time or a commit"`
	limitFlag
	Follow     bool          `in:"follow" help:"keep printing new events"`
	Interval   time.Duration `in:"interval" default:"1s" help:"how often --follow looks"`
	MaxEvents  Limit         `in:"max-events" help:"stop following after this many"`
	MaxRuntime time.Duration `in:"max-runtime" help:"stop following after this long"`
}

// showEvents returns a list, or streams.
func showEvents(c *Call, in *eventsInput) (any, error) {
	if !in.Follow {
		return c.listEvents(in.Task, in.Since, in.Limit)
	}
	if c.Emit == nil || c.At != "" {
		return nil, record.Usage.Errorf("--follow needs a stream of the present").WithHint("call it again with --since and the last id")
	}
	return Streamed{}, c.followEvents(in)
}

func (c *Call) listEvents(task record.TaskID, since string, limit Limit) ([]event.Event, error) {
	tracker, at, err := c.openAt()
	if err != nil {
		return nil, err
	}
	page, err := history.Events(tracker, history.EventQuery{Task: task, Since: since, Limit: int(limit), Until: at})
	if err != nil {
		return nil, err
	}
	if task != 0 && len(page.Events) == 0 && since == "" {
		// Tell a task without events from one that does not exist.
		_, err = view(c, func(v *workflow.View) (record.TaskRow, error) { return v.TaskRow(task) })
	}
	c.setTruncated(limit, page.More)
	return page.Events, err
}

func (c *Call) followEvents(in *eventsInput) error {
	tracker, err := c.open()
	if err != nil {
		return err
	}
	if err := c.checkFields(reflect.TypeFor[event.Event]()); err != nil {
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
	_, err = c.poll(in.Interval, in.MaxRuntime, func() (bool, error) {
		q.Limit = max(most-sent, 0)
		page, err := history.Events(tracker, q)
		for _, e := range page.Events {
			if err := c.emitRecord(e); err != nil {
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
