//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const poem = "1\n2\n3\n4\n5\n6\n7\n8\n9\n"

// landingProject has some committed files, and one phase with that many tasks.
func landingProject(t *testing.T, tasks int) place {
	t.Helper()
	t.Parallel()
	p := newProject(t)
	for _, name := range []string{"poem", "old", "other"} {
		p.write(name, poem)
	}
	p.write(".gitignore", "*.log\n")
	p.commitAll()
	p.ok("plan", "create", "--title", "P", "--status", "approved")
	p.ok("phase", "create", "--plan", "p", "--title", "One")
	for i := range tasks {
		p.ok("task", "create", "--phase", "1", fmt.Sprint("Task ", i+1))
	}
	return p
}

func (p place) commitAll() {
	p.t.Helper()
	p.git("add", "--all")
	p.git("commit", "--quiet", "--message", "by hand")
}

func (p place) content(name string) string {
	data, _ := os.ReadFile(filepath.Join(p.dir, name))
	return string(data)
}

func (p place) remove(name string) { must(p.t, os.RemoveAll(filepath.Join(p.dir, name))) }

func (p place) setHook(name, script string) {
	p.write(".git/hooks/"+name, "#!/bin/sh\n"+script+"\n")
	must(p.t, os.Chmod(filepath.Join(p.dir, ".git/hooks", name), 0o755))
}

// handIn does a task by writing files, given as names and contents, and hands it off.
func (p place) handIn(id string, files ...string) {
	p.t.Helper()
	p.run("task", "claim", id, "--actor", "dev") // it may hold the task already
	for ; len(files) > 0; files = files[2:] {
		p.write(files[0], files[1])
	}
	p.ok("task", "link", "add", id, "--changed", "--actor", "dev")
	p.ok("task", "update", id, "--status", "review", "--actor", "dev")
}

// deliver is handIn with an approval.
func (p place) deliver(id string, files ...string) {
	p.t.Helper()
	p.handIn(id, files...)
	p.ok("task", "approve", id)
}

// checkout describes HEAD, the index and the files.
func (p place) checkout() string {
	return p.git("rev-parse", "HEAD") + p.git("ls-files", "--stage") + p.git("status", "--porcelain", "--untracked-files=all", "--ignored") + p.git("diff", "--full-index")
}

// refusesToLand checks that a landing fails for a reason, and changes nothing.
func (p place) refusesToLand(reason string, flags ...string) reply {
	p.t.Helper()
	before := p.checkout()
	r := p.fails("invalid", append([]string{"phase", "land", "1"}, flags...)...)
	if !strings.Contains(r.Get("error").String(), reason) {
		p.t.Errorf("the refusal does not say %q: %s", reason, r.stdout)
	}
	equal(p.t, "the checkout after a refusal", p.checkout(), before)
	return r
}

func (p place) lastChange() string {
	return strings.ReplaceAll(p.git("-c", "core.quotePath=false", "show", "--format=", "--name-status", "--no-renames"), "\t", " ")
}

func verse(lines ...string) string { return strings.NewReplacer(lines...).Replace(poem) }

