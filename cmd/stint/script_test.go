package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// TestScripts runs testdata/script/AREA/*.txtar, which specify stint's
// behaviour. Besides testscript's own commands they have:
//
//	project               make a repository with one commit of the script's files, and a store
//	fails CODE ARGS…      run stint, which must fail with that code and its exit status
//	json PATH VALUE…      check values of the last output, by their gjson paths
//	match PATH REGEXP     check one of them against a pattern
//	capture NAME PATH     put one of them in the environment
//
// In a path, * stands for gjson's #, which would start a comment: data.* is a
// length, and data.*.id a list of ids.
func TestScripts(t *testing.T) {
	areas, err := filepath.Glob("testdata/script/*")
	must(t, err)
	for _, area := range areas {
		t.Run(filepath.Base(area), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir: area, Setup: setUpScript, RequireUniqueNames: true,
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"project": scriptProject, "fails": scriptFails, "json": scriptJSON, "match": scriptMatch, "capture": scriptCapture,
				},
			})
		})
	}
}

// setUpScript starts a script in $WORK with a home directory outside of it.
func setUpScript(env *testscript.Env) error {
	home, err := os.MkdirTemp("", "stint-home")
	if err != nil {
		return err
	}
	env.Defer(func() { _ = os.RemoveAll(home) })
	env.Setenv("HOME", home)
	env.Setenv("TMPDIR", home)
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitconfig), 0o666)
}

func scriptProject(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "init", "--quiet"))
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", "start"))
	ts.Check(ts.Exec("stint", "init", "--name", "demo", "--no-scaffold"))
}

func scriptFails(ts *testscript.TestScript, _ bool, args []string) {
	want := 1
	if args[0] == "usage" {
		want = 2
	}
	exit, failed := errors.AsType[*exec.ExitError](ts.Exec("stint", args[1:]...))
	if !failed || exit.ExitCode() != want {
		ts.Fatalf("want exit status %d, got %v", want, exit)
	}
	scriptJSON(ts, false, []string{"ok", "false", "code", args[0]})
}

func lastJSON(ts *testscript.TestScript, path string) string {
	value := gjson.Get(ts.ReadFile("stdout"), strings.ReplaceAll(path, "*", "#"))
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

func scriptJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) == 0 || len(args)%2 != 0 {
		ts.Fatalf("usage: json PATH VALUE [PATH VALUE]…")
	}
	for ; len(args) > 0; args = args[2:] {
		if got := lastJSON(ts, args[0]); (got == args[1]) == negated {
			ts.Fatalf("%s is %s", args[0], got)
		}
	}
}

func scriptMatch(ts *testscript.TestScript, negated bool, args []string) {
	if got := lastJSON(ts, args[0]); regexp.MustCompile(args[1]).MatchString(got) == negated {
		ts.Fatalf("%s is %s", args[0], got)
	}
}

func scriptCapture(ts *testscript.TestScript, _ bool, args []string) {
	value := lastJSON(ts, args[1])
	if value == "" {
		ts.Fatalf("there is no %s", args[1])
	}
	ts.Setenv(args[0], value)
}
