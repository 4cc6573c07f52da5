package command

func insightCommands() []*Command { return nil }
