package command_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/stint/stint/internal/cli"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/all"
)

type echoInput struct {
	Title string `in:"title,arg,flag,required" help:"a text"`
	Count *int   `in:"count" help:"a number"`
}

func runCLI(table []*command.Command, args ...string) (stdout string, exit int) {
	var out, errs bytes.Buffer
	exit = cli.Run(table, cli.Process{Args: args, Stdin: strings.NewReader(""), Stdout: &out, Stderr: &errs, Getenv: func(string) string { return "" }})
	return out.String(), exit
}

// FuzzArguments gives any arguments, one a line, to commands that do nothing.
// A refusal is an envelope whose code fits the exit status, and never blames stint.
func FuzzArguments(f *testing.F) {
	f.Add("task\ncreate\n--\n--format\n--priority=-1\n--scope\n[\"a\"],{b,c}")
	f.Add("--actor\na\ntask\n--readonly\nupdate\n1\n--defer-until\n3h\n--gate\ntest@web:x")
	f.Add("events\n--limit\n-1\n--interval=1x\n--fields\nid")
	f.Add("task\ndep\nadd\n0\n--on")
	table := command.Inert(all.Commands())
	f.Fuzz(func(t *testing.T, lines string) {
		if strings.Contains(lines, command.FileSuffix) || strings.Contains(lines, "_file") || strings.Contains(strings.ToLower(lines), "table") {
			t.Skip("it would read a file, or print no envelope")
		}
		stdout, exit := runCLI(table, strings.Split(lines, "\n")...)
		code := gjson.Get(stdout, "code").String()
		if exit != 0 && (!gjson.Valid(stdout) || code == "" || code == "internal" || (code == "usage") != (exit == 2)) {
			t.Fatalf("exit %d: %s", exit, stdout)
		}
	})
}

// FuzzFlagValue checks that a flag's value arrives as it was given, whatever it looks like.
func FuzzFlagValue(f *testing.F) {
	for _, value := range []string{"", "--", "--format", "--count=1", "-h", "a,b", "`$(x)`\n🙂"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		var got *echoInput
		table := []*command.Command{command.Define(command.Spec{Path: "echo", Effect: command.Read}, func(_ *command.Call, in *echoInput) (bool, error) {
			got = in
			return true, nil
		})}
		for _, args := range [][]string{{"echo", "--title", value}, {"--readonly", "echo", "--title=" + value}, {"echo", "--", "--title", value}} {
			got = nil
			if stdout, _ := runCLI(table, args...); got == nil || got.Title != value || got.Count != nil {
				t.Fatalf("%q gave %+v: %s", args, got, stdout)
			}
		}
	})
}
