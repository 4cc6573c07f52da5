package cli

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/command"
)

// findCommand returns the command that the arguments name, and the arguments
// without its name. Global flags may stand before and between its words.
func findCommand(table []*command.Command, args []string) (found *command.Command, rest []string) {
	var path string
	var passed []string
	for i := 0; i < len(args); i++ {
		if taken := globalFlagLength(args[i]); taken > 0 {
			passed = append(passed, args[i:min(i+taken, len(args))]...)
			i += taken - 1
			continue
		}
		path = strings.TrimPrefix(path+" "+args[i], " ")
		if cmd := command.Find(table, path); cmd != nil {
			found = cmd
			rest = slices.Concat(passed, args[i+1:])
		}
		prefix := path + " "
		if !slices.ContainsFunc(table, func(c *command.Command) bool { return strings.HasPrefix(c.Path, prefix) }) {
			break
		}
	}
	return found, rest
}

// globalFlagLength counts the arguments that a global flag takes up, or returns 0 for anything else.
func globalFlagLength(arg string) int {
	name, isFlag := strings.CutPrefix(arg, "--")
	if !isFlag {
		return 0
	}
	name, _, inline := strings.Cut(name, "=")
	if name == "" {
		return 1
	}
	for _, p := range command.GlobalParams() {
		switch {
		case p.Name != name:
		case inline || p.Type == command.Boolean:
			return 1
		default:
			return 2
		}
	}
	return 0
}