func TestLandTakesExactlyTheLinkedFiles(t *testing.T) {
	p := landingProject(t, 2)
	p.ok("task", "create", "--phase", "1", "Commit it", "--role", "commit")
	p.git("mv", "old", "né w")
	p.write("debug.log", "ignored")
	p.git("init", "--quiet", "nested")
	p.ok("task", "link", "add", "1", "--kind", "file", "--value", "debug.log")
	for _, path := range []string{"../outside", "/absolute"} {
		mentions(t, p.fails("invalid", "task", "link", "add", "1", "--kind", "file", "--value", path), "leads out")
	}
	p.handIn("1", "poem", verse("1", "one"), "-rf", "dash", "[a]*", "glob")
	p.refusesToLand("unfinished tasks: 1, 2")
	p.ok("task", "approve", "1")
	p.ok("task", "abandon", "2", "--reason", "no need")

	issue := p.ok("issue", "open", "--task", "1", "--kind", "blocker", "--severity", "blocker", "--body", "wait").Get("id").String()
	p.refusesToLand("open blockers")
	p.ok("issue", "resolve", issue, "--body", "fine")
	p.write("other", "a stray")
	equal(t, "strays", p.refusesToLand("modified here").Get("data.files").Raw, `["other"]`)
	p.git("checkout", "other")

	p.write("a-match-for-the-glob", "untracked")
	p.write("staged", "unrelated")
	p.git("add", "staged")
	before := p.checkout()
	equal(t, "the dry run", p.ok("phase", "land", "1", "--dry-run").Get("files").Raw, `["-rf","[a]*","né w","old","poem"]`)
	equal(t, "the checkout after a dry run", p.checkout(), before)

	p.setHook("pre-commit", "git diff --cached --name-only > "+p.dir+"/.git/seen; git branch --show-current >> "+p.dir+"/.git/seen")
	commit := p.sub("deep").ok("phase", "land", "1", "--message", "#1 is done", "--check", "test -f poem").Get("commit").String()
	equal(t, "HEAD", p.git("log", "-1", "--format=%H %s"), commit+" #1 is done")
	equal(t, "the commit", p.lastChange(), "A -rf\nA [a]*\nA né w\nD old\nM poem")
	equal(t, "the hook saw poem, on main", strings.HasSuffix(p.content(".git/seen"), "poem\nmain\n"), true)
	equal(t, "status", p.git("status", "--porcelain"), "A  staged\n?? a-match-for-the-glob\n?? nested/")
	for _, id := range []string{"1", "2", "3"} {
		equal(t, "the link", p.ok("task", "link", "list", id).Get(`#(kind=="commit").value`).String(), commit)
	}
	equal(t, "the committer's task", p.ok("task", "show", "3", "--bare").Get("status").String(), "done")
	equal(t, "the plan", p.ok("plan", "show", "p").Get("outcome").String(), "completed")
	equal(t, "the refs of changes", p.git("for-each-ref", "refs/stint-local/work"), "")
	p.refusesToLand("has landed")
	p.fsck()
}

func TestLandGathersWhatWasReviewed(t *testing.T) {
	p := landingProject(t, 3)
	a, b := p.worktree("a"), p.worktree("b")
	p.write("other", "main moves on")
	p.commitAll()
	p.ok("task", "update", "1", "--scope", "poem")
	a.write("a", "committed on the branch")
	a.write("z.log", "tracked on purpose")
	a.git("add", "--force", "z.log")
	a.commitAll()
	a.write("poem", verse("1", "one"))
	equal(t, "out of scope", a.ok("task", "link", "add", "1", "--changed").Get("out_of_scope").Raw, `["a","z.log"]`)
	index := a.git("ls-files", "--stage")
	a.deliver("1")
	equal(t, "the author's index", a.git("ls-files", "--stage"), index)
	a.write("a", "edited after the review")
	b.remove("old")
	b.deliver("2", "poem", verse("9", "nine"), "old/new", "a directory now")
	p.deliver("3", "poem", verse("5", "five"))
	p.git("worktree", "remove", "--force", a.dir)
	p.git("gc", "--quiet", "--prune=now")

	ownLines := func() {
		t.Helper()
		diff := b.ok("task", "diff", "1")
		equal(t, "files", diff.Get("files.#.path").Raw, `["a","poem","z.log"]`)
		patch := diff.Get("diff").String()
		equal(t, "only its own lines in "+patch, strings.Contains(patch, "+one") && !strings.Contains(patch, "+nine"), true)
	}
	ownLines()
	p.write("a", "mine")
	p.refusesToLand("in the way")
	p.remove("a")
	p.write("z.log", "ignored, and mine")
	p.refusesToLand("in the way")
	p.remove("z.log")
	equal(t, "the check's status", p.refusesToLand("check", "--check", "grep nine poem && exit 7").Get("data.check.exit_code").Int(), 7)
	p.setHook("pre-commit", "echo spoiled >> poem; git add poem; echo not today; exit 1")
	p.refusesToLand("not today")
	p.remove(".git/hooks")

	p.ok("phase", "land", "1", "--check", "grep one poem && grep five poem && grep nine poem")
	equal(t, "the commit", p.lastChange(), "A a\nD old\nA old/new\nM poem\nA z.log")
	equal(t, "poem", p.content("poem"), verse("1", "one", "5", "five", "9", "nine"))
	equal(t, "a", p.content("a"), "committed on the branch")
	equal(t, "status", p.git("status", "--porcelain"), "")
	ownLines()

	// The old tree still has the old work, and only the new lands.
	p.ok("task", "reopen", "2", "--body", "shout", "--severity", "minor")
	b.deliver("2", "poem", verse("9", "NINE"))
	p.ok("phase", "land", "1")
	equal(t, "the second commit", p.lastChange(), "M poem")
	equal(t, "poem", p.content("poem"), verse("1", "one", "5", "five", "9", "NINE"))
	p.fsck()
}

