package command

import "github.com/stint/stint/workflow"

func scaffoldCommands() []*Command { return nil }

// locateBindings finds the skills and documents of a context in the work tree.
func (*Call) locateBindings(*workflow.Context) {}
