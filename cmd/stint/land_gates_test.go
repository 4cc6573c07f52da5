//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// counter returns a command that counts its runs, and a function that reads the count.
func (p place) counter(name string) (command string, count func() int) {
	file := filepath.Join(".git", name)
	return "echo >> " + filepath.Join(p.dir, file), func() int { return len(p.content(file)) }
}

// trustAll accepts every command that waits.
func (p place) trustAll() {
	p.t.Helper()
	for _, hash := range p.ok("trust").Get("#.hash").Array() {
		p.ok("trust", "--accept", hash.String())
	}
}

func TestALandingsGatesSeeOnlyWhatLands(t *testing.T) {
	p := landingProject(t, 1)
	p.write("main.sh", ". ./helper.sh")
	p.do("task link add 1 --changed")
	p.deliver("1")
	p.write("helper.sh", "true")
	refused := p.refusesToLand("the check failed", "--check", "sh main.sh")
	holds(t, refused.Result, "data.check.temporary_checkout", "true")
	p.ok("config", "set", "gates", "test:sh main.sh")
	p.refusesToLand("a gate of the landing failed")

	p.do("task reopen 1 --body helper --severity minor")
	p.deliver("1")
	landed := p.ok("phase", "land", "1")
	holds(t, landed, "gates.0.run.temporary_checkout", "", "gates.0.run.tree", p.git("rev-parse", "HEAD^{tree}")) // the checkout was just that
}

func TestAnEditThatGitIsToldToOverlookIsNotTested(t *testing.T) {
	p := landingProject(t, 1)
	p.deliver("1", "new", "new")
	p.sh("git update-index --assume-unchanged other; echo local > other")
	p.refusesToLand("the check failed", "--check", "grep local other")
}

func TestEachGateOfALandingStartsFromItsFiles(t *testing.T) {
	p := landingProject(t, 1)
	p.taskTree("1").deliver("1", "new", "bad\n")
	p.ok("config", "set", "gates", "build:echo good > new", "test:grep good new")
	p.refusesToLand("grep good new")
}

func TestAGateRunsOnceOnOneTree(t *testing.T) {
	p := landingProject(t, 1)
	ofPhase, phaseRuns := p.counter("phase-runs")
	ofProject, projectRuns := p.counter("project-runs")
	p.ok("phase", "update", "1", "--gate", "test:"+ofPhase)
	p.ok("config", "set", "gates", "test:"+ofProject)
	p.taskTree("1").deliver("1", "new", "new")
	p.do("phase verify 1", "phase approve 1")
	p.refusesToLand("the check failed", "--check", "false")
	p.refusesToLand("the check failed", "--check", "false")
	equal(t, "the runs", [2]int{phaseRuns(), projectRuns()}, [2]int{1, 1})

	p.sh("put moved")
	p.do("phase land 1")
	equal(t, "the runs on another tree", [2]int{phaseRuns(), projectRuns()}, [2]int{2, 2})
}

func TestAPhasesGateRunsAgainOnWhatWasCommittedSince(t *testing.T) {
	p := landingProject(t, 1)
	p.ok("phase", "update", "1", "--gate", "test:test ! -e breaks")
	p.taskTree("1").deliver("1", "new", "new")
	p.do("phase verify 1", "phase approve 1")
	p.sh("put breaks")
	p.refusesToLand("a gate of the landing failed")
}

func TestAnEditMadeDuringALandingsCheckStays(t *testing.T) {
	for _, ending := range []string{"false", "true"} {
		t.Run(ending, func(t *testing.T) {
			p := landingProject(t, 1)
			p.deliver("1", "poem", verse("1", "one"))
			head := p.git("rev-parse", "HEAD")
			equal(t, "it landed", p.run("phase", "land", "1", "--check", "echo theirs >> "+p.dir+"/poem; "+ending).Get("ok").Bool(), false)
			equal(t, "poem", p.content("poem"), verse("1", "one")+"theirs\n")
			equal(t, "HEAD", p.git("rev-parse", "HEAD"), head)
		})
	}
}

