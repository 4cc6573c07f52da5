package command

func syncCommands() []*Command { return nil }

func cloneSettings() []setting { return nil }
