//go:build unix

package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestASharedChangeIsReadVerifiedApprovedAndLandedInAnotherClone(t *testing.T) {
	onEachTransport(t, func(t *testing.T, tm team) {
		ann, bob := tm.founder(1), tm.member("bob")
		ann.ok("task", "update", "1", "--acceptance-check", "grep second hers")
		ann.do("config set share-work true", "task claim 1")
		tree := ann.taskTree("1")
		tree.write("hers", "first\n")
		tree.do("task update 1 --status review")
		bob.sync()
		mentions(t, bob.run("task", "diff", "1", "--patch"), "+first")
		bob.do("task reject 1 --body again")
		tree.write("hers", "second\n")
		tree.do("sync", "task update 1 --status review")

		bob.refuses("invalid", "task verify 1", "trust")
		bob.trustAll()
		bob.do("task verify 1")
		diff := bob.ok("task", "diff", "1")
		equal(t, "since the last round", strings.Contains(diff.Get("since_previous").Str, "-first\n+second"), true)
		bob.do("task approve 1 --commit "+diff.Get("commit").Str, "phase land 1")
		equal(t, "the commit", bob.lastChange()+" "+bob.content("hers"), "A hers second\n")
		equal(t, "the remote's refs", tm.origin.git("for-each-ref", "--format=%(refname)"), "refs/heads/main\n"+stateRef)
		ann.refuses("invalid", "phase land 1", bob.git("rev-parse", "HEAD"))
	})
}

func TestAChangeStaysInItsCloneUnlessThatShares(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.founder(1), tm.member("bob")
	ann.handIn("1", "hers", "hers")
	bob.sync()
	for _, command := range []string{"task diff 1", "task verify 1 --cmd true", "task approve 1"} {
		refused := bob.refuses("invalid", command, "another clone")
		mentions(t, refused, "share-work")
		mentions(t, refused, "push its branch")
	}
	equal(t, "the remote's refs", tm.origin.git("for-each-ref", "--format=%(refname)"), "refs/heads/main\n"+stateRef)
	ann.do("config set share-work true", "sync")
	bob.do("task approve 1")
}

func TestAPushedBranchIsEnoughToReviewAndLandItsChange(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.founder(1), tm.member("bob")
	tree := ann.taskTree("1")
	tree.sh("put hers")
	tree.handIn("1")
	tree.git("push", "--quiet", "origin", "task-1")
	bob.sync()
	equal(t, "the change", bob.ok("task", "diff", "1").Get("diff").Str, ann.ok("task", "diff", "1").Get("diff").Str)
	bob.ok("task", "verify", "1", "--cmd", "test -f hers", "--transition", "done")
	bob.do("phase land 1")
	equal(t, "the commit", bob.lastChange(), "A hers")
}

func TestAReopenInAnotherCloneStopsALanding(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.founder(1), tm.member("bob")
	ann.deliver("1", "hers", "hers")
	ann.refusesToLand("unfinished", "--check", fmt.Sprintf("cd '%s' && stint task reopen 1 --body wait --severity minor", bob.dir))
}

func TestOnlyItsOwnRepositoryTakesATasksWork(t *testing.T) {
	tracker := landingProject(t, 1)
	app, site := tracker.sub("../app").with("STINT_DB="+tracker.dir), tracker.sub("../site").with("STINT_DB="+tracker.dir)
	app.sh("git init; put app; put README; echo about the app > README")
	site.sh("git init; put site; put README; echo about the site > README")
	app.do("task claim 1 --actor dev", "task link add 1 --changed")
	site.refuses("invalid", "task update 1 --status review --actor dev", "repository, app")
	app.deliver("1")
	site.git("checkout", "README")
	site.refusesToLand("repository, app")
	site.git("fetch", "--quiet", app.dir, "refs/stint-local/work/*:refs/fetched/*")
	site.refusesToLand("shares no history")
	app.do("phase land 1")
	equal(t, "the commit", app.lastChange(), "M README")
}

func TestATreeSaysThatItLacksWhatLandedInAnotherClone(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann := tm.founder(1)
	ann.sh("stint phase create --plan 1 --title Two; stint task create --phase 2 Later --deps 1")
	bob := tm.member("bob")
	ann.deliver("1", "new", "new")
	ann.sh("stint phase land 1; git commit --amend --no-edit --date=2020-01-01T00:00; echo later > new; git commit -am later; git push; stint sync")
	bob.do("sync")
	for _, step := range []string{"true", "git fetch"} {
		bob.sh(step)
		bob.shows("worktree setup --task 2", "elsewhere", "[1]")
	}
	bob.sh("git pull")
	equal(t, "something is elsewhere", bob.ok("worktree", "setup", "--task", "2").Get("elsewhere").Exists(), false)
}

func TestWorkInProgressInAnotherCloneIsNotShownFromThisOnesFiles(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann := tm.founder(1)
	ann.do("task claim 1", "sync")
	bob := tm.member("bob")
	bob.write("mine", "mine")
	mentions(t, bob.fails("not_found", "task", "diff", "1"), "claimed in another clone")
}
