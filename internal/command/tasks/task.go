package tasks

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

func taskCommands() []*command.Command {
	return []*command.Command{
		command.Query(command.Spec{
			Path:    "task list",
			Summary: "List tasks",
			Example: "stint task list --plan mvp --status todo,blocked\nstint task list --fields id,title,scope",
		}, listTasks),
		command.Query(command.Spec{
			Path:    "task show",
			Summary: "Show a task with its context",
			Example: "stint task show 1\nstint task show 1 --bare",
		}, showTask),
		command.Query(command.Spec{
			Path: "context", Summary: "Show all that an agent needs around a task", Example: "stint context 2",
			Help: "That is its project, plan and phase, its siblings, what it waits for and what waits for it, " +
				"its last 20 notes, and its skills and docs.",
		}, func(c *command.Call, v *workflow.View, in *input.TaskArg) (*insight.Context, error) {
			return contextOf(c, v, in.ID)
		}),
		command.Query(command.Spec{
			Path:    "ready",
			Summary: "List the tasks that can be claimed now",
			Help:    "The most urgent come first, then by plan, phase and seq.",
			Example: "stint ready --role developer --limit 20",
		}, listReady),
		command.Define(command.Spec{
			Path:    "task watch",
			Effect:  command.Stream,
			Summary: "Wait until a task has a status",
			Help:    "When the time runs out the code is conflict.",
			Example: "stint task watch 1 --until review,done --timeout 30m",
		}, watchTask),
	}
}

type taskListInput struct {
	input.WorkFilter
	Phase    record.PhaseID      `in:"phase" help:"only tasks of this phase"`
	Statuses []record.TaskStatus `in:"status" help:"only tasks with one of these statuses"`
	Holder   string              `in:"holder" help:"only tasks that this agent holds"`
	record.FieldFilter
	input.LimitFlag
}

func listTasks(c *command.Call, v *workflow.View, in *taskListInput) (taskList, error) {
	if in.Phase != 0 {
		if _, err := v.PhaseRow(in.Phase); err != nil {
			return nil, err
		}
		in.Plan = cmp.Or(in.Plan, command.EveryPlan)
	}
	f, err := in.Resolve(c, v)
	if err != nil {
		return nil, err
	}
	f.Phase = in.Phase
	f.Statuses = in.Statuses
	f.Holder = in.Holder
	f.FieldFilter = in.FieldFilter
	return limitedTasks(c, v, in.Limit, v.Tasks(f))
}

type readyInput struct {
	input.WorkFilter
	input.LimitFlag
}

func listReady(c *command.Call, v *workflow.View, in *readyInput) (taskList, error) {
	f, err := in.Resolve(c, v)
	if err != nil {
		return nil, err
	}
	return limitedTasks(c, v, in.Limit, schedule.Ready(v, f))
}

type taskShowInput struct {
	input.TaskArg
	Bare bool `in:"bare" help:"show only the task"`
}

// showTask returns a context, or the task alone if --bare or --fields asks for that.
func showTask(c *command.Call, v *workflow.View, in *taskShowInput) (any, error) {
	if !in.Bare && c.CheckFields(reflect.TypeFor[insight.Context]()) == nil {
		return contextOf(c, v, in.ID)
	}
	t, err := v.Task(in.ID)
	return command.Detail(v, t, err)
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
