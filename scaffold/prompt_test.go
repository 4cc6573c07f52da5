package scaffold

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/stint/stint/internal/dev/doctest"
	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/internal/render/role"
)

func everyPiece() []piece {
	pieces := slices.Concat(render(Targets()), claudePlugin("1.0.0"), geminiExtension("1.0.0"))
	for _, t := range Targets() {
		pieces = append(pieces, render([]Target{t})...)
	}
	return pieces
}

func TestEveryFileIsWhatItsClientCanRead(t *testing.T) {
	blank, skillName := regexp.MustCompile(`\{\{[^}]*\}\}`), regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	for _, p := range everyPiece() {
		if left := blank.FindString(strings.ReplaceAll(p.content, "{{args}}", "")); left != "" {
			t.Errorf("%s has the blank %s", p.path, left)
		}
		var fields struct{ Name, Description string }
		switch header, body := markdown.FrontMatter(p.content); {
		case path.Ext(p.path) == ".json":
			same(t, p.path+" is JSON", json.Valid([]byte(p.content)), true)
		case path.Ext(p.path) == ".toml":
			must(t, toml.Unmarshal([]byte(p.content), &fields))
		case header != "":
			must(t, yaml.Unmarshal([]byte(header), &fields))
			if !skillName.MatchString(fields.Name) || !strings.Contains(p.path, "/"+fields.Name) || fields.Description == "" || len(fields.Description) > 1024 || len(body) > 6000 {
				t.Errorf("%s has the header %+v and %d bytes", p.path, fields, len(body))
			}
		}
	}
}

func TestEachClientHearsOnlyItsOwnWords(t *testing.T) {
	words := map[Target]string{Claude: `Claude|CLAUDE|\.claude|\$ARGUMENTS`, Codex: `Codex|\.codex|\$st-`, Gemini: `Gemini|GEMINI|\.gemini|\{\{args`, Cursor: `Cursor|\.cursor`, Copilot: `Copilot|\.github`}
	for _, target := range Targets() {
		var all strings.Builder
		for _, p := range render([]Target{target}) {
			all.WriteString(p.content)
		}
		for owner, pattern := range words {
			if found := regexp.MustCompile(pattern).FindString(all.String()); (found != "") != (owner == target) {
				t.Errorf("of the words of %s, the prompts of %s have %q", owner, target, found)
			}
		}
	}
}

func TestEveryAgentHasTheTextOfItsRoleAsASkill(t *testing.T) {
	v := vocabularyOf(claude())
	agents, skills := v.prompts("agents"), v.prompts("skills")
	same(t, "agents, skills and touchpoints", []int{len(agents), len(skills), len(v.prompts("touchpoints"))}, []int{5, 10, 9})
	for _, r := range role.All() {
		agent := agents[slices.IndexFunc(agents, func(p prompt) bool { return p.Name == "stint-"+string(r) })]
		skill := skills[slices.IndexFunc(skills, func(p prompt) bool { return slices.Contains(agent.Skills, p.Name) })]
		same(t, agent.Name+" names its skill", strings.Contains(agent.body, "`"+skill.Name+"`"), true)
		same(t, skill.Name+" has the role's text", strings.Contains(skill.body, role.Text(r)), true)
		same(t, skill.Name+" forbids pushing", regexp.MustCompile(`(?i)never [^.]*commit[^.]*push`).MatchString(skill.body), true)
	}
}

func TestNoPromptWritesWithGit(t *testing.T) {
	gitWrite := regexp.MustCompile(`git (push|commit|add|merge|rebase|reset|stash|checkout)|gh pr (merge|create)`)
	for _, p := range everyPiece() {
		if found := gitWrite.FindString(p.content); found != "" {
			t.Errorf("%s has %s", p.path, found)
		}
	}
}

func TestAskingWritesNothing(t *testing.T) {
	calls := doctest.InMarkdown(asset("touchpoints/st-ask.md"))
	same(t, "it has calls", len(calls) > 0, true)
	for _, call := range calls {
		same(t, call.Text+" is read-only", slices.Contains(call.Args, "--readonly"), true)
	}
}