func TestALandingTakesNoConflictMarkersFromTheCheckout(t *testing.T) {
	p := landingProject(t, 1)
	p.withOrigin().sh("line 1 theirs; git commit -am words; git push")
	p.deliver("1", "poem", verse("1", "ours"))
	p.sh("git pull --rebase --autostash")
	p.refusesToLand("collides")

	p.do("task reopen 1 --body collides --severity minor", "task claim 1 --actor dev")
	p.refuses("invalid", "task update 1 --status review --actor dev", "not resolved: poem")
	p.git("add", "poem")
	p.refuses("invalid", "task update 1 --status review --actor dev", "conflict markers: poem")
	p.deliver("1", "poem", verse("1", "both"), "README.md", "License\n=======\n")
	p.do("phase land 1")
	equal(t, "poem", p.git("show", "HEAD:poem")+"\n", verse("1", "both"))
}

func TestAHookMayReformatTheLandingAndTheGatesRunAgain(t *testing.T) {
	p := landingProject(t, 1)
	p.deliver("1", "new", "lower")
	p.write(".env", "TOKEN=not-for-git")
	p.setHook("pre-commit", "printf UPPER > new; git add --all")
	p.setHook("commit-msg", `echo reworded > "$1"`)
	p.refusesToLand("the check failed", "--check", "grep lower new")
	landed := p.run("phase", "land", "1", "--check", "grep -i -e lower -e upper new")
	holds(t, landed.Result, "data.reformatted", `["new"]`, "data.commit", p.git("rev-parse", "HEAD"), "data.check.output", "UPPER\n")
	mentions(t, landed, "a commit hook changed these files: new")
	equal(t, "the commit", p.git("log", "-1", "--format=%s")+" "+p.lastChange()+" "+p.git("show", "HEAD:new"), "reworded A new UPPER")
	equal(t, "status", p.git("status", "--porcelain"), "?? .env")
}

func TestAHookMayNotBringOtherFiles(t *testing.T) {
	for name, hook := range map[string]string{"added": "echo x > extra", "edited": "echo x >> other", "removed": "rm new"} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t, 1)
			p.deliver("1", "new", "new", "poem", "edited")
			p.setHook("pre-commit", hook+"; git add --all")
			p.refusesToLand("nobody reviewed")
			p.git("checkout", "--quiet", "-b", "other-branch") // the landing tree has let go of main
			p.git("checkout", "--quiet", "main")
		})
	}
}

func TestHooksRunUnderARelativeHooksPath(t *testing.T) {
	p := landingProject(t, 1)
	p.script(".husky/_/pre-commit", "! grep forbidden new")
	p.write(".husky/_/.gitignore", "*")
	p.git("config", "core.hooksPath", ".husky/_")
	p.taskTree("1").deliver("1", "new", "forbidden")
	p.refusesToLand("the pre-commit hook failed")
	p.do("task reopen 1 --body hook --severity minor")
	p.taskTree("1").deliver("1", "new", "allowed")
	p.do("phase land 1")
}

func TestALandingIsSignedIfTheConfigSaysSo(t *testing.T) {
	p := landingProject(t, 1)
	p.git("config", "commit.gpgSign", "true")
	p.git("config", "gpg.program", "false")
	p.deliver("1", "new", "new")
	p.refusesToLand("could not be made")
	p.git("config", "gpg.program", p.script("../signer", `cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2; echo a-signature`))
	p.do("phase land 1")
	equal(t, "it is signed", strings.Contains(p.git("cat-file", "commit", "HEAD"), "gpgsig a-signature"), true)
}

func TestLandingOnABranchTouchesNoCheckout(t *testing.T) {
	p := landingProject(t, 1)
	p.do("phase create --plan p --title Two --deps 1 --gate test:./first", "task create --phase 2 Later")
	first := p.taskTree("1")
	first.script("first", "true")
	first.deliver("1")
	p.write("poem", "the lead is at work here")
	before := p.checkout()
	p.refusesToLand("is checked out at", "--branch", "main")
	p.refusesToLand("is checked out at", "--branch", "task-1")
	p.refusesToLand("not a name", "--branch", "a..b")
	holds(t, p.ok("phase", "land", "1", "--branch", "stint/p"), "branch", "stint/p")
	p.do("worktree cleanup task-1")

	// The next phase builds on it, though main lacks it.
	p.taskTree("2").deliver("2", "first", "#!/bin/sh\ntrue # edited\n")
	p.do("phase verify 2", "phase approve 2")
	p.refuses("invalid", "phase land 2 --branch elsewhere", "stint phase land 1 --branch elsewhere")
	p.do("phase land 2 --branch stint/p")
	equal(t, "the branch", p.git("log", "--format=%s", "main..stint/p"), "Land phase 2: Two\nLand phase 1: One")
	equal(t, "the checkout", p.checkout(), before)
}

