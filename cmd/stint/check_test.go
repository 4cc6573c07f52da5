//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// numbered returns 40 lines, of which some are edited.
func numbered(edited ...int) string {
	lines := make([]string, 40)
	for i := range lines {
		lines[i] = fmt.Sprintln("line", i)
	}
	for _, i := range edited {
		lines[i] = fmt.Sprintf("edited %d\nand more\n", i)
	}
	return strings.Join(lines, "")
}

// checkProject has the files a and b on main, and stands on the branch pr. Each number is a task's phase.
func checkProject(t *testing.T, phases ...int) place {
	t.Helper()
	p := newProject(t)
	p.write("a", numbered())
	p.write("b", "b\n"+numbered())
	p.commitAll()
	p.git("switch", "--quiet", "--create", "pr")
	p.do("plan create --title P --status approved")
	for i, phase := range phases {
		if i == 0 || phase != phases[i-1] {
			p.do("phase create --plan p --title Phase")
		}
		p.do(fmt.Sprintf("task create --phase %d Task", phase))
	}
	return p
}

// inCI returns a new clone that has only the present branch, main and the store.
func (p place) inCI() place {
	p.t.Helper()
	ci := p
	ci.dir = p.t.TempDir()
	ci.git("init", "--quiet", "--template=", "--initial-branch=tip")
	ci.git("fetch", "--quiet", "--update-head-ok", p.dir,
		"main:refs/remotes/origin/main", "HEAD:tip", stateRef+":"+stateRef)
	return ci
}

// passesCheck checks the present branch in CI, and wants it to hold the changes of some tasks.
func (p place) passesCheck(tasks string, flags ...string) gjson.Result {
	p.t.Helper()
	report := p.inCI().ok(append([]string{"check"}, flags...)...)
	holds(p.t, report, "passed", "true", "results.#.changes.#.task_id|@flatten", tasks)
	return report
}

// failsCheck wants the branch's last commit alone to fail, and returns that result.
func (p place) failsCheck(kind, files string) gjson.Result {
	p.t.Helper()
	failed := p.inCI().fails("invalid", "check").Get("data.results.#(passed==false)#")
	holds(p.t, failed, "#", "1", "0.commits|@reverse|0.hash", p.git("rev-parse", "HEAD"),
		"0.problems.0.kind", kind, "0.problems.0.files", files)
	return failed.Get("0")
}

// onMain commits files there, given as names and contents. An empty content removes the file.
func (p place) onMain(files ...string) {
	p.t.Helper()
	p.git("switch", "--quiet", "main")
	for ; len(files) > 0; files = files[2:] {
		p.remove(files[0])
		if files[1] != "" {
			p.write(files[0], files[1])
		}
	}
	p.commitAll()
	p.git("switch", "--quiet", "-")
}

// squash switches to a new branch on main, whose one commit has all of the present branch.
func (p place) squash() {
	p.t.Helper()
	tip := p.git("rev-parse", "HEAD")
	p.git("switch", "--quiet", "--force-create", "squashed", "main")
	p.git("merge", "--quiet", "--squash", tip)
	p.commitAll()
}

func (p place) amend(name, content string) {
	p.t.Helper()
	p.write(name, content)
	p.git("add", "--all")
	p.git("commit", "--quiet", "--amend", "--no-edit")
}

func TestCheckPassesLandingsHoweverTheyShip(t *testing.T) {
	t.Parallel()
	p := checkProject(t, 1, 1, 2)
	p.taskTree("1").deliver("1", "a", numbered(2))
	p.taskTree("2").deliver("2", "a", numbered(10), "new", "new\n")
	p.do("phase land 1")
	p.deliver("3", "a", strings.Replace(numbered(2, 10), "edited 2", "rewritten", 1))
	p.do("phase land 2")
	p.passesCheck("[1,2,3]")

	p.onMain("a", numbered(20, 30))
	p.git("switch", "--quiet", "--detach", "main")
	p.git("merge", "--quiet", "--no-ff", "--no-edit", "pr") // as GitHub makes for a pull request
	p.passesCheck("[1,2,3]")

	p.git("switch", "--quiet", "--create", "merged", "pr")
	p.git("merge", "--quiet", "--no-edit", "main")
	p.passesCheck("[1,2,3]")
	p.amend("b", "slipped in\n")
	p.failsCheck("unknown_edit", `["b"]`)

	p.git("switch", "--quiet", "pr")
	p.git("rebase", "--quiet", "main")
	p.passesCheck("[1,2,3]")
	p.squash()
	equal(t, "the results", p.passesCheck("[1,2,3]").Get("results.#").Int(), 1)
}

