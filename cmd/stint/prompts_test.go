package main

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// TestTheTeamFollowsItsPrompts takes the plan of the planning skill to a landed commit and a close, with a
// rejection at each gate. Task 1 is the developer's, and 2 the tester's.
func TestTheTeamFollowsItsPrompts(t *testing.T) {
	t.Parallel()
	p := newTeamProject(t, `cd "${1%...}" && sh test.sh`)
	pm := p.manager()

	_, example, _ := strings.Cut(p.cast("skills/stint-planning/SKILL.md").prompt, "```json")
	example, _, _ = strings.Cut(example, "```")
	p.write("../plan.json", strings.ReplaceAll(example, "go test", "sh check"))
	pm.start("planner", "").given("FILE", "../plan.json").does("prime", "search", "import")
	needs := pm.dispatch(func(step gjson.Result, critic player) {
		critic.does(map[string]string{"pragmatic": "approve", "security": "reject"}[step.Get("perspective").Str])
	})
	equal(t, "a rejected plan needs the manager", len(needs.Array()), 1)
	planner := pm.start("planner", pm.prints("brief planner")).given("FILE", "../plan.json", "TASK", "1")
	planner.does("plan amend", "task amend", "import --merge")

	turns := map[string]int{}
	needs = pm.dispatch(func(step gjson.Result, agent player) {
		who := step.Get("role").Str + " " + step.Get("task_id").String()
		turns[who]++
		first := turns[who] == 1
		switch who {
		case "developer 1":
			if first {
				agent.fails("invalid", agent.line("submit")...)
			}
			agent.write("limit/limit", map[bool]string{true: "50\n", false: "5\n"}[first])
			agent.write("limit/test.sh", "test -s limit\n")
			agent.does("submit")
		case "tester 2":
			agent.write("e2e/test.sh", "grep -qx 5 ../limit/limit\n")
			if agent.run(agent.line("submit")...).exit != 0 {
				agent.does("issue open major")
			}
		case "reviewer ": // of the phase
			agent.does(map[bool]string{true: "reject", false: "approve"}[first])
		case "developer 3": // of the task that answers that rejection
			agent.write("limit/README", "Five a minute.\n")
			agent.write("test.sh", "true\n")
			agent.does("submit")
		default:
			agent.does("approve")
		}
	})
	equal(t, "needs", needs.Raw, "[]")
	equal(t, "turns of the developer", turns["developer 1"], 2)
	equal(t, "the landed limit", p.git("show", "HEAD:limit/limit"), "5")
	equal(t, "the landed test", p.git("show", "HEAD:e2e/test.sh"), "grep -qx 5 ../limit/limit")
	equal(t, "commits", p.git("rev-list", "--count", "HEAD"), "3")
	equal(t, "git status", p.git("status", "--porcelain"), "")
	equal(t, "worktrees", len(p.ok("worktree", "list").Array()), 1)
	equal(t, "branches", p.git("branch", "--format=%(refname:short)"), "main")

	minor := p.ok("issue", "open", "--task", "1", "--kind", "review", "--severity", "minor", "--body", "A typo")
	pm.fails("invalid", pm.line("close --no-coverage")...)
	pm.given("ISSUE", minor.Get("id").String()).does("issue list", "resolve deferred", "note add", "close --no-coverage")
	pm.prints("export proof")
	equal(t, "the plan", p.ok("plan", "show", "rate-limit").Get("status").String(), "archived")

	// Rework, whose developer has a question first.
	p.cast("skills/st-rework/SKILL.md", "TASK", "1").does("search", "reopen")
	needs = pm.dispatch(func(_ gjson.Result, developer player) { developer.does("issue open blocker") })
	question := p.ok("issue", "list", "--open", "--severity", "blocker").Get("0.id").String()
	equal(t, "the need's fix", strings.HasPrefix(needs.Get("0.fix").Str, "stint issue resolve "+question), true)
	p.ok("issue", "resolve", question, "--body", "In words")
	pm.dispatch(func(step gjson.Result, agent player) {
		if step.Get("role").Str == "reviewer" {
			agent.does("approve")
			return
		}
		equal(t, "the brief has the answer", strings.Contains(agent.prompt, "> In words"), true)
		agent.write("limit/README", "Five logins a minute.\n")
		agent.does("submit")
	})
	equal(t, "reworked files", p.git("show", "--format=", "--name-only"), "limit/README")
}

func TestTheTeamMeetsAManualGate(t *testing.T) {
	t.Parallel()
	p := newTeamProject(t, "true")
	p.write("../plan.json", `{"title": "Rate limit", "evidence": "strict", "phases": [{"title": "Limit logins", "tasks": [
		{"title": "Word the refusal", "role": "developer", "scope": ["page"], "acceptance": "It is polite",
		 "gates": [{"kind": "test", "spec": "test -s page"}, {"kind": "manual", "spec": "Read it"}]}]}]}`)
	p.ok("plan", "import", "../plan.json")
	pm := p.manager()
	pm.dispatch(func(step gjson.Result, agent player) {
		if step.Get("role").Str == "reviewer" {
			agent.does("approve")
			return
		}
		agent.write("page", "Please wait.\n")
		if agent.run(agent.line("submit")...).exit != 0 {
			pm.given("TASK", "1", "N", "2").does("attest")
		}
	})
	equal(t, "the landed page", p.git("show", "HEAD:page"), "Please wait.")
}

func TestTouchpointsKeepTheirStateInStint(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("greeting", "helo\n")
	p.ok("init")
	p.git("add", "--all")
	p.git("commit", "--quiet", "--message", "Add the team")
	p.write("../notes", "The cause.\n")
	touchpoint := func(name string, blanks ...string) player {
		return p.cast("skills/"+name+"/SKILL.md", append(blanks, "PLAN", "title", "PATHS", "greeting", "FILE", "../notes")...)
	}

	touchpoint("st-debug", "TASK", "1").does("search", "plan create", "phase create", "task create", "artifact add")
	touchpoint("st-plan").does("plan list", "artifact add", "plan use", "export plan")
	touchpoint("st-spec").does("prime", "docs list", "note add")
	touchpoint("st-ask", "TASK", "1").does("search", "status", "why", "events")

	// Small work and loose ends go to the inbox, and not into the active plan.
	quick := touchpoint("st-quick", "TASK", "2", "FILE", "greeting")
	quick.does("task create")
	p.write("greeting", "hello\n")
	equal(t, "the quick task", quick.does("quick check", "link", "done").Get("status").String(), "done")
	p.cast("skills/stint-execution/SKILL.md", "TASK", "1").does("task create")
	touchpoint("st-board", "TASK", "4", "DATE", "1h").does("board", "task create", "update --gate", "--defer-until", "abandon", "ready")
	equal(t, "the active plan's tasks", p.ok("task", "list").Get("#.id").Raw, "[1]")
}
