package tasks

import (
	"iter"
	"reflect"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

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
