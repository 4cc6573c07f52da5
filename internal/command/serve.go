package command

func serveCommands() []*Command { return nil }
