package command

import "slices"

func proofCommands() []*Command {
	return slices.Concat(primeCommands(), splitCommands(), artifactCommands(), reportCommands())
}

func proofSettings() []setting { return nil }
