package command

import (
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func depCommands() []*Command {
	return []*Command{
		changeTask(Spec{Path: "task dep add", Effect: Write, Summary: "Make a task wait for another", Help: "A cycle is refused.", Example: "stint task dep add 2 --on 1"},
			func(_ *Call, tx *workflow.Tx, in *depInput) (*record.Task, error) { return tx.AddDep(in.ID, in.On) }),
		changeTask(Spec{Path: "task dep remove", Effect: Write, Summary: "Let a task stop waiting for another", Example: "stint task dep remove 2 --on 1"},
			func(_ *Call, tx *workflow.Tx, in *depInput) (*record.Task, error) {
				return tx.RemoveDep(in.ID, in.On)
			}),
	}
}

type depInput struct {
	taskArg
	On record.TaskID `in:"on,required" help:"the task that it waits for"`
}