func TestCheckJudgesContent(t *testing.T) {
	t.Parallel()
	p := checkProject(t, 1, 2)
	p.deliver("1", "a", numbered(2), "new", "new\n")
	landing := p.ok("phase", "land", "1").Get("commit").String()
	reset := func() { p.git("reset", "--quiet", "--hard", landing) }

	p.amend("a", numbered(2)+"extra\n")
	p.failsCheck("unknown_edit", `["a"]`)
	reset()
	p.amend("a", numbered())
	p.failsCheck("partial_change", `["a"]`)
	reset()
	p.git("revert", "--no-edit", "HEAD")
	p.failsCheck("unknown_edit", `["a","new"]`)

	// Once its revert is on the trunk, the old approval does not bring a change back.
	p.git("branch", "--force", "main", "HEAD")
	p.git("revert", "--no-edit", "HEAD")
	p.failsCheck("repeated_change", `["a","new"]`)

	// A stray commit does not take the good ones after it down.
	p.git("reset", "--quiet", "--hard", "main")
	p.write("stray", "stray\n")
	p.commitAll()
	p.deliver("2", "b", "b\n")
	p.do("phase land 2")
	holds(t, p.inCI().fails("invalid", "check").Get("data"), "results.#.passed", "[false,true]")
	text := p.command("stint", "check", "main", "--format", "table")
	out, _ := text.CombinedOutput()
	for _, want := range []string{"FAIL  ", "no task's change: stray", "task 2, approved by tester", "1 of 2 commits"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("the text lacks %q:\n%s", want, out)
		}
	}
}

func TestCheckFollowsATasksOwnBranch(t *testing.T) {
	t.Parallel()
	p := checkProject(t, 1)
	p.do("task update 1 --gate manual:looked")
	tree := p.taskTree("1")
	tree.write("a", numbered(2)+"debugging\n")
	tree.commitAll()
	tree.handIn("1", "a", numbered(2, 8))
	tree.commitAll()
	holds(t, tree.failsCheck("in_progress", `["a"]`),
		"commits.#", "2", "problems.#.kind", `["in_progress","gate","review"]`)

	p.do("task reject 1 --body no")
	tree.failsCheck("in_progress", `["a"]`)
	tree.handIn("1")
	p.do("task approve 1 --waive urgent")
	p.onMain("a", numbered(20))
	holds(t, tree.passesCheck("[1]"), "results.0.changes.0.waiver", "urgent", "results.0.commits.#", "2")
	tree.git("rebase", "--quiet", "main")
	tree.passesCheck("[1]")

	p.do("task update 1 --acceptance more --reason changed")
	tree.failsCheck("in_progress", `["a"]`)
}

func TestCheckWantsTheReviewOfThePhaseAndOfAReopenedTask(t *testing.T) {
	t.Parallel()
	p := checkProject(t, 1)
	p.do("phase update 1 --acceptance works")
	p.deliver("1", "a", numbered(2))
	p.commitAll()
	p.failsCheck("review", `["a"]`)
	p.git("reset", "--quiet", "--hard", "main")
	p.run("phase", "submit", "1")
	p.do("phase approve 1 --actor lead", "phase land 1")
	p.passesCheck("[1]")
	p.do("task reopen 1 --reason wrong")
	p.failsCheck("in_progress", `["a"]`)
	p.do("issue resolve 1 --body mended")
	p.deliver("1", "a", numbered(2, 8))
	p.run("phase", "submit", "1")
	p.do("phase approve 1 --actor lead", "phase land 1")
	p.passesCheck("[1,1]")
	p.shows("doctor", "healthy", "true") // the index of changed files has kept up
}

