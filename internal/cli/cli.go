// Package cli is the command line adapter of the command table.
package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/record"
)

// A Process is the surroundings of one run.
type Process struct {
	Args           []string // without the program's name
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// Main runs the command line with a table of commands, and returns the exit code.
func Main(table []*command.Command) int {
	return Run(table, Process{os.Args[1:], os.Stdin, os.Stdout, os.Stderr, os.Getenv})
}

// Run is [Main] in given surroundings.
func Run(table []*command.Command, p Process) int {
	out := &output{Process: p, format: command.Format(record.Normalize(p.Getenv("STINT_FORMAT")))}
	cmd, rest := findCommand(table, p.Args)
	if cmd == nil {
		out.chosen = formatIn(p.Args)
		return out.browse(table)
	}
	exit := out.run(table, cmd, rest)
	if cmd.Hook {
		return min(exit, 1)
	}
	return exit
}

func (o *output) run(table []*command.Command, cmd *command.Command, rest []string) int {
	call := &command.Call{
		Context: context.Background(), Dir: ".", Getenv: o.Getenv, Stdin: o.Stdin, Stderr: o.Stderr, Emit: o.emit,
	}
	args, globals, err := parse(cmd, rest)
	if errors.Is(err, pflag.ErrHelp) {
		o.Args = append(strings.Fields(cmd.Path), "--help")
		return o.browse(table)
	}
	// The global flags are read even after an error, so that it is reported in the chosen format.
	globalsErr := call.SetGlobals(globals)
	if err == nil {
		err = globalsErr
	}
	o.chosen = call.Format
	call.Format = cmp.Or(call.Format, o.format)
	if err != nil {
		return o.reply(command.Failure(err, cmd))
	}
	if cmd.Effect == command.Execute || cmd.Effect == command.Stream {
		var stop func()
		call.Context, stop = signal.NotifyContext(call.Context, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		context.AfterFunc(call.Context, stop) // a second interrupt ends the process
	}
	if _, watched := terminalWidth(o.Stderr); watched {
		call.Terminal = o.Stderr
	}
	return o.reply(call.Run(cmd, args))
}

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
