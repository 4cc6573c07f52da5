//go:build unix

package main

import (
	"strings"
	"testing"
	"time"
)

// sh runs a script that must succeed. In it, "put FILE" commits a new file, and
// "line N WORD" changes a line of the poem.
func (p place) sh(script string) {
	p.t.Helper()
	const prelude = `put() { echo "$1" > "$1"; git add "$1"; git commit -m "add $1"; }
line() { sed "$1s/.*/$2/" poem > poem.new; mv poem.new poem; }
`
	if out, err := p.with("GIT_EDITOR=true").command("sh", "-ec", prelude+script).CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// withOrigin gives a project a remote, and returns the clone of someone else.
func (p place) withOrigin() place {
	p.t.Helper()
	p.sh("git clone --bare . ../origin.git; git remote add origin ../origin.git; git push -u origin main; git clone ../origin.git ../theirs; git remote set-url origin $PWD/../origin.git")
	return p.sub("../theirs")
}

// A step is a script, and who runs it: "main", "theirs" or "tree".
type step struct{ who, script string }

func TestOnlyATasksOwnCommitsAreItsWork(t *testing.T) {
	const mine = `[["mine",1,0]]`
	pushed := step{"theirs", "put theirs; git push"}
	// Unless it is alone, the task inherits the work of another.
	for name, steps := range map[string][]step{
		"merge of main":                 {{"main", "put moved"}, {"tree", "put mine; git merge main"}},
		"rebase on origin, alone":       {pushed, {"tree", "put mine; git fetch; git rebase origin/main"}},
		"pull with rebase":              {pushed, {"tree", "put mine; git pull --rebase origin main"}},
		"fast-forward to origin, alone": {pushed, {"tree", "git pull --rebase origin main; echo mine > mine"}},
		"merge of both":                 {pushed, {"main", "put moved"}, {"tree", "put mine; git fetch; git merge main; git merge origin/main"}},
		"amend of the inherited work":   {{"tree", "echo mine > mine; git add mine; git commit --amend"}},
		"squash":                        {{"tree", "put mine; git reset --soft main; git commit -m all"}},
		"its branch pushed":             {{"tree", "put mine; git push -u origin HEAD:feature"}},
		"reworded and pushed":           {{"tree", "put mine; GIT_SEQUENCE_EDITOR='sed -i.old 1s/pick/reword/' GIT_EDITOR='echo better >' git rebase -i HEAD~; git push -u origin HEAD:feature"}},
		"a trial merge on main, alone":  {{"tree", "put mine"}, {"main", "git merge task-2; git reset --hard ORIG_HEAD"}},
		"a look from the main tree":     {{"tree", "put mine"}, {"main", "git checkout --detach task-2"}},
		"main tree on a side branch":    {{"main", "put moved; git checkout -b side HEAD~"}, {"tree", "put mine; git rebase main"}},
		"merge of a side branch":        {{"main", "git checkout -b side; put mine; git checkout main"}, {"tree", "git merge side"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t, 2)
			p.sh("put last")
			theirs := p.withOrigin()
			if !strings.HasSuffix(name, "alone") {
				p.do("task dep add 2 --on 1")
				p.taskTree("1").deliver("1", "poem", verse("1", "one"))
			}
			p.do("task claim 2 --actor dev")
			tree := p.taskTree("2")
			for _, s := range steps {
				map[string]place{"main": p, "theirs": theirs, "tree": tree}[s.who].sh(s.script)
			}
			equal(t, "its own files", p.ownFiles("2"), mine)
			p.sh("git checkout main; put later")
			equal(t, "a refreshed tree", p.taskTree("2").content("later"), "later\n")
			tree.do("task update 2 --status review --actor dev")
			equal(t, "its own files after a refresh", p.ownFiles("2"), mine)
			p.do("task reject 2 --body again", "worktree cleanup task-2")
			equal(t, "a rebuilt tree", p.taskTree("2").content("mine"), "mine\n")
			tree.do("task update 2 --status review --actor dev")
			equal(t, "its own files after a rebuild", p.ownFiles("2"), mine)
		})
	}
}

