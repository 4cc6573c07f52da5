package tasks

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func depCommands() []*command.Command {
	return []*command.Command{
		command.ChangeTask(command.Spec{
			Path:    "task dep add",
			Effect:  command.Write,
			Summary: "Make a task wait for another",
			Help:    "A cycle is refused.",
			Example: "stint task dep add 2 --on 1",
		}, func(_ *command.Call, tx *workflow.Tx, in *depInput) (*record.Task, error) {
			return tx.AddDep(in.ID, in.On)
		}),
		command.ChangeTask(command.Spec{
			Path:    "task dep remove",
			Effect:  command.Write,
			Summary: "Let a task stop waiting for another",
			Example: "stint task dep remove 2 --on 1",
		}, func(_ *command.Call, tx *workflow.Tx, in *depInput) (*record.Task, error) {
			return tx.RemoveDep(in.ID, in.On)
		}),
	}
}

type depInput struct {
	input.TaskArg
	On record.TaskID `in:"on,arg,flag,required" help:"the task that it waits for"`
}