func TestLandNamesACollision(t *testing.T) {
	p := landingProject(t, 2)
	p.worktree("a").deliver("1", "poem", verse("5", "five"), "a", "a")
	p.worktree("b").deliver("2", "poem", verse("5", "V"))
	equal(t, "the collision", p.refusesToLand("collides").Get("data").Raw, `{"tasks":[1,2],"files":["poem"]}`)
}

func TestTasksInOneTreeKeepTheirOwnDifference(t *testing.T) {
	p := landingProject(t, 2)
	a := p.worktree("a")
	a.handIn("2", "new", "first\n", "mine", "2")
	a.write("new", "first\nsecond\n")
	holds(t, a.ok("task", "link", "add", "1", "--changed"), "links.#", "0", "not_linked", `["new"]`) // an open task links it
	a.do("task link add 1 --kind file --value new")
	a.deliver("1")
	equal(t, "the later task", p.ok("task", "diff", "1").Get("files.#.[path,added]").Raw, `[["new",1]]`)
	p.ok("task", "reject", "2", "--body", "more")
	a.write("mine", "two")
	p.ok("task", "update", "2", "--status", "review", "--actor", "lead") // on its behalf, from a tree with none of its work
	p.ok("task", "approve", "2")
	p.ok("phase", "land", "1")
	equal(t, "the files", p.content("new")+p.content("mine"), "first\nsecond\ntwo")
}

func TestLandWaitsForInheritedWork(t *testing.T) {
	p := landingProject(t, 1)
	p.ok("phase", "create", "--plan", "p", "--title", "Two")
	p.ok("task", "create", "--phase", "2", "Earlier")
	a := p.worktree("a")
	a.deliver("2", "poem", verse("1", "one"))
	a.deliver("1", "poem", verse("1", "one", "9", "nine"))
	p.refusesToLand("builds on the work of task 2")
	p.ok("phase", "land", "2")
	p.ok("phase", "land", "1")
	equal(t, "poem", p.content("poem"), verse("1", "one", "9", "nine"))
}

func TestLandBringsBackWorkThatLeftTheCheckout(t *testing.T) {
	p := landingProject(t, 2)
	p.deliver("1", "poem", verse("1", "one"))
	p.git("checkout", "poem")
	p.deliver("2", "new", "new")
	p.do("phase land 1")
	equal(t, "the commit", p.lastChange(), "A new\nM poem")
	equal(t, "poem", p.content("poem"), verse("1", "one"))
}

func TestRecordLinksASquashMerge(t *testing.T) {
	p := landingProject(t, 1)
	a := p.worktree("a")
	a.deliver("1", "poem", verse("1", "one"))
	a.commitAll()
	p.refusesToLand("not in the history", "--record", "a")
	p.refusesToLand("names no commit", "--record", "--all")
	p.git("merge", "--quiet", "--squash", "a")
	p.commitAll()
	p.refusesToLand("nothing to land")
	head := p.git("rev-parse", "HEAD")
	p.ok("phase", "land", "1", "--record", "main")
	equal(t, "the link", p.ok("task", "link", "list", "1").Get("1.value").String(), head)
	equal(t, "HEAD", p.git("rev-parse", "HEAD"), head)
	equal(t, "the refs of changes", p.git("for-each-ref", "refs/stint-local/work"), "")
}

