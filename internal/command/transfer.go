package command

func transferCommands() []*Command { return nil }
