//go:build unix

package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// at returns the place with git's clock moved.
func (p place) at(offset time.Duration) place {
	return p.with(fmt.Sprintf("GIT_COMMITTER_DATE=@%d +0000", time.Now().Add(offset).Unix()))
}

func (p place) ownFiles(id string) string {
	p.t.Helper()
	return p.ok("task", "diff", id).Get("files.#.[path,added,deleted]").Raw
}

func TestATaskOnAFreshBranchDoesNotUndoTheLast(t *testing.T) {
	p := landingProject(t, 3)
	a := p.worktree("a")
	for _, task := range [][]string{{"1", "1", "one"}, {"2", "9", "nine"}, {"3", "9", "IX"}} {
		a.git("checkout", "--quiet", "-b", "task-"+task[0], "main")
		a.deliver(task[0], "poem", verse(task[1:]...))
		a.commitAll()
		equal(t, "its own lines", p.ownFiles(task[0]), `[["poem",1,1]]`)
	}
	p.refusesToLand("collides")
	p.do("task reopen 3 --body twice --severity minor", "task abandon 3 --reason twice", "phase land 1")
	equal(t, "poem", p.content("poem"), verse("1", "one", "9", "nine"))
}

func TestATaskMayUndoPartOfTheLast(t *testing.T) {
	p := landingProject(t, 2)
	a := p.worktree("a")
	a.deliver("1", "poem", verse("1", "one", "5", "debug"), "scratch", "x")
	a.remove("scratch")
	a.do("task link add 2 --kind file --value scratch")
	a.deliver("2", "poem", verse("1", "one"))
	p.ok("phase", "land", "1")
	equal(t, "the commit", p.lastChange(), "M poem")
	equal(t, "poem", p.content("poem"), verse("1", "one"))
}

func TestEarlierWorkStaysItsAuthorsWhenHeadMoves(t *testing.T) {
	p := landingProject(t, 3)
	for _, id := range []string{"1", "2", "3"} {
		p.deliver(id, "file"+id, "new\n")
		equal(t, "its own files", p.ownFiles(id), `[["file`+id+`",1,0]]`)
		p.git("commit", "--quiet", "--allow-empty", "--message", "main moves on")
	}
}

func TestWorkThatWasRevertedIsReviewedAgain(t *testing.T) {
	p := landingProject(t, 1)
	p.deliver("1", "poem", verse("1", "one"))
	p.do("phase land 1", "task reopen 1 --body broke --severity minor")
	p.git("revert", "--no-edit", "HEAD")
	p.deliver("1", "poem", verse("1", "one"))
	equal(t, "its own lines", p.ownFiles("1"), `[["poem",1,1]]`)
}

func TestLandRefusesWorkThatIsPartlyStashed(t *testing.T) {
	p := landingProject(t, 2)
	p.deliver("1", "poem", verse("1", "one"), "new", "untracked, so it stays")
	p.git("stash", "--quiet")
	p.deliver("2", "poem", verse("9", "nine"))
	equal(t, "the files", p.refusesToLand("no longer here").Get("data.files").Raw, `["poem"]`)
	p.write("poem", verse("1", "one!", "9", "nine"))
	p.ok("phase", "land", "1")
}

func TestASnapshotHasWhatWasCommittedOnMainSinceTheClaim(t *testing.T) {
	p := landingProject(t, 1)
	p.do("task claim 1 --actor dev", "task create --phase 1 Other", "phase create --plan p --title Two", "task create --phase 2 Beside")
	later := p.at(time.Hour)
	p.write("poem", verse("1", "one"))
	later.commitAll()
	p.worktree("a").deliver("3", "poem", verse("1", "one", "5", "five"), "theirs", "landed meanwhile")
	later.ok("phase", "land", "2")
	p.write("new", "new\n")
	later.commitAll()
	p.deliver("1")
	equal(t, "its own lines", p.ownFiles("1"), `[["new",1,0],["poem",1,1]]`)
	p.do("task abandon 2 --reason unneeded")
	p.refusesToLand("nothing to land")
	p.do("phase land 1 --record HEAD", "plan close p --no-coverage none")
}

func TestARebaseOnTheRemoteIsNotTheTasksWork(t *testing.T) {
	p := landingProject(t, 1)
	a, ahead := p.worktree("a"), p.worktree("ahead")
	ahead.write("other", "pushed by someone else")
	ahead.commitAll()
	p.git("branch", "--set-upstream-to", "ahead")
	a.git("rebase", "--quiet", "ahead")
	a.deliver("1", "new", "new\n")
	equal(t, "its own files", p.ownFiles("1"), `[["new",1,0]]`)
}

func TestAHandOffSaysWhenItTakesNothing(t *testing.T) {
	p := landingProject(t, 2)
	a := p.worktree("a")
	a.write("poem", verse("1", "one"))
	a.do("task claim 1", "task claim 2", "task link add 2 --changed")
	mentions(t, a.run("task", "update", "1", "--status", "review"), "not linked")
	mentions(t, p.run("task", "update", "2", "--status", "review"), "the snapshot is empty")
}

func TestAStrictLandingTakesNoAbandonedLines(t *testing.T) {
	p := landingProject(t, 2)
	p.do("plan update p --evidence strict", "task update 2 --changelog fixed:poem")
	p.handIn("1", "poem", verse("1", "never approved"))
	p.deliver("2", "poem", verse("1", "never approved", "9", "nine"))
	p.do("task abandon 1 --reason wrong")
	p.refusesToLand("unlanded edits of task 1")
	p.do("task reopen 2 --body mixed --severity minor")
	p.deliver("2", "poem", verse("9", "nine"))
	p.do("phase land 1")
}

