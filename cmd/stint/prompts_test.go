package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/stint/stint/internal/dev/doctest"
	"github.com/stint/stint/internal/render/brief"
)

// A player is an agent without the model: it can make only the calls that its prompt spells out.
type player struct {
	place
	prompt string
	calls  []doctest.Call
	blanks []string // pairs of a placeholder and its value
}

// cast reads a prompt that init installed.
func (p place) cast(prompt string, blanks ...string) player {
	content, err := os.ReadFile(filepath.Join(p.dir, ".claude", prompt))
	must(p.t, err)
	return player{p, string(content), doctest.InMarkdown(string(content)), append(blanks, "PLAN", "rate-limit", "PHASE", "1")}
}

func (a player) given(blanks ...string) player {
	a.blanks = slices.Concat(blanks, a.blanks)
	return a
}

// line returns the prompt's first call that has all the given words, with its placeholders filled in.
func (a player) line(words string) (args []string) {
	a.t.Helper()
	for _, call := range a.calls {
		if !slices.ContainsFunc(strings.Fields(words), func(word string) bool { return !slices.Contains(call.Args, word) }) {
			for _, arg := range call.Args {
				if at := slices.Index(a.blanks, arg); at >= 0 && at%2 == 0 {
					arg = a.blanks[at+1]
				}
				args = append(args, arg)
			}
			return args
		}
	}
	a.t.Fatalf("the prompt has no call with %q", words)
	return nil
}

// does makes calls that must succeed, and returns the data of the last.
func (a player) does(calls ...string) (data gjson.Result) {
	a.t.Helper()
	for _, words := range calls {
		data = a.ok(a.line(words)...)
	}
	return data
}

func (a player) inItsWorktree() player {
	a.t.Helper()
	a.dir = a.does("worktree setup").Get("path").String()
	return a
}

// reviewing returns the reviewer of a task, who knows the change only from the brief that the manager gives it.
func (m troupe) reviewing(task string) player {
	m.t.Helper()
	prompt := m.run(m.pm.given("TASK", task).line("brief reviewer")...).stdout
	named := regexp.MustCompile(`stint task approve \d+ --commit (\w+)`).FindStringSubmatch(prompt)
	if named == nil {
		m.t.Fatalf("the brief names no change: %s", prompt)
	}
	return m.reviewer.given("TASK", task, "COMMIT", named[1])
}

// A troupe has its tasks from the plan in the planning skill: 1 is the developer's, and 2 the tester's.
type troupe struct {
	place
	pm, planner, planReviewer, developer, tester, reviewer, committer player
}

// TestTheTeamFollowsItsPrompts takes a plan to a landed commit and a close, with a rejection at each gate.
func TestTheTeamFollowsItsPrompts(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("init")
	p.write("check", `cd "${1%...}" && sh test.sh`)
	p.git("add", "--all")
	p.git("commit", "--quiet", "--message", "Add the team")
	p.ok("config", "set", "gates", "test:sh check e2e")
	team := troupe{
		p, p.cast("skills/stint/SKILL.md"),
		p.cast("agents/stint-planner.md", "ME", "planner"),
		p.cast("agents/stint-plan-reviewer.md", "ME", "critic"),
		p.cast("agents/stint-developer.md", "ME", "developer-1", "TASK", "1"),
		p.cast("agents/stint-tester.md", "ME", "tester-2", "TASK", "2", "OTHER", "1"),
		p.cast("agents/stint-reviewer.md", "ME", "reviewer"),
		p.cast("agents/stint-committer.md", "ME", "committer"),
	}
	team.plan()
	team.build()
	team.land()

	equal(t, "commits", p.git("log", "--format=%s", "-2"), "Limit logins\nAdd the team")
	equal(t, "landed files", p.git("show", "--format=", "--name-only"), "e2e/test.sh\nlimit/limit\nlimit/test.sh")
	equal(t, "the landed limit", p.git("show", "HEAD:limit/limit"), "5")
	equal(t, "git status", p.git("status", "--porcelain"), "")
	equal(t, "worktrees", len(p.ok("worktree", "list").Array()), 1)
	equal(t, "the plan", p.ok("plan", "show", "rate-limit").Get("status").String(), "archived")
	equal(t, "branches", p.git("branch", "--format=%(refname:short)"), "main")

	team.rework()
	equal(t, "reworked files", p.git("show", "--format=%s", "--name-only"), "Explain the limit\n\nlimit/README")
}

func (m troupe) plan() {
	_, example, _ := strings.Cut(m.cast("skills/stint-planning/SKILL.md").prompt, "```json")
	example, _, _ = strings.Cut(example, "```")
	m.write("../plan.json", strings.ReplaceAll(example, "go test", "sh check"))
	planner := m.planner.given("FILE", "../plan.json", "TASKS", "1,2", "TASK", "1")
	planner.does("prime", "search", "docs list", "import --dry-run")
	m.ok(slices.DeleteFunc(planner.line("import"), func(arg string) bool { return arg == "--dry-run" })...)
	equal(m.t, "overlaps", planner.does("overlap-check").Get("pairs").Raw, "[]")

	m.pm.does("plan submit", "review-list")
	m.planReviewer.given("PERSPECTIVE", "security").does("export plan", "review-list", "stale", "reject")
	m.fails("plan_not_approved", m.developer.line("claim")...)
	planner.does("review-list", "plan amend", "task amend", "import --merge")
	m.pm.does("plan submit")
	for _, perspective := range []string{"pragmatic", "security"} {
		m.planReviewer.given("PERSPECTIVE", perspective).does("approve")
	}
}

