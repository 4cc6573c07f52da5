// Package plans declares the commands for plans, their phases and their artifacts. Besides
// the store it touches the plan files that it is given, and the file that names a
// worktree's active plan.
package plans

import (
	"slices"

	"github.com/stint/stint/internal/command"
)

// Commands declares the commands that draft, review, import and export plans, and the phase commands.
func Commands() []*command.Command {
	return slices.Concat(planCommands(), planReviewCommands(), planFileCommands(), phaseCommands())
}
