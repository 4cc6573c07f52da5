package tasks

import (
	"reflect"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func showCommands() []*command.Command {
	return []*command.Command{
		command.Query(command.Spec{
			Path:    "task show",
			Summary: "Show a task with its context",
			Help:    boundedHelp,
			Example: "stint task show 1\nstint task show 1 --bare",
		}, showTask),
		command.Query(command.Spec{
			Path: "context", Summary: "Show all that an agent needs around a task", Example: "stint context 2",
			Help: "That is its project, plan and phase, its siblings, what it waits for and what waits for it, " +
				"its last 20 notes, and its skills and docs. " + boundedHelp,
		}, showContext),
		command.Query(command.Spec{
			Path:    "todo",
			Summary: "Show what needs you",
			Help: "That is your overdue tasks, the others that you hold or are assigned, and what waits for a person. " +
				"At a terminal, stint alone shows the same.",
			Example: "stint todo\nstint todo --limit 0",
		}, func(c *command.Call, v *workflow.View, in *todoInput) (insight.Todo, error) {
			return insight.TodoOf(v, c.ActorName(), record.DateOf(c.Time()), int(in.Limit))
		}),
	}
}

const boundedHelp = "The reply fits a screen, or as JSON 16 KB beyond the task's own text, and says what it left out. " +
	"What --fields names comes whole."

type todoInput struct {
	Limit command.Limit `in:"limit" default:"4" help:"the most of each kind; 0 for all"`
}

type contextInput struct {
	input.TaskArg
	Full bool `in:"full" help:"do not cut it to size"`
}

func showContext(c *command.Call, v *workflow.View, in *contextInput) (*insight.Context, error) {
	context, err := wholeContext(c, v, in.ID)
	if err != nil || in.Full || len(c.Fields) > 0 {
		return context, err
	}
	return bounded(c, context, command.ReplyBytes), nil
}

type taskShowInput struct {
	contextInput
	Bare bool `in:"bare" help:"show only the task, and all of it"`
}

// showTask returns a context, or the task alone if --bare, --fields or a row of CSV asks for that.
func showTask(c *command.Call, v *workflow.View, in *taskShowInput) (any, error) {
	if !in.Bare && c.Format != command.CSV && c.CheckFields(reflect.TypeFor[insight.Context]()) == nil {
		return showContext(c, v, &in.contextInput)
	}
	t, err := v.Task(in.ID)
	return command.Detail(v, t, err)
}
