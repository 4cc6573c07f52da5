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

func TestLandTakesNoEditMadeSinceTheHandOff(t *testing.T) {
	p := landingProject(t, 1)
	p.deliver("1", "poem", verse("1", "one"), "new", "as reviewed")
	p.write("poem", verse("1", "one, and then some"))
	equal(t, "the files", p.refusesToLand("modified here").Get("data.files").Raw, `["poem"]`)
	p.git("stash", "--quiet")
	p.write("new", "edited since")
	p.refusesToLand("in the way")
	p.remove("new")
	p.do("phase land 1")
	equal(t, "the files", p.content("poem")+p.content("new"), verse("1", "one")+"as reviewed")
}

func TestWorkThatWasCommittedByHandIsRecorded(t *testing.T) {
	p := landingProject(t, 2)
	p.deliver("1", "poem", verse("1", "one"))
	p.deliver("2", "poem", verse("1", "ONE")) // so no commit holds the first change by itself
	p.commitAll()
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
	a.do("task claim 1", "task claim 2", "task link add 2 --kind file --value other")
	mentions(t, a.run("task", "update", "1", "--status", "review"), "not linked")
	mentions(t, p.run("task", "update", "2", "--status", "review"), "the change is empty")
}

func TestALandingTakesNoLinesOfARejectedOrAbandonedTask(t *testing.T) {
	for name, ending := range map[string][]string{
		"rejected":  {"task reject 2 --body never"},
		"abandoned": {"task abandon 2 --reason wrong"},
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t, 1)
			p.do("phase create --plan p --title Two", "task create --phase 2 Bad")
			p.deliver("1", "poem", verse("1", "good"))
			p.handIn("2", "poem", verse("1", "good", "9", "bad"))
			p.do(ending...)
			p.refusesToLand("modified here")
			before := p.checkout()
			p.do("phase land 1 --branch aside")
			equal(t, "the checkout", p.checkout(), before)
			equal(t, "what landed", p.git("show", "aside:poem")+"\n", verse("1", "good"))
		})
	}
}

func TestAChangeOnAnAbandonedOneLandsWithoutIt(t *testing.T) {
	p := landingProject(t, 2)
	a := p.worktree("a")
	a.handIn("1", "poem", verse("1", "never approved"))
	a.do("task link add 2 --kind file --value poem")
	a.deliver("2", "poem", verse("1", "never approved", "9", "nine"))
	p.do("task abandon 1 --reason wrong", "phase land 1")
	equal(t, "poem", p.content("poem"), verse("9", "nine"))
}

func TestAChangeIsKeptFor30DaysAfterNoTaskNeedsIt(t *testing.T) {
	p := landingProject(t, 3)
	p.do("phase create --plan p --title Two", "task create --phase 2 Waiting")
	changes := map[string]string{}
	for _, id := range []string{"1", "2", "3", "4"} {
		p.worktree("tree"+id).handIn(id, "file"+id, "x")
		changes[id] = p.ok("task", "diff", id).Get("commit").String()
	}
	p.do("task delete 1 --admin", "task abandon 2 --reason unneeded", "task approve 3", "phase land 1")
	refs := func(id string) string {
		return p.git("for-each-ref", "--format=%(refname:rstrip=2)", "--points-at", changes[id])
	}
	for id, want := range map[string]string{"1": "kept", "2": "kept", "3": "kept", "4": "work"} {
		equal(t, "the ref of task "+id, refs(id), "refs/stint-local/"+want)
	}

	p.git("gc", "--quiet")
	for _, id := range []string{"1", "3"} {
		p.git("update-ref", "-d", p.git("for-each-ref", "--format=%(refname)", "--points-at", changes[id]))
		p.git("update-ref", fmt.Sprintf("refs/stint-local/kept/%d/%s", time.Now().AddDate(0, 0, -31).Unix(), changes[id]), changes[id])
	}
	p.do("task approve 4", "phase land 2")
	equal(t, "the refs after 31 days", refs("1")+refs("2")+refs("3"), "refs/stint-local/kept")
	p.cachesHold()
}