func TestALandingDropsOldSnapshotsThatNoTaskNeeds(t *testing.T) {
	p := landingProject(t, 4)
	old := p.worktree("a").at(-1000 * time.Hour)
	old.handIn("1", "deleted long after", "x")
	old.handIn("2", "abandoned just now", "x")
	p.worktree("b").handIn("3", "made just now", "x")
	p.deliver("4", "landed", "x")
	p.do("task delete 1", "task abandon 2 --reason unneeded", "task delete 3", "phase land 1")
	equal(t, "the tasks with snapshots", p.git("for-each-ref", "--format=%(subject)", "refs/stint-local/work"), "Task 2: Task 2\nTask 3: Task 3")
}

func TestTheChangeMapCountsLandedWorkOnce(t *testing.T) {
	p := landingProject(t, 1)
	a := p.worktree("a")
	a.deliver("1", "new", "1\n2\n")
	a.commitAll()
	once := func(commit string) {
		t.Helper()
		p.do("task link add 1 --kind commit --value " + commit)
		p.shows("changelog --plan p --format json", "change_map.commits", "1", "change_map.additions", "2", "change_map.tasks.0.additions", "2")
	}
	p.do("phase land 1")
	once(a.git("rev-parse", "HEAD"))
	p.git("commit", "--quiet", "--amend", "--message", "reworded")
	once(p.git("rev-parse", "HEAD"))
}

func TestLandKeepsWhatAHookRewrote(t *testing.T) {
	p := landingProject(t, 1)
	p.worktree("a").deliver("1", "new", "lower")
	p.setHook("pre-commit", "printf UPPER > new; git add new")
	p.setHook("commit-msg", `echo reworded > "$1"`)
	r := p.run("phase", "land", "1")
	equal(t, "the commit in "+r.stdout, r.Get("data.commit").String(), p.git("rev-parse", "HEAD"))
	equal(t, "the file", p.git("show", "HEAD:new"), "UPPER")
	equal(t, "status", p.git("status", "--porcelain"), "")
}

func TestTwoLiveClonesVerifyAndLand(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.founder(2), tm.member("bob")
	ann.do("task update 1 --acceptance-check ls", "task claim 1")
	ann.write("hers", "hers")
	ann.do("task link add 1 --changed", "task verify 1 --transition review")
	mentions(t, bob.fails("invalid", "task", "verify", "1", "--cmd", "true"), "another clone")
	bob.do("task reject 1 --body again")
	ann.do("task verify 1 --transition review")
	bob.write("hers", "hers")
	mentions(t, bob.run("task", "verify", "1"), "trust")
	bob.do("task verify 1 --cmd true --transition done", "task abandon 2 --reason unneeded")
	bob.remove("hers")
	mentions(t, bob.fails("invalid", "phase", "land", "1"), "another clone")

	// A reopen in the other clone during the check stops the landing.
	head := ann.git("for-each-ref", "refs/heads")
	reopen := fmt.Sprintf("cd '%s' && stint task reopen 1 --body wait --severity minor", bob.dir)
	mentions(t, ann.fails("invalid", "phase", "land", "1", "--check", reopen), "unfinished")
	equal(t, "the branches", ann.git("for-each-ref", "refs/heads"), head)
	ann.do("task claim 1", "task verify 1 --transition review")
	bob.do("task approve 1")
	commit := ann.ok("phase", "land", "1").Get("commit").String()
	equal(t, "the commit", ann.lastChange(), "A hers")
	equal(t, "the other clone knows", strings.Contains(bob.fails("invalid", "phase", "land", "1").stdout, commit), true)
}

func TestAResetInATasksTreeDoesNotUndoItsDependency(t *testing.T) {
	p := landingProject(t, 2)
	p.do("task dep add 2 --on 1")
	p.taskTree("1").deliver("1", "poem", verse("1", "one"), "new", "new")
	b := p.taskTree("2")
	b.git("reset", "--quiet", "--hard", "main")
	b.handIn("2", "poem", verse("9", "nine"))
	equal(t, "its own lines", p.ownFiles("2"), `[["poem",1,1]]`)

	// With the work back on its branch, to remove a file is the task's own change.
	p.do("task reject 2 --body again")
	equal(t, "the refreshed tree", p.taskTree("2").content("poem"), verse("1", "one", "9", "nine"))
	b.remove("new")
	mentions(t, b.run("task", "update", "2", "--status", "review", "--actor", "dev"), "undoes earlier work in these files: new")
	p.do("task approve 2", "phase land 1")
	equal(t, "the commit", p.lastChange(), "M poem")
	equal(t, "poem", p.content("poem"), verse("1", "one", "9", "nine"))
}

func TestRecordRefusesACommitThatLacksAFile(t *testing.T) {
	p := landingProject(t, 1)
	p.worktree("a").deliver("1", "poem", verse("1", "one"), "forgotten", "new")
	p.write("poem", verse("1", "one, as resolved by hand"))
	p.commitAll()
	p.refusesToLand("does not hold", "--record", "HEAD")
	p.do("task link remove 1", "phase land 1 --record HEAD")
}

func TestAHandOffCostsTheSameAfterManyOthers(t *testing.T) {
	p := landingProject(t, 4)
	var calls []int
	for _, id := range []string{"1", "2", "3", "4"} {
		p.with("GIT_TRACE="+p.dir+"/.git/trace"+id).handIn(id, "file"+id, "new", "poem", p.content("poem")+id+"\n")
		calls = append(calls, strings.Count(p.content(".git/trace"+id), "built-in: git"))
	}
	equal(t, "calls of git", calls[3], max(calls[2], 1))
}
