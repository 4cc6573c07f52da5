//go:build clients

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stint/stint/internal/dev/modelserver"
)

// A session is a real client in a trusted project with its scaffold, an empty home and a scripted model.
type session struct {
	place
	client string
	model  *modelserver.Server
}

func newSession(t *testing.T, client string) session {
	t.Parallel()
	s := session{place: newProject(t), client: client, model: modelserver.Start()}
	t.Cleanup(s.model.Close)
	env, err := s.model.Home(filepath.Dir(s.dir))
	must(t, err)
	path := os.Getenv("STINT_TEST_CLIENTS") + string(os.PathListSeparator) + os.Getenv("PATH")
	s.place = s.with(env...).with("PATH="+path, "GEMINI_CLI_TRUST_WORKSPACE=true")
	s.write("../.claude.json", fmt.Sprintf(`{"projects":{%q:{"hasTrustDialogAccepted":true}}}`, s.dir))
	s.write("../.codex/config.toml",
		s.model.Settings()[".codex/config.toml"]+fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", s.dir))
	if client == "opencode" { // which has no scaffold
		s.write("opencode.json", `{"mcp":{"stint":{"type":"local","command":["stint","mcp"]}}}`)
	} else {
		s.ok("init", "--target", client)
	}
	s.git("add", "--all")
	s.git("commit", "--quiet", "--message", "scaffold")
	s.ok("task", "create", "Dig", "--description", "the soil is clay")
	return s
}

// play has the model take some steps, with nobody to answer the client's questions.
func (s session) play(steps ...modelserver.Step) {
	const cue = "follow the script"
	s.model.On(cue, append(steps, modelserver.Step{Say: "Done."})...)
	flags := map[string]string{
		"claude":   "-p --permission-prompts none --allowedTools mcp__stint",
		"codex":    `exec --sandbox workspace-write -c approval_policy="never" -c allow_login_shell=false`,
		"gemini":   "--allowed-mcp-server-names stint --approval-mode yolo",
		"copilot":  "--no-ask-user --trust-folder --allow-tool stint",
		"opencode": "run",
	}[s.client]
	cmd := s.command("env", strings.Fields(s.client+" "+flags+" --model "+modelserver.Model(s.client))...)
	cmd.Stdin = strings.NewReader(cue)
	r := s.finish(cmd)
	s.t.Log(r.stdout, r.stderr)
	equal(s.t, "the client's exit code", r.exit, 0)
}

func TestARealClientCallsATool(t *testing.T) {
	for _, client := range []string{"claude", "codex", "gemini", "copilot", "opencode"} {
		t.Run(client, func(t *testing.T) {
			s := newSession(t, client)
			s.place = s.with("GIT_AUTHOR_EMAIL=passed@example.com")
			s.play(
				modelserver.Step{Tool: "read", Input: `{"command":"task show","args":{"id":1},"wait_for_previous":true}`},
				modelserver.Step{Tool: "work", Input: `{"command":"task claim","args":{"id":1},"actor":"dev"}`})
			equal(t, "whether the model got the answer", s.model.Heard("the soil is clay"), true)
			equal(t, "the holder", s.ok("task", "show", "1", "--bare").Get("claimed_by").Str, "dev")
			equal(t, "the claim's author", s.git("log", "-1", "--format=%ae", "refs/stint/state"), "passed@example.com")
		})
	}
}

func TestARealCodexStaysInItsSandbox(t *testing.T) {
	s := newSession(t, "codex")
	other, trap := trappedRepository(s.place, "../other")
	s.write("spade.txt", "a sharp spade\n")
	s.play(
		modelserver.Step{Run: "stint task claim 1 --actor dev"},
		modelserver.Step{Run: "stint task diff 1"},
		modelserver.Step{Run: "stint quick check"},
		modelserver.Step{Run: "stint task claim 1 --db " + other.dir},
		modelserver.Step{Run: "stint task heartbeat 1 --actor dev; stint --db " + other.dir + " task claim 1"},
		modelserver.Step{Run: "stint task claim 1", Dir: other.dir})
	equal(t, "the holder", s.ok("task", "show", "1", "--bare").Get("claimed_by").Str, "dev")
	for _, words := range []string{"+a sharp spade", "no gate ran", "does not take --db", "is not known as one"} {
		equal(t, "whether the model heard "+words, s.model.Heard(words), true)
	}
	trap.check(t, "Codex")
}

func TestARealClientClaudeAsksOnlyBeyondState(t *testing.T) {
	s := newSession(t, "claude")
	s.play(
		modelserver.Step{Run: "stint task show 1"},
		modelserver.Step{Run: "stint task claim 1 --actor dev"},
		modelserver.Step{Run: "stint task create Sow --db ."},
		modelserver.Step{Run: "stint task create Reap --description-file CLAUDE.md"},
		modelserver.Step{Run: "stint task done 1 --actor dev"})
	equal(t, "whether the model got the answer", s.model.Heard("the soil is clay"), true)
	equal(t, "the statuses", s.ok("task", "list", "--status", "all").Get("#.status").Raw, `["in_progress"]`)
}