func TestLandRefusesWhatChangedDuringItsCheck(t *testing.T) {
	p := landingProject(t, 1)
	p.worktree("a").deliver("1", "new", "new")
	p.fails("conflict", "phase", "land", "1", "--check", "git -C "+p.dir+" commit --quiet --allow-empty --message meanwhile")
	equal(t, "a second landing", p.fails("invalid", "phase", "land", "1", "--check", "stint phase land 1").Get("data.check.output|@fromstr|code").String(), "conflict")
	p.write(".git/MERGE_HEAD", p.git("rev-parse", "HEAD"))
	p.refusesToLand("under way")
	p.remove(".git/MERGE_HEAD")
	p.refusesToLand("unfinished", "--check", "stint task reopen 1 --body wait")
}

func TestAKilledLandingIsFinishedOrLeavesNothing(t *testing.T) {
	p := landingProject(t, 1)
	p.worktree("a").deliver("1", "new", "new", "poem", verse("1", "one"))
	before, head := p.checkout(), p.git("rev-parse", "HEAD")
	p = p.with("TMPDIR=" + p.sub("../tmp").dir)
	equal(t, "the status", p.run("phase", "land", "1", "--check", "kill -9 $PPID").exit, -1)
	equal(t, "the checkout after a kill", p.checkout(), before)
	p.fails("invalid", "phase", "land", "1", "--check", "false")
	equal(t, "the checkout", p.checkout(), before)

	p.setHook("post-commit", `kill -9 "$LANDER"`)
	equal(t, "the status", p.finish(p.command("sh", "-c", "LANDER=$$ exec stint phase land 1")).exit, -1)
	p.remove(".git/hooks")
	landed := p.ok("phase", "land", "1")
	equal(t, "resumed", landed.Get("resumed").Bool(), true)
	equal(t, "the new commits", p.git("rev-list", head+"..HEAD"), landed.Get("commit").String())
	equal(t, "the link", p.ok("task", "link", "list", "1").Get("2.value").String(), landed.Get("commit").String())
	equal(t, "status", p.git("status", "--porcelain"), "")
}

func TestLandMakesTheFirstCommit(t *testing.T) {
	t.Parallel()
	p := newPlace(t)
	p.git("init", "--quiet", "--object-format=sha256")
	p.ok("init", "--no-scaffold")
	p.ok("task", "create", "Begin")
	p.write("src/main.c", "int main;")
	p.ok("task", "link", "add", "1", "--kind", "file", "--value", "./src/")
	p.ok("task", "done", "1")
	p.ok("phase", "land", "1")
	equal(t, "the commit", p.lastChange(), "A src/main.c")
	equal(t, "status", p.git("status", "--porcelain"), "")
}

func TestLandTakesChangesOfKind(t *testing.T) {
	p := landingProject(t, 1)
	for _, name := range []string{"to-link/f", "to-file/f", "target/f", ":(glob)*", "line\nbreak"} {
		p.write(name, "before")
	}
	p.commitAll()
	a := p.worktree("a")
	a.remove("to-link")
	a.remove("to-file")
	must(t, os.Symlink("target", filepath.Join(a.dir, "to-link")))
	must(t, os.Chmod(filepath.Join(a.dir, "poem"), 0o755))
	a.deliver("1", "to-file", "\x00binary", ":(glob)*", "after", "line\nbreak", "after", "target/f", "after")
	p.refusesToLand("check", "--check", "false")
	p.ok("phase", "land", "1")
	a.commitAll()
	equal(t, "the tree", p.git("rev-parse", "HEAD^{tree}"), a.git("rev-parse", "HEAD^{tree}"))
	equal(t, "status", p.git("status", "--porcelain"), "")
}

// taskTree sets up a task's worktree, or refreshes it.
func (p place) taskTree(id string) place {
	p.t.Helper()
	p.dir = p.ok("worktree", "setup", "--task", id).Get("path").String()
	return p
}

