// Package dashboard declares the queries that only the web dashboard asks. They change
// nothing, and never look at a worktree's files.
package dashboard

import (
	"slices"

	"github.com/stint/stint/internal/command"
)

// Commands declares the queries. They are not in the command table.
func Commands() []*command.Command {
	return slices.Concat(
		attentionCommands(),
		gateCommands(),

		boardCommands(),

		diffCommands(),

		chartCommands(),
		changeCommands(),
		matchCommands(),

		runCommands(),
	)
}

type dashboardLimit struct {
	Limit command.Limit `in:"limit" default:"20"`
}
