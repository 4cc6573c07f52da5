package command

import "slices"

func proofCommands() []*Command { return slices.Concat(reportCommands()) }

func proofSettings() []setting { return nil }