// Commits that no trunk has may be anyone's, and nothing guesses whose.
func TestACommitThatTheTrunkLacksIsShownAsTheTasks(t *testing.T) {
	pushed := step{"theirs", "put theirs; git push"}
	for name, steps := range map[string][]step{
		"main amended":   {{"main", "put theirs"}, {"tree", "put mine; git rebase main"}, {"main", "git reset --hard HEAD~; put instead"}},
		"force-push":     {pushed, {"tree", "put mine; git pull --rebase origin main"}, {"theirs", "git reset --hard HEAD~; put instead; git push -f"}, {"tree", "git fetch"}},
		"another branch": {{"theirs", "put theirs; git push origin HEAD:next"}, {"tree", "put mine; git fetch; git rebase origin/next"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t, 1)
			theirs, tree := p.withOrigin(), p.taskTree("1")
			for _, s := range steps {
				map[string]place{"main": p, "theirs": theirs, "tree": tree}[s.who].sh(s.script)
			}
			tree.deliver("1")
			equal(t, "what the reviewer sees", p.ownFiles("1"), `[["mine",1,0],["theirs",1,0]]`)
			p.do("phase land 1")
			equal(t, "what lands", p.lastChange(), "A mine\nA theirs")
		})
	}
}

func TestTheSameBaseAndFilesGiveTheSameChange(t *testing.T) {
	p := landingProject(t, 1)
	tree := p.taskTree("1")
	change := func() string {
		tree.handIn("1")
		commit := p.ok("task", "diff", "1").Get("commit").String()
		p.do("task reject 1 --body again")
		return commit
	}
	tree.sh("line 1 one; echo new > new")
	first := change()
	p.do("task update 1 --title Renamed")
	tree.at(time.Hour).sh("git stash -u; git stash pop; git add -A; git commit -m all; git commit --amend -m reworded; touch poem; git reflog expire --expire=all --all")
	equal(t, "the change after commits and stashes", change(), first)
	tree.sh("line 2 two")
	equal(t, "other files give another", change() != first, true)
}

func TestARebuiltTreeHasTheCommitsOfItsBranch(t *testing.T) {
	for name, script := range map[string]string{"commit": "put mine", "amend": "echo mine > mine; git add mine; git commit --amend"} {
		for _, id := range []string{"1", "2"} { // without a dependency, and with one
			t.Run(name+id, func(t *testing.T) {
				p := landingProject(t, 3)
				p.do("task dep add 2 --on 3")
				p.taskTree("3").deliver("3", "poem", verse("1", "one"))
				p.taskTree(id).sh(script)
				p.do("worktree cleanup task-" + id)
				p.taskTree(id).handIn(id)
				equal(t, "its own files", p.ownFiles(id), `[["mine",1,0]]`)
			})
		}
	}
}

func TestAnAmendOfTheFirstCommitIsTheTasksWork(t *testing.T) {
	p := landingProject(t, 1)
	p.sh("git reset --soft HEAD~; git commit --amend")
	tree := p.taskTree("1")
	tree.sh("line 1 one; git commit --all --amend -m reworded")
	tree.handIn("1")
	equal(t, "its own lines", p.ownFiles("1"), `[["poem",1,1]]`)
}

func TestNoWorkIsTakenHalfWayThroughAMergeOrARebase(t *testing.T) {
	p := landingProject(t, 1)
	p.do("task claim 1")
	tree := p.taskTree("1")
	tree.sh("line 1 one; git commit -am words; put mine")
	p.sh("line 1 I; git commit -am roman; put moved")
	for _, verb := range []string{"merge", "rebase"} {
		tree.sh("! git " + verb + " main")
		before := tree.checkout()
		mentions(t, tree.fails("invalid", "task", "update", "1", "--status", "review"), "under way")
		mentions(t, p.fails("invalid", "worktree", "setup", "--task", "1"), "under way")
		mentions(t, tree.fails("invalid", "task", "link", "add", "1", "--changed"), "under way")
		p.do("task diff 1", "task verify 1 --cmd true") // which take nothing
		equal(t, "the checkout", tree.checkout(), before)
		tree.git(verb, "--abort")
	}
}

func TestARefreshKeepsWhatTheTreeTookFromOrigin(t *testing.T) {
	p := landingProject(t, 1)
	p.withOrigin().sh("put theirs; git push")
	tree := p.taskTree("1")
	tree.sh("put mine; git pull --rebase origin main")
	for _, script := range []string{"true", "put moved", "put further"} {
		p.sh(script)
		equal(t, "their file", p.taskTree("1").content("theirs"), "theirs\n")
		equal(t, "status", tree.git("status", "--porcelain"), "")
	}
	tree.deliver("1")
	p.do("phase land 1")
	equal(t, "the commit", p.lastChange(), "A mine")
}

