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
		"unpushed commit replayed":      {pushed, {"main", "put moved"}, {"tree", "put mine; git rebase main; git pull --rebase origin main"}},
		"amend of the inherited work":   {{"tree", "echo mine > mine; git add mine; git commit --amend"}},
		"amend of upstream, alone":      {{"tree", "echo mine > mine; git add mine; git commit --amend -m reworded"}},
		"squash":                        {{"tree", "put mine; git reset --soft main; git commit -m all"}},
		"main amended, alone":           {{"main", "put moved"}, {"tree", "put mine; git rebase main"}, {"main", "git rm moved; echo x > instead; git add instead; git commit --amend"}},
		"force-push":                    {pushed, {"tree", "put mine; git pull --rebase origin main"}, {"theirs", "git reset --hard HEAD~; put instead; git push -f"}, {"tree", "git fetch"}},
		"force-push, then rebase":       {pushed, {"tree", "put mine; git pull --rebase origin main"}, {"theirs", "git reset --hard HEAD~; put instead; git push -f"}, {"tree", "git fetch; git rebase origin/main"}},
		"its branch pushed":             {{"tree", "put mine; git push -u origin HEAD:feature"}},
		"reworded and pushed":           {{"tree", "put mine; GIT_SEQUENCE_EDITOR='sed -i.old 1s/pick/reword/' GIT_EDITOR='echo better >' git rebase -i HEAD~; git push -u origin HEAD:feature"}},
		"tracking another branch":       {{"theirs", "put theirs; git push origin HEAD:next"}, {"tree", "put mine; git fetch; git branch -u origin/next; git rebase"}},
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
			p.do("task claim 2")
			tree := p.taskTree("2")
			for _, s := range steps {
				map[string]place{"main": p, "theirs": theirs, "tree": tree}[s.who].sh(s.script)
			}
			equal(t, "its own files", p.ownFiles("2"), mine)
			p.sh("git checkout main; put later")
			equal(t, "a refreshed tree", p.taskTree("2").content("later"), "later\n")
			tree.do("task update 2 --status review")
			equal(t, "its own files after a refresh", p.ownFiles("2"), mine)
			p.do("task reject 2 --body again", "worktree cleanup task-2")
			equal(t, "a rebuilt tree", p.taskTree("2").content("mine"), "mine\n")
			tree.do("task update 2 --status review")
			equal(t, "its own files after a rebuild", p.ownFiles("2"), mine)
		})
	}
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

func TestEarlierWorkStaysItsAuthorsWhenItsFileChangesUpstream(t *testing.T) {
	p := landingProject(t, 2)
	a := p.worktree("a")
	a.deliver("1", "poem", verse("1", "one"))
	p.sh("line 5 five; git commit -am five")
	a.sh("git rebase --autostash main; line 9 nine")
	a.deliver("2")
	equal(t, "its own lines", p.ownFiles("2"), `[["poem",1,1]]`)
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

func TestAnEditBesideLandedWorkThatWasResetCollidesWithIt(t *testing.T) {
	p, tree := reopened(t, "")
	tree.sh("git reset --hard; line 2 two; echo more >> new")
	tree.handIn("1")
	p.do("task reject 1 --body again")
	tree.deliver("1")
	equal(t, "the files", p.refusesToLand("collides").Get("data.files").Raw, `["poem"]`)
}

func TestAReworkMayUndoLandedWorkThatItsBranchHas(t *testing.T) {
	for name, script := range map[string]string{"committed": "git add -A; git commit -m all", "refreshed": "stint worktree setup --task 1"} {
		t.Run(name, func(t *testing.T) {
			p, tree := reopened(t, "")
			tree.sh(script + "; line 1 1; git rm new; git commit -am undo")
			tree.deliver("1")
			p.do("phase land 1")
			equal(t, "the commit", p.lastChange(), "D new\nM poem")
		})
	}
}

func TestInTheMainTreeOnlyWhatWasWrittenSinceTheClaimIsTheTasks(t *testing.T) {
	const mine, poemLine = `[["mine",1,0]]`, `[["poem",1,1]]`
	for name, c := range map[string]struct{ before, after, want string }{
		"pull":                     {"", "git pull; put mine", mine},
		"under a name of its own":  {"", "export GIT_AUTHOR_NAME=Bo GIT_COMMITTER_NAME=Bo GIT_COMMITTER_EMAIL=bo@example.com; put mine", mine},
		"pull with merge":          {"put earlier", "put mine; git pull --no-rebase", mine},
		"pull with rebase":         {"put earlier", "put mine; git pull --rebase", mine},
		"amend of a pulled commit": {"", "git pull; echo mine > mine; git add mine; git commit --amend", mine},
		"amend of its own":         {"", "put gone; git mv gone mine; git commit --amend; git pull --rebase", mine},
		"squash":                   {"", "put gone; git mv gone mine; git commit --fixup HEAD; git rebase -i --autosquash HEAD~2", mine},
		"revert":                   {"put earlier", "git revert HEAD; git pull --rebase", `[["earlier",0,1]]`},
		"reset":                    {"", "line 5 V; git commit -am roman; git reset --hard HEAD~; git pull; put mine", mine},
		"conflict in a merge":      {"", "line 5 V; git commit -am roman; git pull --no-rebase -X ours", poemLine},
		"conflict in a rebase":     {"", "line 5 V; git commit -am roman; git pull --rebase -X theirs", poemLine},
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t, 1)
			p.withOrigin().at(time.Hour).sh("line 5 five; line 9 nine; git commit -am words; put theirs; git push")
			p.sh(c.before)
			p.do("task claim 1 --actor dev")
			p.at(time.Hour).sh(c.after)
			p.handIn("1")
			equal(t, "its own files", p.ownFiles("1"), c.want)
			equal(t, "its links", strings.Count(p.ok("task", "link", "list", "1").Raw, `"file"`), 1)
		})
	}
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

