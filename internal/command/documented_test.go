package command_test

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"github.com/stint/stint/internal/app"
	"github.com/stint/stint/internal/cli"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/dev/doctest"
)

// TestDocumentedCalls gives every call that a person or an agent is shown to the real command line parser.
func TestDocumentedCalls(t *testing.T) {
	table := command.Inert(app.Table())
	check := func(source string, calls []doctest.Call) {
		for _, call := range calls {
			if err := try(table, call); err != nil {
				t.Errorf("%s: %s\n\t%v", source, call.Text, err)
			}
		}
	}
	for _, cmd := range table {
		examples := doctest.InScript(cmd.Example)
		if !slices.ContainsFunc(examples, func(c doctest.Call) bool { return strings.Contains(c.Text, cmd.Path) }) {
			t.Errorf("%s has no example of itself", cmd.Path)
		}
		check("example of "+cmd.Path, examples)
		check("help of "+cmd.Path, doctest.InMarkdown(cmd.Help))
	}
	pages, err := doublestar.FilepathGlob("../../{*.md,docs/**/*.md,scaffold/assets/**/*.md}")
	if err != nil || len(pages) < 26 {
		t.Fatalf("found %d pages: %v", len(pages), err)
	}
	for _, page := range pages {
		calls := doctest.InMarkdown(read(t, page))
		for i := range calls {
			// An agent fills in the placeholders of a prompt, and adds nothing.
			if strings.Contains(page, "assets") && strings.ContainsFunc(calls[i].Text, unicode.IsUpper) {
				calls[i].Mention = false
			}
		}
		check(strings.TrimPrefix(filepath.ToSlash(page), "../../"), calls)
	}
}

func TestWrongCallsAreCaught(t *testing.T) {
	table := command.Inert(app.Table())
	for page, want := range map[string]string{
		"`stint task grab 1`":                               `unknown command "grab"`,
		"`stint task claim TASK --owner ME`":                "unknown flag: --owner",
		"`stint task list --status todo,late`":              `"late" is not one of`,
		"`stint issue resolve 1 --as fixed|ignored`":        `"ignored" is not one of`,
		"`stint config get template`":                       "no setting",
		"`stint plan list [--fields id,name]`":              `"name"`,
		"```sh\nID=$(stint issue resolve one | jq .)\n```":  "whole number",
		"```sh\ncd x && stint task reject 1 \\\n  \n```":    "--body is required",
		"```console\n$ A=b stint status now # why\nok\n```": `unexpected argument "now"`,
	} {
		var err error
		for _, call := range doctest.InMarkdown(page) {
			err = errors.Join(err, try(table, call))
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", page, err, want)
		}
	}
}

// try returns what the command line has against a call, in any of its readings.
func try(table []*command.Command, call doctest.Call) error {
	for _, args := range readings(call.Args) {
		args = fillIn(table, args)
		if len(args) == 2 && args[0] == "edit" { // it would open an editor, which is in no table and so is not inert
			args = []string{"task", "update", args[1]}
		}
		var out bytes.Buffer
		process := cli.Process{Args: args, Stdin: strings.NewReader("text"), Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }}
		if cli.Run(table, process) == 0 {
			continue
		}
		message := gjson.Get(out.String(), "error").String()
		if unfinished := regexp.MustCompile(`is required|needs a command|unknown command "1"|needs an argument`); !call.Mention || !unfinished.MatchString(message) {
			return errors.New(cmp.Or(message, out.String()))
		}
	}
	return nil
}

// readings spells out a synopsis: it takes what is [optional], and each of a|b in turn.
func readings(args []string) [][]string {
	all := [][]string{nil}
	for _, arg := range args {
		if !strings.ContainsAny(arg, ` "`) {
			arg = strings.Trim(arg, "[]…")
		}
		if arg == "" || arg == "..." {
			continue
		}
		choices := []string{arg}
		if regexp.MustCompile(`^[\w-]+(\|[\w-]+)+$`).MatchString(arg) {
			choices = strings.Split(arg, "|")
		}
		var longer [][]string
		for _, start := range all {
			for _, choice := range choices {
				longer = append(longer, append(slices.Clip(start), choice))
			}
		}
		all = longer
	}
	return all
}

// fillIn gives each placeholder a value of the type that its flag takes, and each file to read a file.
func fillIn(table []*command.Command, args []string) []string {
	params, line := command.GlobalParams(), strings.Join(args, " ")+" "
	for _, cmd := range table {
		if strings.Contains(line, cmd.Path+" ") {
			params = append(params, cmd.Params()...)
		}
	}
	placeholder := regexp.MustCompile(`^([A-Z][A-Z_:,]*|<.*>|\$.*)$`)
	key := regexp.MustCompile(`^(bd-\w+|[A-Z]+-\d+)$`)
	for i, arg := range args {
		flag := args[max(i-1, 0)]
		switch {
		case arg == string(command.Tabular) && flag == "--format":
			args[i] = string(command.JSON)
		case i > 0 && strings.HasPrefix(flag, "--") && strings.HasSuffix(flag, command.FileSuffix):
			args[i] = os.DevNull
		case key.MatchString(arg) || arg == "@current" || flag == "--sprint": // which only a store can resolve
			args[i] = command.AnyValue
		case placeholder.MatchString(arg):
			args[i] = valueFor(params, flag)
		}
	}
	return args
}

func valueFor(params []command.Param, flag string) string {
	for _, p := range params {
		switch {
		case "--"+p.Name != flag:
		case p.Choices != nil:
			return p.Choices[0]
		case p.Type == command.Duration || p.Name == "defer-until":
			return "1s"
		case p.Name == "gate" && p.List:
			return "test:true"
		}
	}
	return command.AnyValue
}