func TestATreeFollowsTheBranchThatItWasSetUpFrom(t *testing.T) {
	p := landingProject(t, 1)
	next := p.worktree("next")
	tree := next.taskTree("1")
	next.sh("put moved")
	tree.sh("put mine; git rebase next")
	tree.deliver("1")
	equal(t, "its own files", p.ownFiles("1"), `[["mine",1,0]]`)
}

func TestInheritedWorkStaysItsAuthorsWhenPartOfItCollides(t *testing.T) {
	p := landingProject(t, 2)
	p.do("task dep add 2 --on 1")
	p.taskTree("1").deliver("1", "poem", verse("1", "one"), "new", "new\n")
	tree := p.taskTree("2")
	p.sh("line 1 I; git commit -am roman")
	tree.sh("put mine; git rebase -X ours main")
	tree.deliver("2")
	equal(t, "its own files", p.ownFiles("2"), `[["mine",1,0]]`)
}

func TestAChainEndsWhereTheBranchChangesItsFile(t *testing.T) {
	p := landingProject(t, 2)
	a := p.worktree("a")
	a.deliver("1", "poem", verse("1", "one"))
	p.sh("line 5 five; git commit -am five")
	a.sh("git rebase --autostash main; line 9 nine")
	a.deliver("2")
	equal(t, "the lines of both tasks", p.ownFiles("2"), `[["poem",2,2]]`)
	p.do("phase land 1")
	equal(t, "poem", p.content("poem"), verse("1", "one", "5", "five", "9", "nine"))
}

// reopened returns a project whose task has landed from a tree, and is open again.
func reopened(t *testing.T, script string) (p, tree place) {
	t.Helper()
	p = landingProject(t, 1)
	tree = p.taskTree("1")
	tree.sh("line 1 one; echo new > new; rm old; " + script)
	tree.deliver("1")
	p.do("phase land 1", "task reopen 1 --body more --severity minor")
	return p, tree
}

func TestDiscardingChangesDoesNotUndoLandedWork(t *testing.T) {
	for name, scripts := range map[string][2]string{
		"reset":           {"", "git reset --hard"},
		"reset and clean": {"", "git reset --hard; git clean -fd"},
		"restore":         {"", "git restore ."},
		"stash":           {"", "git stash -u"},
		"reset a commit":  {"git add -A; git commit -m all", "git reset --hard HEAD~"},
		"reset to main":   {"", "git reset --hard main"},
	} {
		t.Run(name, func(t *testing.T) {
			p, tree := reopened(t, scripts[0])
			tree.sh(scripts[1] + "; line 9 nine")
			tree.deliver("1")
			equal(t, "its own lines", p.ownFiles("1"), `[["poem",1,1]]`)
			p.do("phase land 1")
			equal(t, "the files", p.content("poem")+p.content("new")+p.content("old"), verse("1", "one", "9", "nine")+"new\n")
		})
	}
}

func TestAResetDoesNotUndoTwoLandingsOfOneLine(t *testing.T) {
	p, tree := reopened(t, "")
	tree.deliver("1", "poem", verse("1", "ONE"))
	p.do("phase land 1", "task reopen 1 --body more --severity minor", "task claim 1 --actor dev")
	tree.sh("git restore .; line 9 nine; echo more >> new")
	mentions(t, tree.run("task", "update", "1", "--status", "review", "--actor", "dev"), "stays landed")
	p.do("task approve 1", "phase land 1")
	equal(t, "the files", p.content("poem")+p.content("new"), verse("1", "ONE", "9", "nine")+"new\nmore\n")
}

func TestAnEditBesideLandedWorkThatWasResetShowsWhatItUndoes(t *testing.T) {
	p, tree := reopened(t, "")
	tree.sh("git reset --hard; line 2 two")
	tree.handIn("1")
	mentions(t, p.run("task", "diff", "1", "--patch"), "-one\n-2\n+1\n+two\n")
}

func TestAReworkUndoesLandedWorkOnlyAfterARefresh(t *testing.T) {
	p, tree := reopened(t, "line 5 five")
	const undo = "line 5 5; rm new"
	tree.sh(undo)
	p.do("task claim 1 --actor dev")
	mentions(t, tree.run("task", "update", "1", "--status", "review", "--actor", "dev"), "stays landed; to undo it, first bring this worktree up to date: new, poem")
	p.do("task reject 1 --body refresh")
	p.taskTree("1").sh(undo)
	tree.deliver("1")
	p.do("phase land 1")
	equal(t, "the commit", p.lastChange(), "D new\nM poem")
	equal(t, "poem", p.content("poem"), verse("1", "one"))
}

