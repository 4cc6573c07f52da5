package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/tasks"
)

// findCommand returns the command that the arguments name, and the arguments without its name.
func findCommand(table []*command.Command, args []string) (found *command.Command, rest []string) {
	line := readLine(table, args)
	// Only the word edit starts an editor. Agents' sandboxes let task update out, since it runs no program.
	if line.command != nil && line.command.Path == editTarget && line.word == "edit" && !hasOwnFlag(line.rest) {
		return tasks.EditorCommand(), line.rest
	}
	return line.command, line.rest
}

// Parse reads a command line as [Run] does, for a tool that sends the call through another adapter.
func Parse(table []*command.Command, words []string) (cmd *command.Command, args, globals command.Args, err error) {
	cmd, rest := findCommand(table, words)
	if cmd == nil {
		return nil, nil, nil, fmt.Errorf("%q names no command", words)
	}
	args, globals, err = parse(cmd, rest)
	return cmd, args, globals, err
}

// A commandLine is the arguments, cut after the words that name a command.
type commandLine struct {
	command *command.Command // nil if they name none
	// word is the command's last word as it was typed, or else the word that is unknown.
	// group is the words before it.
	group, word string
	rest        []string
}

// readLine finds the command. Global flags may stand before and between its words.
func readLine(table []*command.Command, args []string) (line commandLine) {
	var group string
	var passed []string
	for i := 0; i < len(args); i++ {
		if taken := globalFlagLength(args[i]); taken > 0 {
			passed = append(passed, args[i:min(i+taken, len(args))]...)
			i += taken - 1
			continue
		}
		here := commandLine{group: group, word: args[i], rest: slices.Concat(passed, args[i+1:])}
		path := joinPath(group, args[i])
		here.command = command.Find(table, path)
		if here.command != nil {
			line = here
		}
		if isGroup(table, path) {
			group = path
			continue
		}
		if line.command == nil {
			here.command = commandCalled(table, group, args[i])
			return here
		}
		break
	}
	return line
}

func joinPath(group, word string) string { return strings.TrimPrefix(group+" "+word, " ") }

func isGroup(table []*command.Command, path string) bool {
	prefix := path + " "
	return slices.ContainsFunc(table, func(c *command.Command) bool { return strings.HasPrefix(c.Path, prefix) })
}

// hasOwnFlag reports whether there is a flag among the arguments that is not a global one.
func hasOwnFlag(args []string) bool {
	for i := 0; i < len(args); i++ {
		if taken := globalFlagLength(args[i]); taken > 0 {
			i += taken - 1
		} else if strings.HasPrefix(args[i], "-") {
			return true
		}
	}
	return false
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
