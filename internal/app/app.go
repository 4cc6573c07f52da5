// Package app puts the program together.
package app

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/all"
	"github.com/stint/stint/internal/mcpserver"
	"github.com/stint/stint/web"
)

// Table returns every command of stint: those of [all.Commands], and those
// that start an adapter of it.
func Table() []*command.Command {
	return append(all.Commands(), web.Command(), mcpserver.Command())
}
