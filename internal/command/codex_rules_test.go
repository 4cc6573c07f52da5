package command_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stint/stint/internal/app"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/dev/doctest"
)

// TestCodexRules holds the commands that may leave Codex's sandbox to those that
// change only stint's state, and lets through each such call of the prompts.
func TestCodexRules(t *testing.T) {
	var allowed []string
	for _, rule := range regexp.MustCompile(`pattern = \[(.*)\]`).FindAllStringSubmatch(read(t, "../../scaffold/assets/codex.rules"), -1) {
		words := regexp.MustCompile(`[a-z-]+`).FindAllString(rule[1], -1)
		if len(words) < 3 || words[0] != "stint" {
			t.Fatalf("%s must name a noun and its verbs", rule[0])
		}
		for _, verb := range words[2:] {
			allowed = append(allowed, words[1]+" "+verb+" ")
		}
	}
	prompts, _ := doublestar.FilepathGlob("../../scaffold/assets/**/*.md")
	var calls []doctest.Call
	for _, prompt := range prompts {
		calls = append(calls, doctest.InMarkdown(read(t, prompt))...)
	}
	for _, cmd := range app.Table() {
		passes := slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(cmd.Path+" ", prefix) })
		prompted := slices.ContainsFunc(calls, func(c doctest.Call) bool { return strings.HasPrefix(c.Text, "stint "+cmd.Path+" ") })
		staysIn := cmd.Effect == command.Execute || regexp.MustCompile(`^(config set|trust|history|import|sync|undo|mcp)`).MatchString(cmd.Path)
		switch {
		case passes && staysIn:
			t.Errorf("the rules let %s out of the sandbox", cmd.Path)
		case !passes && !staysIn && prompted && cmd.Effect.Changes():
			t.Errorf("the prompts call %s, which would fail in the sandbox", cmd.Path)
		}
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
