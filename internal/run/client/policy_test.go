//go:build unix

package client

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stint/stint/workflow/record"
)

func TestWhichCommandsMayRun(t *testing.T) {
	agent := newTurn(Config{Allow: []string{"go test", "", "rm *"}},
		Request{Dir: "/tree", Gates: []string{"cd x && make clean", "ls *.go", `test "$(cat a)" = b`}})
	for line, want := range map[string]bool{
		"cd x && make clean":                 true,
		`test "$(cat a)" = b 2>&1`:           true,
		"cd /tree && ls *.go; go test ./...": true,
		"go test 2>&1 | stint note add":      true,
		`stint note add 'a; $(b) > c' "d|e"`: true,
		"":                                   false,
		"make clean":                         false,
		"ls *.go more":                       false,
		"ls a.go":                            false,
		"rm a":                               false,
		"stinted":                            false,
		"go tester":                          false,
		"cd / && go test":                    false,
		"PATH=. stint":                       false,
		"stint a; b":                         false,
		"stint a\nb":                         false,
		"stint a & b":                        false,
		"stint a | b":                        false,
		"stint a >b":                         false,
		"stint a 2>&1b":                      false,
		"ls *.go 2>&1 more":                  false,
		"stint <(b)":                         false,
		`stint "$(b)"`:                       false,
		"stint \"`b`\"":                      false,
		`stint \'; b; \'`:                    false,
		"stint # '\nb\n'":                    false,
		`stint $'\''; b; '`:                  false,
	} {
		if got := agent.mayRun(line); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}

func TestWhichPathsMayBeTouched(t *testing.T) {
	tree, added, outside := t.TempDir(), t.TempDir(), t.TempDir()
	for name, target := range map[string]string{"out": outside, "dangling": outside + "/new", "self": "."} {
		if err := os.Symlink(target, filepath.Join(tree, name)); err != nil {
			t.Fatal(err)
		}
	}
	agent := newTurn(Config{AddDirs: []string{added}}, Request{Dir: tree})
	for path, want := range map[string]bool{
		"new/dir/file": true, tree + "/self/file": true, added + "/file": true, ".gitignore": true,
		outside + "/file": false, tree + "x/file": false, "../file": false, "out/file": false, "out/../file": false,
		"dangling": false, ".git": false, "sub/.GIT/config": false, "~/file": false,
	} {
		if got := agent.mayTouch(path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestAGateNeverWidensARule(t *testing.T) {
	agent := newTurn(Config{}, Request{Gates: []string{"rm *", "echo '),Bash(x'", "make # | rm x", "a | b >log"}})
	want := []string{
		"Bash(stint *)", `Bash(echo '\),Bash\(x')`, "Bash(make # | rm x)",
		"Bash(a | b >log)", "Bash(a)", "Bash(b >log)", "Bash(b)",
	}
	if got := (&claude{events: events{turn: agent}}).rules(); !slices.Equal(got, want) {
		t.Errorf("Claude Code gets %q", got)
	}
	rules := (&opencode{events: events{turn: agent}}).permission().Bash
	if slices.Contains(rules, opencodeRule{"rm *", "allow"}) || slices.Contains(rules, opencodeRule{"rm x", "allow"}) {
		t.Errorf("opencode gets %q", rules)
	}
}

func TestCheck(t *testing.T) {
	bin := t.TempDir()
	for _, name := range []string{"opencode", "codex", "command"} {
		if err := os.Symlink("/bin/sh", filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	if got := Installed(); !slices.Equal(got, []Name{Codex, Opencode}) {
		t.Errorf("installed: %v", got)
	}
	for _, c := range []Config{
		{Name: "cursor"}, {Name: Claude}, {Name: ACP}, {Name: Command, Command: " "}, {Name: Codex, Command: "x"},
		{Name: Codex, Allow: []string{"go *"}}, {Name: Codex, Allow: []string{"a && b"}},
		{Name: Codex, Allow: []string{""}},
	} {
		if err := c.Check(); err == nil || record.HintOf(err) == "" {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}