func TestAReworkMayUndoPartOfALandedFile(t *testing.T) {
	p, tree := reopened(t, "line 5 five")
	tree.deliver("1", "poem", verse("1", "one"))
	p.do("phase land 1")
	equal(t, "poem", p.content("poem"), verse("1", "one"))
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

func TestAResetDoesNotUndoAnEarlierTaskInALinkedFile(t *testing.T) {
	p := landingProject(t, 2)
	a := p.worktree("a")
	a.deliver("1", "poem", verse("1", "one"))
	a.handIn("2", "poem", verse("1", "one", "9", "nine"))
	p.do("task reject 2 --body elsewhere")
	a.git("reset", "--quiet", "--hard")
	a.deliver("2", "new", "new\n")
	equal(t, "its own files", p.ownFiles("2"), `[["new",1,0]]`)
}

func TestACommitInTheSecondOfTheClaimIsOnItsSideOfIt(t *testing.T) {
	p := landingProject(t, 1)
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	p.sh("put earlier; stint task claim 1 --actor dev; put mine")
	p.handIn("1")
	equal(t, "its own files", p.ownFiles("1"), `[["mine",1,0]]`)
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
			tree.sh("line 2 two; rm new; " + script)
			tree.deliver("1")
			p.do("phase land 1")
			equal(t, "the files", p.content("poem")+p.content("new"), verse("1", "one", "2", "two"))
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

func TestAReworkMayUndoALandedFile(t *testing.T) {
	for script, want := range map[string]string{"rm new": "D new", "mv new newer": "D new\nA newer", "git restore poem": "M poem", "git restore old": "A old"} {
		t.Run(script, func(t *testing.T) {
			p, tree := reopened(t, "")
			tree.sh(script)
			tree.deliver("1")
			p.do("phase land 1")
			equal(t, "the commit", p.lastChange(), want)
		})
	}
}

func TestAMemoThatCountsNoResetsIsNoSignOfOne(t *testing.T) {
	p := landingProject(t, 2)
	a := p.worktree("a")
	a.deliver("1", "poem", poem+"10\n")
	const memo = ".git/worktrees/a/stint-work.json"
	older, _, found := strings.Cut(p.content(memo), `,"resets"`)
	equal(t, "it had a count", found, true)
	p.write(memo, older+"}")
	a.deliver("2", "poem", poem+"ten\n")
	p.do("phase land 1")
	equal(t, "poem", p.content("poem"), poem+"ten\n")
}

func TestAFileThatHeadLacksIsNoSignOfAReset(t *testing.T) {
	p, tree := reopened(t, "")
	tree.deliver("1", "poem", verse("1", "ONE"), "new", "newer\n")
	p.do("phase land 1", "task reopen 1 --body more --severity minor")
	tree.sh("line 1 uno; echo newest > new; git add -A; git reset")
	tree.deliver("1")
	p.do("phase land 1")
	equal(t, "the files", p.content("poem")+p.content("new"), verse("1", "uno")+"newest\n")
}

func TestALandingOfNewFilesIsDiscardedOnlyAsAWhole(t *testing.T) {
	for script, want := range map[string]string{"mv a c; git add -A; git reset": "D a\nA c", "git stash -u; echo c > c": "A c"} {
		t.Run(script, func(t *testing.T) {
			p := landingProject(t, 1)
			tree := p.taskTree("1")
			tree.deliver("1", "a", "a\n", "b", "b\n")
			p.do("phase land 1", "task reopen 1 --body more --severity minor")
			tree.sh(script)
			tree.deliver("1")
			p.do("phase land 1")
			equal(t, "the commit", p.lastChange(), want)
		})
	}
}