func TestAPhaseLandsAgainAfterItsCommitWasResetAway(t *testing.T) {
	p := landingProject(t, 1)
	p.taskTree("1").deliver("1", "poem", verse("1", "precious"))
	p.do("phase land 1", "worktree cleanup task-1")
	p.sh("git reset --hard HEAD~; put meanwhile; git reflog expire --expire=all --all; git gc --prune=now")
	again := p.ok("phase", "land", "1").Get("commit").String()
	equal(t, "poem", p.content("poem"), verse("1", "precious"))
	p.shows("task link list 1", `#(kind=="commit")#.value`, `["`+again+`"]`)

	// A reopened task's tree has it too, and both changes land together.
	p.sh("git reset --hard HEAD~")
	p.do("task reopen 1 --body more --severity minor")
	tree := p.taskTree("1")
	equal(t, "its tree", tree.content("poem"), verse("1", "precious"))
	tree.deliver("1", "poem", verse("1", "PRECIOUS"))
	p.do("phase land 1", "issue resolve 1", "plan close p --no-coverage none")
	equal(t, "poem", p.content("poem"), verse("1", "PRECIOUS"))
}

func TestALandingThatWasRebasedStaysLanded(t *testing.T) {
	p := landingProject(t, 1)
	p.withOrigin().sh("put theirs; git push")
	p.do("phase create --plan p --title Two", "task create --phase 2 Later --deps 1")
	p.taskTree("1").deliver("1", "new", "new\n")
	p.do("phase land 1")
	p.sh("git pull --rebase; git rm new; git commit -m 'not needed'")
	p.refusesToLand("has landed")
	tree := p.taskTree("2")
	equal(t, "the file that was removed on purpose", tree.content("new"), "")
	tree.deliver("2", "later", "later")
	p.do("phase land 2")
	equal(t, "the commit", p.lastChange(), "A later")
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

func TestAChangeThatUndoesItsDependencySaysSo(t *testing.T) {
	p := landingProject(t, 2)
	p.do("task dep add 2 --on 1", "task update 2 --scope poem")
	p.taskTree("1").deliver("1", "poem", verse("1", "one"), "new", "new")
	p.do("task claim 2 --actor dev")
	b := p.taskTree("2")
	b.remove("new")
	handedOff := b.run("task", "update", "2", "--status", "review", "--actor", "dev")
	mentions(t, handedOff, "undoes earlier work in these files: new")
	mentions(t, handedOff, "outside the task's scope: new")
	p.shows("task diff 2", "out_of_scope", `["new"]`)
	p.do("task approve 2", "phase land 1")
	equal(t, "the commit", p.lastChange(), "M poem")
}

func TestNoCommitHoldsAChangeThatItOnlyCollidesWith(t *testing.T) {
	p := landingProject(t, 1)
	p.taskTree("1").deliver("1", "poem", verse("1", "one", "9", "nine"))
	p.do("worktree cleanup task-1")
	p.sh("line 1 by-hand; git commit -am unrelated")
	p.refusesToLand("does not hold", "--record", "HEAD")
	link := p.ok("task", "link", "add", "1", "--kind", "commit", "--value", "main")
	equal(t, "the link", link.Get("value").String(), p.git("rev-parse", "HEAD"))
	p.refusesToLand("collides")
	p.sh("line 1 one; git commit -am half")
	p.refusesToLand("does not hold", "--record", "HEAD")
	p.do("task link add 1 --kind commit --value HEAD", "phase land 1")
	equal(t, "poem", p.content("poem"), verse("1", "one", "9", "nine"))
}

func TestACommitFromBeforeAChangeDoesNotHoldIt(t *testing.T) {
	p := landingProject(t, 1)
	p.sh("line 1 one; git commit -am words")
	p.taskTree("1").deliver("1", "poem", poem)
	p.refusesToLand("does not hold", "--record", "HEAD~")
	p.do("task link add 1 --kind commit --value HEAD~", "phase land 1")
	equal(t, "poem", p.content("poem"), poem)
}

func TestALinkedCommitThatHoldsAChangeStandsForItsLanding(t *testing.T) {
	p := landingProject(t, 2)
	a := p.worktree("a")
	a.deliver("1", "poem", verse("1", "one"))
	a.commitAll()
	p.sh("git merge a; stint task link add 1 --kind commit --value a; line 1 uno; git commit -am later")
	p.deliver("2", "new", "new")
	p.do("phase land 1", "plan close p --no-coverage none")
	equal(t, "the commit", p.lastChange(), "A new")
}

func TestAHandOffCostsTheSameAfterManyOthers(t *testing.T) {
	p := landingProject(t, 4)
	var calls []int
	for _, id := range []string{"1", "2", "3", "4"} {
		p.write("poem", p.content("poem")+id+"\n")
		p.do("task claim "+id, "task link add "+id+" --kind file --value poem")
		p.with("GIT_TRACE=" + p.dir + "/.git/trace" + id).do("task update " + id + " --status review")
		calls = append(calls, strings.Count(p.content(".git/trace"+id), "built-in: git"))
	}
	equal(t, "calls of git", calls[3], calls[1])
	equal(t, fmt.Sprint(calls[3], " calls are at most 12"), calls[3] > 0 && calls[3] <= 12, true)
}

func twoPhases(t *testing.T) place {
	t.Helper()
	p := landingProject(t, 1)
	p.do("phase create --plan p --title Two", "task create --phase 2 Later --deps 1")
	return p
}

func TestASquashMergeOfTwoLandingsIsRecordedForBoth(t *testing.T) {
	p := twoPhases(t)
	p.taskTree("1").deliver("1", "poem", poem+"one\n")
	p.do("phase land 1 --branch release")
	p.taskTree("2").deliver("2", "poem", poem+"one\ntwo\n")
	p.do("phase land 2 --branch release")
	mentions(t, p.fails("invalid", "plan", "close", "p", "--no-coverage", "none"), "git merge")
	p.sh("put unrelated")
	p.refuses("invalid", "phase land 1 --record HEAD", "does not hold")
	p.sh("git merge --squash release; git commit -m squashed; git branch -D release")
	p.do("phase land 1 --record HEAD", "phase land 2 --record HEAD", "plan close p --no-coverage none")
}

func TestAPlanClosesOnACopyOfItsLandingOnlyIfThatHasTheWork(t *testing.T) {
	p := landingProject(t, 1)
	p.git("branch", "upstream")
	p.deliver("1", "poem", verse("1", "one"), "new", "new")
	p.do("phase land 1")
	p.sh("git switch upstream; put theirs; git switch main; git rebase upstream; git branch whole; git rm new; git commit --amend --no-edit")
	p.refuses("invalid", "plan close p --no-coverage none", "not in the history")
	p.sh("git reset --hard whole; stint plan close p --no-coverage none")
}

func TestPhasesThatShareAFileInOneCheckoutLandInTurn(t *testing.T) {
	p := twoPhases(t)
	p.deliver("1", "poem", poem+"one\n", "new", "one\n")
	p.handIn("2", "poem", poem+"one\ntwo\n", "new", "one\ntwo\n", "other", "two")
	mentions(t, p.refusesToLand("have them: other"), "git stash push -- other,")
	p.sh("git stash push -- other; stint phase land 1; git stash pop")
	equal(t, "what landed", p.git("show", "HEAD:poem", "HEAD:new"), poem+"one\none")
	equal(t, "the later task's files", p.content("poem")+p.content("new"), poem+"one\ntwo\none\ntwo\n")
	p.do("task approve 2", "phase land 2")
	equal(t, "status", p.git("status", "--porcelain"), "")
}

func TestALandingSaysWhoseLinesItTakesOutOfTheCheckout(t *testing.T) {
	p := landingProject(t, 2)
	p.handIn("1", "poem", verse("1", "one"))
	p.do("task link add 2 --kind file --value poem")
	p.deliver("2", "poem", verse("1", "one", "9", "nine"))
	p.do("task abandon 1 --reason later")
	mentions(t, p.run("phase", "land", "1"), "only in its task's change: poem")
	equal(t, "the file", p.content("poem"), verse("9", "nine"))
}

func TestALandingRefusesBeforehandToReplaceAFileThatGitDoesNotLookAt(t *testing.T) {
	for _, flag := range []string{"skip-worktree", "assume-unchanged"} {
		t.Run(flag, func(t *testing.T) {
			p := landingProject(t, 1)
			p.taskTree("1").deliver("1", "poem", verse("1", "one"))
			p.git("update-index", "--"+flag, "poem", "other")
			p.write("poem", "local")
			p.refusesToLand("may have edits: poem")
			p.sh("git update-index --no-" + flag + " poem; git stash; stint phase land 1")
		})
	}
}