func TestACollisionIsResolvedInTheTasksTree(t *testing.T) {
	p := landingProject(t, 2)
	a, b := p.taskTree("1"), p.taskTree("2")
	a.deliver("1", "poem", verse("5", "five"))
	b.deliver("2", "poem", verse("5", "V"), "b", "b")
	p.refusesToLand("collides")
	b.refusesToLand("worktree of task 2")
	p.ok("task", "reopen", "2", "--body", "collides", "--severity", "minor")
	p.ok("task", "dep", "add", "2", "--on", "1")
	equal(t, "conflicts", p.ok("worktree", "setup", "--task", "2").Get("conflicts").Raw, `["poem"]`)
	marked := b.content("poem")
	equal(t, "both sides in "+marked, strings.Contains(marked, "five\n") && strings.Contains(marked, "V\n"), true)
	p.do("task claim 2 --actor dev")
	mentions(t, b.fails("invalid", "task", "update", "2", "--status", "review", "--actor", "dev"), "conflict markers: poem")
	b.deliver("2", "poem", verse("5", "five V"))
	p.ok("phase", "land", "1")
	equal(t, "the files", p.content("poem")+p.content("b"), verse("5", "five V")+"b")
}

func TestATasksTreeKeepsItsCommitsAcrossRefreshAndRebuild(t *testing.T) {
	p := landingProject(t, 2)
	p.ok("task", "dep", "add", "2", "--on", "1")
	p.taskTree("1").deliver("1", "poem", verse("1", "one"))
	b := p.taskTree("2")
	b.write("b", "committed\n")
	b.commitAll()
	own := b.git("rev-parse", "HEAD")
	b.handIn("2", "b", "committed, then edited\n", "poem", verse("1", "one", "9", "nine"))
	p.ok("task", "reject", "2", "--body", "again")

	// The dependency changes, the main branch moves, and the tree is lost.
	p.ok("task", "reopen", "1", "--body", "shout", "--severity", "minor")
	p.taskTree("1").deliver("1", "poem", verse("1", "ONE"))
	p.write("other", "main moves on")
	p.commitAll()
	for _, lost := range []bool{false, true} {
		if lost {
			p.git("worktree", "remove", "--force", b.dir)
		}
		b = p.taskTree("2")
		equal(t, "the files", b.content("poem")+b.content("b")+b.content("other"), verse("1", "ONE", "9", "nine")+"committed, then edited\nmain moves on")
		equal(t, "status", b.git("status", "--porcelain"), "M b\n M poem")
		b.git("merge-base", "--is-ancestor", own, "HEAD")
	}
	b.deliver("2")
	equal(t, "its own difference", p.ok("task", "diff", "2").Get("files.#.[path,added]").Raw, `[["b",1],["poem",1]]`)
	p.ok("phase", "land", "1")
	equal(t, "the commit", p.lastChange(), "A b\nM poem")
	equal(t, "poem", p.content("poem"), verse("1", "ONE", "9", "nine"))
}

func TestLandInASparseCheckout(t *testing.T) {
	p := landingProject(t, 1)
	p.write("far/old", "before")
	p.commitAll()
	p.worktree("a").deliver("1", "far/old", "after", "far/new", "new", "near/new", "new")
	p.git("sparse-checkout", "set", "near")
	p.refusesToLand("check", "--check", "false")
	p.ok("phase", "land", "1")
	equal(t, "the commit", p.lastChange(), "A far/new\nM far/old\nA near/new")
	equal(t, "status", p.git("status", "--porcelain"), "")
}

func TestLandWaitsForAMomentaryIndexLock(t *testing.T) {
	p := landingProject(t, 1)
	p.deliver("1", "new", "x")
	p.write(".git/index.lock", "")
	p.fails("unavailable", "phase", "land", "1")
	p.remove(".git/index.lock")
	p.setHook("reference-transaction", `[ "$1" = committed ] || exit 0; touch .git/index.lock; (sleep 0.3; rm .git/index.lock) >/dev/null 2>&1 &`)
	p.ok("phase", "land", "1")
	equal(t, "git status", p.git("status", "--porcelain"), "")
}
