// Package app puts the program together.
package app

import (
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/all"
	"github.com/stint/stint/internal/command/running"
	"github.com/stint/stint/internal/mcpserver"
	"github.com/stint/stint/web"
)

// Table returns every command of stint: those of [all.Commands], and those
// that start an adapter of it.
func Table() []*command.Command {
	table := all.Commands()
	table[slices.Index(table, command.Find(table, "run"))] = running.RunCommand(web.StartBeside)
	return append(table, web.Command(), mcpserver.Command())
}