func TestCheckAcceptsUnreviewedWorkOnlyIfAsked(t *testing.T) {
	t.Parallel()
	p := checkProject(t)
	p.do("task create Alone", "task claim 1")
	p.write("a", numbered(2))
	p.do("task link add 1 --changed", "task done 1")
	p.commitAll()
	p.failsCheck("unreviewed", `["a"]`)
	p.passesCheck("[1]", "--allow-unreviewed")
}

func TestCheckKnowsWhatAHookReformatted(t *testing.T) {
	t.Parallel()
	p := checkProject(t, 1)
	p.setHook("pre-commit", "sed s/more/MORE/ a > a.new && mv a.new a && git add a")
	p.deliver("1", "a", numbered(2))
	p.shows("phase land 1", "reformatted", `["a"]`)
	p.remove(".git/hooks/pre-commit")
	p.passesCheck("[1]")
	p.onMain("a", numbered(20))
	p.squash()
	p.do("phase land 1 --record HEAD")
	p.passesCheck("[1]")
}

func TestCheckTakesFilesOfEveryKind(t *testing.T) {
	t.Parallel()
	p := checkProject(t, 1)
	p.onMain("c", "c\n"+strings.ToUpper(numbered()))
	p.git("merge", "--quiet", "main")
	p.do("task claim 1 --actor dev")
	p.remove("a")
	must(t, os.Chmod(filepath.Join(p.dir, "b"), 0o755))
	module := p.sub("../module")
	module.git("init", "--quiet")
	module.git("commit", "--quiet", "--allow-empty", "--message", "one")
	p.git("submodule", "--quiet", "add", module.dir, "module")
	p.deliver("1", "moved", numbered(2), "image", "\x00\x01", "c", "c\n"+strings.ToUpper(numbered(2)))
	p.do("phase land 1")
	p.passesCheck("[1]")

	p.git("submodule", "--quiet", "deinit", "--all", "--force")
	p.onMain("a", numbered(20), "b", "b\n"+numbered(20), "c", "", "d", "c\n"+strings.ToUpper(numbered(20)))
	p.git("rebase", "--quiet", "main")
	p.passesCheck("[1]")
	p.git("update-index", "--cacheinfo", "160000,"+p.git("rev-parse", "main")+",module")
	p.git("update-index", "--chmod=+x", "image")
	p.git("commit", "--quiet", "--amend", "--no-edit")
	p.failsCheck("unknown_edit", `["image","module"]`)
}

func TestCheckSeesAStrayEditThatALandingRenamed(t *testing.T) {
	t.Parallel()
	p := checkProject(t, 1)
	tree := p.taskTree("1")
	tree.remove("a")
	tree.deliver("1", "moved", numbered())
	p.write("a", numbered(20))
	p.commitAll()
	p.do("phase land 1")
	p.shows("check HEAD~1", "passed", "true")
	p.squash()
	p.failsCheck("partial_change", `["a"]`)
}

func TestCheckFailsAConflictThatNobodyReviewed(t *testing.T) {
	t.Parallel()
	p := checkProject(t, 1)
	p.deliver("1", "a", "ours\n")
	p.do("phase land 1")
	p.onMain("a", "theirs\n")
	p.git("merge", "--quiet", "--no-edit", "--strategy=ours", "main")
	p.failsCheck("unknown_edit", `["a"]`)
}

func TestCheckNeverPassesWhatItCannotSee(t *testing.T) {
	t.Parallel()
	p := checkProject(t)
	p.shows("check main", "passed", "true", "commits", "0", "results", "[]")
	p.fails("usage", "check")
	p.fails("usage", "check", "..HEAD")
	p.fails("usage", "check", "main...HEAD")
	p.fails("not_found", "check", "nowhere..HEAD")
	clone := p.sub("../clone")
	clone.git("clone", "--quiet", "--depth=1", "file://"+p.dir, ".")
	clone.fails("not_found", "check", "HEAD", "--offline")
	clone.git("fetch", "--quiet", "origin", stateRef+":"+stateRef)
	mentions(t, clone.fails("unavailable", "check", "HEAD"), "shallow")
}

