// Command stint is a project manager for fleets of coding agents.
package main

import (
	"os"

	"github.com/stint/stint/internal/app"
	"github.com/stint/stint/internal/cli"
)

func main() { os.Exit(cli.Main(app.Table())) }
