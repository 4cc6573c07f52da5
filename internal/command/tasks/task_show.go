package tasks

import (
	"reflect"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
)

func showCommands() []*command.Command {
	return []*command.Command{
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
	}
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
