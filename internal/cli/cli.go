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
	if len(p.Args) == 0 {
		return out.greet(table)
	}
	if cmd == nil {
		out.chosen = formatIn(p.Args)
		out.defaultFormat(p.Getenv("STINT_ACTOR") != "" || slices.ContainsFunc(p.Args, isActorFlag))
		return out.browse(table)
	}
	exit := out.run(table, cmd, rest)
	if cmd.Hook {
		return min(exit, 1)
	}
	return exit
}

func isActorFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return name == "--actor" || name == "--agent"
}

// greet answers a bare stint: with what needs the person at the terminal, or outside a project with the help.
func (o *output) greet(table []*command.Command) int {
	o.defaultFormat(false)
	todo := command.Find(table, "todo")
	if _, watched := terminalWidth(o.Stdout); !watched || !o.tabular() || todo == nil {
		return o.browse(table)
	}
	e := o.newCall().Run(todo, command.Args{})
	if e.Code == record.NotFound {
		o.Args = []string{"--help"}
		return o.browse(table)
	}
	return o.reply(e)
}

func (o *output) newCall() *command.Call {
	return &command.Call{
		Context: context.Background(), Dir: ".", Getenv: o.Getenv, Stdin: o.Stdin, Stderr: o.Stderr, Emit: o.emit,
		Words: o.Args,
	}
}

func (o *output) run(table []*command.Command, cmd *command.Command, rest []string) int {
	call := o.newCall()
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
	call.ForPerson = o.defaultFormat(call.NamesActor(cmd, args)) && o.chosen == ""
	o.expect(cmd, args, call.Fields)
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
