package command

import "slices"

func proofCommands() []*Command {
	return slices.Concat(primeCommands(), splitCommands(), artifactCommands(), staleCommands(), reportCommands(), quickCommands())
}

func proofSettings() []setting { return quickSettings() }
