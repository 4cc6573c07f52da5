// Package tasks declares the commands that create, find, claim, review and annotate tasks,
// and that tell an agent what to do next. Its handlers reach the store only through
// package workflow and package land.
package tasks

import (
	"slices"

	"github.com/stint/stint/internal/command"
)

// Commands declares the task, note, issue and orchestrate commands, ready and context.
func Commands() []*command.Command {
	return slices.Concat(
		listCommands(), showCommands(), watchCommands(), briefCommands(),
		taskEditCommands(), taskEndCommands(), claimCommands(), startCommands(), taskReviewCommands(),
		depCommands(), linkCommands(),
		noteCommands(), issueCommands(), orchestrateCommands(),
	)
}
