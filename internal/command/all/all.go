// Package all assembles the command table from the packages that declare its
// commands. It runs nothing.
package all

import (
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/checking"
	"github.com/stint/stint/internal/command/imports"
	"github.com/stint/stint/internal/command/landing"
	"github.com/stint/stint/internal/command/plans"
	"github.com/stint/stint/internal/command/recovery"
	"github.com/stint/stint/internal/command/reports"
	"github.com/stint/stint/internal/command/running"
	"github.com/stint/stint/internal/command/setup"
	"github.com/stint/stint/internal/command/sharing"
	"github.com/stint/stint/internal/command/tasks"
)

// Commands returns the table. The reference and the MCP tools list commands in this order.
func Commands() []*command.Command {
	return slices.Concat(
		setup.InitCommands(), setup.ProjectCommands(), setup.ConfigCommands(), running.Commands(), plans.Commands(),
		tasks.Commands(), reports.EventCommands(), landing.Commands(), landing.WorktreeCommands(),
		tasks.PrimeCommands(), tasks.SplitCommands(), plans.ArtifactCommands(), plans.StaleCommands(),
		reports.DocumentCommands(), landing.QuickCommands(), checking.Commands(), sharing.Commands(),
		reports.InsightCommands(), recovery.RevisionCommands(), recovery.DoctorCommands(), imports.Commands(),
		setup.ScaffoldCommands(), setup.UpgradeCommands(),
	)
}