func TestOnTheTrunkOnlyLinkedCommitsAreATasksWork(t *testing.T) {
	p := landingProject(t, 1)
	p.withOrigin().sh("put theirs; git push")
	p.sh("git remote set-head origin main; stint task claim 1 --actor dev; git pull; put mine; echo new > new")
	holds(t, p.ok("task", "link", "add", "1", "--changed"), "links.#.value", `["new"]`, "not_linked", `["mine","theirs"]`)
	p.do("task link add 1 --kind file --value mine")
	p.deliver("1")
	equal(t, "its own files", p.ownFiles("1"), `[["mine",1,0],["new",1,0]]`)
	p.do("phase land 1")
	equal(t, "the commit", p.lastChange(), "A new")
}

func TestAHandOffSaysThatCommitsAloneAreNoChange(t *testing.T) {
	p := landingProject(t, 1)
	p.sh("stint task claim 1 --actor dev; put mine")
	mentions(t, p.run("task", "update", "1", "--status", "review", "--actor", "dev"), "none of the commits since its claim")
}

func TestOnABranchOfItsOwnATasksCommitsAreLinked(t *testing.T) {
	for name, script := range map[string]string{
		"made before the claim": "git checkout -b fix; put earlier; stint task claim 1 --actor dev; put mine",
		"made after the claim":  "stint task claim 1 --actor dev; git checkout -b fix; put mine",
		"merged with the trunk": "stint task claim 1 --actor dev; put theirs; git checkout -b fix HEAD~; put mine; git merge main",
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t, 1)
			p.sh(script)
			p.handIn("1")
			equal(t, "its own files", p.ownFiles("1"), `[["mine",1,0]]`)
		})
	}
}

func TestTheBaseIsKeptAcrossReclaims(t *testing.T) {
	p := landingProject(t, 1)
	p.sh("stint task claim 1 --actor first; line 1 one; git commit -am half; stint task release 1 --actor first")
	p.deliver("1", "poem", verse("1", "one", "9", "nine"))
	equal(t, "the lines of both holders", p.ownFiles("1"), `[["poem",2,2]]`)
}

func TestAnEditOfWhatWasCommittedSinceTheClaimLandsAsItWasShown(t *testing.T) {
	for name, c := range map[string]struct{ then, shown, want string }{
		"rewritten": {"line 1 ONE", "-one\n+ONE\n", verse("1", "ONE", "5", "debug")},
		"in part":   {"line 5 5", "-debug\n+5\n", verse("1", "one")},
		"whole":     {"git restore --source=HEAD~ poem", "-debug\n+5\n", poem},
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t, 1)
			p.sh("stint task claim 1 --actor dev; line 1 one; line 5 debug; git commit -am first; " + c.then)
			p.deliver("1")
			mentions(t, p.run("task", "diff", "1", "--patch"), c.shown)
			p.do("phase land 1")
			equal(t, "poem", p.git("show", "HEAD:poem")+"\n", c.want)
		})
	}
}

func TestALandingMovesTheBaseOfTheTasksBesideIt(t *testing.T) {
	p := landingProject(t, 1)
	p.do("phase create --plan p --title Two", "task create --phase 2 Later", "task claim 2 --actor dev")
	p.deliver("1", "poem", verse("1", "one"))
	p.do("phase land 1")
	p.deliver("2", "poem", verse("1", "one", "2", "two"))
	equal(t, "its own lines", p.ownFiles("2"), `[["poem",1,1]]`)
	p.do("phase land 2")
	equal(t, "poem", p.content("poem"), verse("1", "one", "2", "two"))
}

func TestAResetDoesNotUndoTheUncommittedPartOfALandedFile(t *testing.T) {
	for name, script := range map[string]string{"reset": "git reset --hard", "rebuild": "cd ../../../project; stint worktree cleanup task-1; stint worktree setup --task 1"} {
		t.Run(name, func(t *testing.T) {
			p, tree := reopened(t, "git commit -am part; line 5 five")
			tree.sh(script)
			tree.sh("line 9 nine")
			tree.deliver("1")
			p.do("phase land 1")
			equal(t, "poem", p.content("poem"), verse("1", "one", "5", "five", "9", "nine"))
		})
	}
}

