package command

func proofCommands() []*Command { return nil }

func proofSettings() []setting { return nil }
