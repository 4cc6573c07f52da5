package tasks

import (
	"cmp"
	"iter"
	"reflect"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

func listCommands() []*command.Command {
	return []*command.Command{
		command.Query(command.Spec{
			Path:    "task list",
			Summary: "List tasks",
			Example: "stint task list --plan mvp --status todo,blocked\nstint task list --fields id,title,scope",
		}, listTasks),
		command.Query(command.Spec{
			Path:    "ready",
			Summary: "List the tasks that can be claimed now",
			Help:    "The most urgent come first, then by plan, phase and seq.",
			Example: "stint ready --role developer --limit 20",
		}, listReady),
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

// A taskList is compact rows, or whole tasks if --fields asks for more than a row has.
type taskList any

func limitedTasks(
	c *command.Call, v *workflow.View, limit command.Limit, tasks iter.Seq[record.TaskRow],
) (taskList, error) {
	if c.CheckFields(reflect.TypeFor[record.TaskLine]()) != nil {
		if err := c.CheckFields(reflect.TypeFor[record.TaskDetail]()); err != nil {
			return nil, err
		}
		return details(v, command.Take(c, limit, tasks))
	}
	// Growing a long list costs more than the rest of the command, and room that stays unused costs nothing.
	room := v.TaskCounts().Total()
	if limit > 0 {
		room = min(room, int(limit))
	}
	return command.TakeInto(make([]record.TaskLine, 0, room), c, limit, func(yield func(record.TaskLine) bool) {
		tasks(func(row record.TaskRow) bool { return yield(row.TaskLine) })
	}), nil
}

func details(v *workflow.View, rows []record.TaskRow) ([]record.TaskDetail, error) {
	tasks := make([]record.TaskDetail, len(rows))
	for i, row := range rows {
		t, err := v.Task(row.ID)
		if err != nil {
			return nil, err
		}
		tasks[i] = v.Detail(t)
	}
	return tasks, nil
}
