package command

func landCommands() []*Command { return nil }
