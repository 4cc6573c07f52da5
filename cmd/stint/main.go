// Command stint is a project manager for fleets of coding agents.
package main

import (
	"os"

	"github.com/stint/stint/internal/cli"
	"github.com/stint/stint/internal/command"
)

func main() { os.Exit(cli.Main(command.Table())) }