// Approved edits of one file pass however they ship, and one more edit fails.
func TestCheckProperty(t *testing.T) {
	checkProperty(t, []int{1, 2, 3, 4}, nil, func(w *walk) {
		p := checkProject(w.t, 1, 1, 2)
		places := w.random.Perm(10) // each is four lines from the next
		take := func() int {
			line := 4 * places[0]
			places = places[1:]
			return line
		}
		lands := w.oneIn(2)
		var tips []string
		for _, id := range []string{"1", "2", "3"} {
			tree := p.taskTree(id)
			tree.deliver(id, "a", numbered(take(), take()), anyOf(w, "x", "y/z")+id, id+"\n")
			tree.commitAll()
			tips = append(tips, tree.git("rev-parse", "HEAD"))
		}
		switch {
		case lands:
			p.do("phase land 1", "phase land 2")
		case w.oneIn(2):
			p.git(append([]string{"cherry-pick"}, tips...)...)
		default:
			p.git(append([]string{"merge", "--quiet", "--no-edit"}, tips...)...)
		}
		p.onMain("a", numbered(take(), take()))
		for range 2 {
			way := anyOf(w, "rebase", "merge", "squash")
			w.note(p, "%s, after landing: %t", way, lands)
			if way == "squash" {
				p.squash()
			} else {
				p.git(way, "--quiet", "main")
			}
		}
		p.inCI().ok("check")

		name := anyOf(w, "a", "a", "b")
		lines := strings.SplitAfter(p.content(name), "\n")
		at := w.random.IntN(len(lines) - 1)
		lines[at] = anyOf(w, "", "extra\n", lines[at]+"extra\n", lines[at]+lines[at])
		p.amend(name, strings.Join(lines, ""))
		p.failsCheck("unknown_edit", `["`+name+`"]`)
	})
}

func TestCheckPassesAnApprovedResolution(t *testing.T) {
	t.Parallel()
	p := checkProject(t, 1, 1)
	p.git("switch", "--quiet", "main")
	first, second := p.taskTree("1"), p.taskTree("2")
	first.deliver("1", "a", "first\n")
	first.commitAll()
	second.deliver("2", "a", "second\n")
	second.commitAll()
	p.git("merge", "--quiet", first.git("rev-parse", "HEAD"))
	second.git("merge", "--quiet", "--no-edit", "--strategy-option=ours", "main")
	second.failsCheck("unknown_edit", `["a"]`)

	p.do("task reopen 2 --reason conflict", "issue resolve 1 --body merged")
	second.do("start 2 --actor dev", "task submit 2 --actor dev")
	second.failsCheck("in_progress", `["a"]`)
	p.do("task approve 2")
	holds(t, second.passesCheck("[2]"), "results.#", "1", "results.0.commits.#", "2")

	second.write("stray", "stray\n")
	second.commitAll()
	second.failsCheck("unknown_edit", `["stray"]`)
	second.git("reset", "--quiet", "--hard", "HEAD~1")
	second.amend("a", "second\nextra\n")
	second.inCI().fails("invalid", "check")
}

func TestCheckKnowsWhatWasMergedByHand(t *testing.T) {
	t.Parallel()
	for name, merge := range map[string]string{"merge": "--no-ff", "squash": "--squash"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := checkProject(t, 1, 1)
			p.deliver("1", "a", numbered(2))
			p.commitAll()
			p.onMain("a", numbered(20))
			p.git("switch", "--quiet", "main")
			p.git("merge", "--quiet", "--no-commit", merge, "pr")
			p.commitAll()
			p.shows("check main..pr", "passed", "true")
			p.write("a", numbered(20))
			p.commitAll()
			p.git("switch", "--quiet", "--create", "again")
			p.git("revert", "--no-edit", "HEAD")
			p.failsCheck("repeated_change", `["a"]`)

			p.git("switch", "--quiet", "--create", "copy", "pr~1")
			p.write("a", numbered(2))
			p.git("commit", "--quiet", "--all", "--message", "a copy")
			p.failsCheck("repeated_change", `["a"]`)

			p.git("switch", "--quiet", "--create", "anew", "main")
			p.deliver("2", "a", numbered(2, 20))
			p.commitAll()
			p.passesCheck("[2]")
		})
	}
}

