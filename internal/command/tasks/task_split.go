package tasks

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
)

// SplitCommands declares task split.
func SplitCommands() []*command.Command {
	return []*command.Command{
		command.Change(command.Spec{
			Path: "task split", Effect: command.Decide, Summary: "Replace a task that is too large by its parts",
			Help: "The task is abandoned. Each part has its description, scope, gates and dependencies, " +
				"and what waited for it waits for every part. " +
				"The first part takes over its open issues, linked files and changelog line.",
			Example: `stint task split 2 --into "Login handler" --into "Logout handler"` + "\n" +
				`stint task split 2 --new-phase Handlers --into Login --into Logout`,
		}, splitTask),
	}
}

type taskSplitInput struct {
	input.TaskArg
	Into     []string `in:"into,arg,flag,whole,required" help:"a part's title; repeat it for more"`
	NewPhase string   `in:"new-phase" help:"put the parts in a new phase with this title, after the task's own"`
}

func splitTask(c *command.Call, tx *workflow.Tx, in *taskSplitInput) (*workflow.Split, error) {
	split, err := tx.SplitTask(in.ID, in.Into, in.NewPhase)
	if err != nil {
		return nil, err
	}
	c.Meta.Waiting, err = insight.LeftWaiting(tx.View, split.Task.Task)
	return split, err
}
