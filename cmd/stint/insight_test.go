package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/internal/command/all"
)

// readingExamples lists the examples of the commands that only read, but for
// those that wait, write a file or count back from the latest commit.
func readingExamples(t *testing.T) (calls [][]string) {
	for _, cmd := range all.Commands() {
		for line := range strings.Lines(cmd.Example) {
			args, err := shellquote.Split(line)
			must(t, err)
			unsuited := func(arg string) bool {
				return slices.Contains([]string{"watch", "--watch", "--follow", ">", "|", "--at"}, arg) || strings.HasPrefix(arg, "HEAD")
			}
			if !cmd.Effect.Changes() && !slices.ContainsFunc(args, unsuited) {
				calls = append(calls, args[1:])
			}
		}
	}
	return calls
}

func TestEveryReadHonoursAt(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("plan.json", `{"title": "MVP", "phases": [{"title": "One", "tasks": [
		{"key": "a", "title": "Rate limit", "scope": ["a"]}, {"title": "B", "deps": ["a"]}, {"title": "C", "scope": ["c"]}]}]}`)
	for _, call := range []string{
		"plan import plan.json", "plan submit mvp", "agent register --id dev-7 --role developer", "task claim 1 --agent dev-7",
		"note add --task 1 --body a[0]", "issue open --task 1 --severity minor --kind review --body hm",
		"task link add 1 --kind file --value plan.json", "task update 1 --status review --actor dev-7", "artifact add --task 1 --type report --body text",
	} {
		p.ok(strings.Fields(call)...)
	}
	calls, commit := readingExamples(t), p.git("rev-parse", "refs/stint/state")
	then := make([]string, len(calls))
	for i, args := range calls {
		then[i] = p.run(args...).stdout
	}
	for _, call := range []string{
		"plan delete mvp --force", "task create Later", "agent register --id dev-8 --role developer", "config set verify-template {scope}",
	} {
		p.ok(strings.Fields(call)...)
	}
	for i, args := range calls {
		equal(t, strings.Join(args, " ")+" --at", p.run(append(args, "--at", commit)...).stdout, then[i])
	}
}
