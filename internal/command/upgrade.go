package command

func upgradeCommands() []*Command { return nil }