func TestCheckListsAReworkedTaskOnce(t *testing.T) {
	t.Parallel()
	p := checkProject(t, 1)
	p.deliver("1", "a", numbered(2))
	p.do("phase land 1", "task reopen 1 --reason wrong", "issue resolve 1 --body mended")
	p.handIn("1", "a", numbered(2, 8))
	p.do("task approve 1 --actor lead", "phase land 1")
	p.squash()
	holds(t, p.passesCheck("[1]"), "results.0.changes.0.approved_by", "lead")
}

// checkTeam has the branch pr on its remote: the change of task 1, in review, rebased over another edit of its file.
func checkTeam(t *testing.T) (team, place) {
	t.Helper()
	tm := newTeam(t)
	tm.origin.git("config", "uploadpack.allowFilter", "true")
	ann := tm.founder(1)
	ann.write("a", numbered())
	ann.commitAll()
	ann.git("switch", "--quiet", "--create", "pr")
	ann.handIn("1", "a", numbered(2))
	ann.commitAll()
	ann.git("branch", "original")
	ann.onMain("a", numbered(20))
	ann.git("rebase", "--quiet", "main")
	ann.git("push", "--quiet", "origin", "main", "pr")
	return tm, ann
}

func TestCheckFetchesTheStoreFirst(t *testing.T) {
	t.Parallel()
	tm, ann := checkTeam(t)
	ci := tm.clone("ci", "--branch=pr")
	ci.fails("invalid", "check")
	ann.do("task approve 1")
	ci.shows("check", "passed", "true")

	ci.fails("unavailable", "check", "--readonly")
	must(t, os.Rename(tm.origin.dir, tm.origin.dir+".gone"))
	mentions(t, ci.fails("unavailable", "check"), "--offline")
	ci.shows("check --offline", "passed", "true")
	must(t, os.Rename(tm.origin.dir+".gone", tm.origin.dir))

	ann.do("task reopen 1 --reason wrong")
	holds(t, ci.fails("invalid", "check").Get("data"), "results.0.problems.0.kind", "in_progress")
}

func TestCheckInPartialClones(t *testing.T) {
	t.Parallel()
	tm, ann := checkTeam(t)
	ann.do("task approve 1")
	for i, filter := range []string{"--filter=blob:none", "--filter=tree:0"} {
		ci := tm.clone(fmt.Sprint("ci", i), "--branch=pr", filter)
		ci.shows("check", "passed", "true", "results.0.changes.0.task_id", "1")
	}
	ann.git("push", "--quiet", "origin", "original")
	mentions(t, tm.clone("reviewer", "--filter=tree:0").run("task", "diff", "1"), "+edited 2")
}

func TestCheckGivesHintsThatWorkAsTyped(t *testing.T) {
	t.Parallel()
	tm, ann := checkTeam(t)
	ann.do("task approve 1")
	follow := func(p place, code string, args ...string) {
		t.Helper()
		hint := p.fails(code, args...).Get("hint").String()
		if out, err := p.command("sh", "-c", hint).CombinedOutput(); err != nil || hint == "" {
			t.Fatalf("the hint %q: %v: %s", hint, err, out)
		}
	}
	shallow := tm.clone("shallow", "--branch=pr", "--depth=1")
	follow(shallow, "unavailable", "check")
	shallow.shows("check", "passed", "true", "commits", "1")

	single := tm.clone("single", "--branch=pr", "--single-branch")
	follow(single, "usage", "check")
	single.shows("check", "passed", "true", "commits", "1")

	named := tm.clone("named", "--branch=pr", "--single-branch")
	follow(named, "not_found", "check", "main..HEAD")
	mentions(t, named.fails("not_found", "check", "main..HEAD"), "stint check origin/main..HEAD")
}