func TestADetachedHeadGetsNoLanding(t *testing.T) {
	p := landingProject(t, 1)
	p.taskTree("1").deliver("1", "new", "new")
	p.git("checkout", "--quiet", "--detach")
	p.refusesToLand("detached")
}

func TestALandingThatCannotWriteItsFilesIsFinishedByTheNext(t *testing.T) {
	p := landingProject(t, 1)
	long := strings.Repeat("a line\n", 1000)
	p.taskTree("1").deliver("1", "other", "theirs", "poem", long, "z-last", "new")
	p.write(".git/info/attributes", "poem filter=full")
	p.git("config", "filter.full.required", "true")
	p.git("config", "filter.full.clean", "cat")
	p.git("config", "filter.full.smudge", "false")
	p.refuses("unavailable", "phase land 1", "finishes the job")
	p.git("config", "filter.full.smudge", "cat")
	p.write("poem", long[:100]) // as a full disk leaves it
	p.write("other", "edited since")
	finished := p.run("phase", "land", "1")
	holds(t, finished.Result, "data.resumed", "true")
	mentions(t, finished, "may lack its changes: other")
	equal(t, "the files", p.content("poem")+p.content("z-last")+p.content("other"), long+"new"+"edited since")
	equal(t, "status", p.git("status", "--porcelain"), "M other")
}

func TestTheSetupCommandPreparesEveryTreeOnceItIsTrusted(t *testing.T) {
	p := landingProject(t, 1)
	count, runs := p.counter("setups")
	p.write(".stint/worktree.json", `{"setup": "echo here > installed.log; echo made > made; `+count+`"}`)
	p.commitAll()
	p.refuses("invalid", "worktree setup --task 1", "stint trust --accept")
	p.shows("trust", "#.used_by", `[[".stint/worktree.json"]]`)
	equal(t, "runs before it is trusted", runs(), 0)
	p.trustAll()
	p.shows("worktree setup --task 1", "setup.exit_code", "0", "made", `["made"]`)
	tree := p.taskTree("1")
	equal(t, "runs on one base", runs(), 1)
	tree.deliver("1", "new", "new")
	equal(t, "the change", p.ownFiles("1"), `[["new",1,0]]`)
	p.ok("phase", "land", "1", "--check", "test -f installed.log && test -f made")
	equal(t, "the commit", p.lastChange(), "A new")
	p.do("worktree cleanup task-1")

	p.write(".stint/worktree.json", `{"setup": "echo no such package; exit 3"}`)
	p.trustAll()
	p.refuses("invalid", "worktree setup plain", "no such package")
}

func TestGateOutputIsStoredOnceWithoutSecrets(t *testing.T) {
	p := landingProject(t, 0)
	const fromEnvironment, fromFile = "made-up-4711", "made-up-0815"
	p.write(".git/info/exclude", ".env.mcp")
	p.write(".env.mcp", "# a comment\nexport KEY=\""+fromFile+"\"\n")
	gate := `printf '\033[31m%s\033[0m\n' "$API_TOKEN"; cat .env.mcp; echo plain-"$WORD"`
	p.ok("task", "create", "--phase", "1", "Gated", "--acceptance-check", gate)
	p.ok("phase", "update", "1", "--gate", "test:"+gate)
	p = p.with("API_TOKEN="+fromEnvironment, "WORD=unmasked")
	run := p.ok("task", "verify", "1").Get("verify")
	holds(t, run, "output", "")
	const masked = "\n***\n# a comment\nexport KEY=\"***\"\nplain-unmasked\n"
	equal(t, "the note has it masked", strings.HasSuffix(p.ok("note", "show", "1").Get("body").Str, masked), true)
	whole, err := os.ReadFile(run.Get("log").String())
	must(t, err)
	equal(t, "the local log has it whole", strings.Contains(string(whole), "\033[31m"+fromEnvironment), true)
	p.do("phase verify 1")

	stored := func(text string) int { return strings.Count(p.git("grep", "-h", "", stateRef), text) }
	equal(t, "the secrets in the store", stored("made-up")+stored(p.dir), 0)
	equal(t, "the copies of two runs' output", stored("plain-unmasked"), 2)
	p.shows("search plain-unmasked", "#.kind", `["note","note"]`)
	p.do("note delete 1", "note delete 2")
	equal(t, "the copies once the notes are deleted", stored("plain-unmasked"), 0)
	p.do("phase verify 1", "plan delete p --force", "doctor")
}
