package command

import "github.com/stint/stint/workflow"

func worktreeCommands() []*Command { return nil }

// worktreeOf returns the path of the managed worktree of a task, or "".
func (*Call) worktreeOf(*workflow.Task) string { return "" }
