package tasks

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/land"
)

func startCommands() []*command.Command {
	return []*command.Command{
		command.Operation(command.Spec{
			Path: "start", Effect: command.Execute, Summary: "Claim a task, and switch to a branch for it",
			Help: "The branch starts from the trunk, and all that changes on it is the task's work. " +
				"Run again, it returns there. If git would refuse the switch, nothing is claimed.",
			Example: "stint start 1\nstint start 2 --tree",
		}, startTask),
	}
}

type startInput struct {
	holderInput
	Branch string `in:"branch" help:"the branch's name; the default is made of the task's id and title"`
	Tree   bool   `in:"tree" help:"set a managed worktree up, and leave this checkout alone"`
}

func startTask(c *command.Call, ws *land.Workspace, in *startInput) (land.Begun, error) {
	begun, err := ws.BeginTask(land.Beginning{Task: in.ID, Agent: in.Agent, Branch: in.Branch, Tree: in.Tree})
	if begun.Task != nil {
		c.Claims.Add(begun.Task)
	}
	return begun, err
}
