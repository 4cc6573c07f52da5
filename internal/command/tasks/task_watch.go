package tasks

import (
	"slices"
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func watchCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path:    "task watch",
			Effect:  command.Stream,
			Summary: "Wait until a task has a status",
			Help:    "When the time runs out the code is conflict.",
			Example: "stint task watch 1 --until review,done --timeout 30m",
		}, watchTask),
	}
}

type taskWatchInput struct {
	input.TaskArg
	Until    []record.TaskStatus `in:"until,required" help:"the statuses to wait for"`
	Timeout  time.Duration       `in:"timeout" default:"30m" help:"how long to wait"`
	Interval time.Duration       `in:"interval" default:"1s" help:"how often to look"`
}

func watchTask(c *command.Call, in *taskWatchInput) (task record.TaskDetail, err error) {
	if len(in.Until) == 0 {
		return task, command.MissingParam("--until")
	}
	if c.At != "" {
		return task, record.Usage.Errorf("the past does not change, so there is nothing to watch under --at").
			WithHint("drop --at")
	}
	reached, err := c.Poll(in.Interval, in.Timeout, func() (bool, error) {
		task, err = command.View(c, func(v *workflow.View) (record.TaskDetail, error) {
			t, err := v.Task(in.ID)
			return command.Detail(v, t, err)
		})
		return err == nil && slices.Contains(in.Until, task.Status), err
	})
	if err == nil && !reached {
		err = record.Conflict.Errorf("timed out: task %d is still %s, not %s", in.ID, task.Status, record.List(in.Until)).
			WithData(task.Row())
	}
	return task, err
}