func TestATreeTakesUpWhatBecameOfItsLandedCommits(t *testing.T) {
	for name, script := range map[string]string{"refreshed": "true", "rebuilt": "stint worktree cleanup task-1"} {
		t.Run(name, func(t *testing.T) {
			p, tree := reopened(t, "git add -A; git commit -m all")
			p.sh("line 1 uno; git rm new; git commit -am later; " + script)
			equal(t, "the files", p.taskTree("1").content("poem")+tree.content("new"), verse("1", "uno"))
			equal(t, "status", tree.git("status", "--porcelain"), "")
		})
	}
}

func TestAChangeThatUndoesAnEarlierHandOffSaysSo(t *testing.T) {
	p := landingProject(t, 2)
	p.deliver("1", "poem", verse("1", "one"))
	p.sh("git stash; stint task claim 2 --actor dev; line 9 nine; stint task link add 2 --changed")
	mentions(t, p.run("task", "update", "2", "--status", "review", "--actor", "dev"), "undoes earlier work in these files: poem")
	mentions(t, p.run("task", "diff", "2", "--patch"), "-one\n+1\n")
}

func TestAReworkInASharedFileLeavesOutTheLaterTasksLines(t *testing.T) {
	p := landingProject(t, 2)
	p.handIn("1", "poem", verse("1", "one"))
	p.do("task link add 2 --kind file --value poem")
	p.deliver("2", "poem", verse("1", "one", "9", "nine"))
	p.do("task reject 1 --body shout")
	p.deliver("1", "poem", verse("1", "ONE", "9", "nine"))
	diff := p.ok("task", "diff", "1")
	holds(t, diff, "files.#.[added,deleted]", "[[1,1]]")
	equal(t, "what changed since the last round", strings.Contains(diff.Get("since_previous").Str, "-one\n+ONE\n"), true)
	p.do("phase land 1")
	equal(t, "poem", p.git("show", "HEAD:poem")+"\n", verse("1", "ONE", "9", "nine"))
	equal(t, "status", p.git("status", "--porcelain"), "")
}

func TestAPlainTreesCommitsAreItsWorkWhereverItsBranchIs(t *testing.T) {
	for name, scripts := range map[string][2]string{
		"on the default branch":  {"git remote set-head origin main; git checkout -b dev; git worktree add ../a main", "put mine; git push"},
		"pushed with no reflogs": {"git config core.logAllRefUpdates false; git worktree add ../a", "put mine; git push -u origin HEAD:feature"},
		"tracking its last":      {"git worktree add ../a", "put mine; git checkout --track -b next a"},
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t, 1)
			p.withOrigin()
			p.sh(scripts[0])
			p.sub("../a").sh(scripts[1])
			p.sub("../a").deliver("1")
			p.do("phase land 1")
			equal(t, "the commit", p.lastChange(), "A mine")
		})
	}
}

func TestAResetThatDiscardsNothingLeavesEarlierWorkToBuildOn(t *testing.T) {
	for _, script := range []string{"git stash -u; git stash pop", "git add -A; git reset"} {
		t.Run("rework after "+script, func(t *testing.T) {
			p, tree := reopened(t, "")
			tree.sh("line 2 two; echo newer > new; " + script)
			tree.deliver("1")
			p.do("phase land 1")
			equal(t, "the files", p.content("poem")+p.content("new"), verse("1", "one", "2", "two")+"newer\n")
		})
		t.Run("next task after "+script, func(t *testing.T) {
			p := landingProject(t, 2)
			a := p.worktree("a")
			a.deliver("1", "poem", verse("1", "one"))
			a.sh("line 1 ONE; " + script)
			a.deliver("2")
			p.do("phase land 1")
			equal(t, "poem", p.content("poem"), verse("1", "ONE"))
		})
	}
}

func TestAReworkMayRewriteWhatLandedTwice(t *testing.T) {
	p, tree := reopened(t, "")
	tree.deliver("1", "poem", verse("1", "ONE"), "new", "newer\n")
	p.do("phase land 1", "task reopen 1 --body more --severity minor")
	tree.sh("line 1 uno; echo newest > new; git add -A; git reset")
	tree.deliver("1")
	p.do("phase land 1")
	equal(t, "the files", p.content("poem")+p.content("new"), verse("1", "uno")+"newest\n")
}