func (m troupe) build() {
	equal(m.t, "the first wave", m.pm.does("next-batch").Get("#.id").Raw, "[1]")
	if prompt := m.run(m.pm.given("TASK", "1").line("brief")...).stdout; !strings.Contains(prompt, "developer-1") || !strings.Contains(prompt, brief.Footer) {
		m.t.Errorf("the brief lacks the actor or the footer: %s", prompt)
	}
	m.developer.does("claim")
	developer := m.developer.inItsWorktree()
	m.fails("invalid", developer.line("verify")...)
	developer.write("limit/limit", "50\n")
	developer.write("limit/test.sh", "test -s limit\n")
	developer.does("link --changed", "--changelog", "verify")

	// The tester finds a fault, so the reviewer cannot approve.
	equal(m.t, "the second wave", m.pm.does("next-batch").Get("#.id").Raw, "[2]")
	m.tester.does("claim")
	tester := m.tester.inItsWorktree()
	tester.does("show", "diff")
	tester.write("e2e/test.sh", "grep -qx 5 ../limit/limit\n")
	tester.fails("invalid", tester.line("verify")...)
	issue := tester.does("issue open").Get("id").String()
	tester.does("update blocked")
	reviewer := m.reviewing("1")
	reviewer.does("diff", "task verify", "issue list")
	m.fails("invalid", reviewer.line("task approve")...)
	reviewer.does("task reject")

	developer.inItsWorktree().does("issue list")
	developer.write("limit/limit", "5\n")
	developer.does("link --changed")
	m.fails("invalid", developer.line("verify")...) // the finding is open
	developer.given("ISSUE", issue).does("resolve", "verify")
	m.fails("conflict", reviewer.line("task approve")...) // it read the first change
	reviewer = m.reviewing("1").given("SEVERITY", "minor")
	news := reviewer.does("diff since_previous").Get("since_previous").String()
	equal(m.t, "the reviewer sees the fix", strings.Contains(news, "-50\n+5\n"), true)
	reviewer.does("diff", "task verify", "issue list", "issue open", "task approve")

	m.pm.given("TASK", "2").does("why", "update in_progress")
	tester.inItsWorktree().does("verify")
	m.fails("invalid", "task", "verify", "2", "--transition", "done", "--actor", "tester-2")
	equal(m.t, "in review", m.pm.does("list review").Get("#.id").Raw, "[2]")
	m.reviewing("2").does("diff", "task verify", "task approve")
}

func (m troupe) land() {
	committer := m.committer.given("TEXT", "Limit logins")
	m.fails("invalid", committer.line("land --dry-run")...)
	equal(m.t, "what keeps the phase from landing", committer.does("phase show").Get("landing.#.kind").Raw, `["review"]`)
	m.reviewer.does("phase show", "phase reject")
	m.pm.does("phase submit")
	m.reviewer.does("phase approve")
	landed := committer.does("phase show", "issue list", "land --dry-run", "config get", "land --message")
	equal(m.t, "the gates of the landing", landed.Get("gates.#.spec").Raw, `["sh check e2e"]`)
	for _, name := range []string{"task-1", "task-2"} {
		m.pm.given("NAME", name).does("worktree cleanup")
	}

	m.fails("invalid", m.pm.line("close --no-coverage")...) // the minor finding is open
	minor := m.pm.does("issue list").Get("0.id").String()
	m.pm.given("ISSUE", minor).does("resolve deferred", "verify", "note add", "close --no-coverage", "export proof")
}

// rework reopens a task of the closed plan, whose developer then gets stuck once.
func (m troupe) rework() {
	m.cast("skills/st-rework/SKILL.md", "TASK", "1").does("search", "reopen")
	m.developer.does("next", "issue open", "update blocked")
	pm := m.pm.given("TASK", "1")
	pm.does("why", "update in_progress")
	developer := m.developer.inItsWorktree()
	developer.write("limit/README", "Five a minute.\n")
	for _, issue := range developer.does("issue list").Array() {
		developer.given("ISSUE", issue.Get("id").String()).does("resolve")
	}
	developer.does("link --changed", "verify")
	m.reviewing("1").does("task verify", "task approve", "phase approve")
	m.committer.given("TEXT", "Explain the limit").does("land --message")
}

func TestTheTeamMeetsAManualGateAndANewRequirement(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("init")
	p.git("add", "--all")
	p.git("commit", "--quiet", "--message", "Add the team")
	p.write("../plan.json", `{"title": "Rate limit", "evidence": "strict", "phases": [{"title": "Limit logins", "tasks": [
		{"title": "Word the refusal", "role": "developer", "scope": ["page"], "acceptance": "It is polite",
		 "gates": [{"kind": "test", "spec": "test -s page"}, {"kind": "manual", "spec": "Read it"}]}]}]}`)
	p.do("plan import ../plan.json", "plan submit rate-limit")
	m := troupe{
		place:     p,
		pm:        p.cast("skills/stint/SKILL.md", "TASK", "1", "N", "2"),
		developer: p.cast("agents/stint-developer.md", "ME", "developer-1", "TASK", "1"),
		reviewer:  p.cast("agents/stint-reviewer.md", "ME", "reviewer"),
	}
	deliver := func(page string) {
		m.developer.does("claim")
		developer := m.developer.inItsWorktree()
		developer.write("page", page)
		developer.does("link --changed", "--changelog")
		developer.fails("invalid", developer.line("verify")...)
		m.pm.does("attest")
		developer.does("verify")
		equal(t, "after the review", m.reviewing("1").does("task verify", "task approve").Get("status").String(), "done")
	}

	deliver("Please wait.\n")
	equal(t, "after the new requirement", m.pm.does("update --acceptance --reason").Get("status").String(), "todo")
	deliver("Please wait a minute.\n")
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
