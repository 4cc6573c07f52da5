//go:build unix

package main

import (
	"path/filepath"
	"strings"
)

// These are the steps that a user takes with git, which stint is not told about.

func (x *landingWalk) commit(p place) {
	x.tryGit(p, "add", "--all")
	x.tryGit(p, "commit", "--quiet", "--message", x.marker())
}

// commitOnTrunk commits an edit that is no task's, and leaves the other edits of the main checkout as they are.
func (x *landingWalk) commitOnTrunk() {
	x.stash(x.main)
	x.editAtRandom(x.main)
	x.commit(x.main)
	x.popStash(x.main)
}

func stashName(p place) string { return "of-" + filepath.Base(p.dir) + "." }

func (x *landingWalk) stash(p place) {
	x.tryGit(p, "stash", "push", "--quiet", "--include-untracked", "--message", stashName(p))
}

// popStash pops the last stash of this tree. All trees share one list.
func (x *landingWalk) popStash(p place) {
	for line := range strings.Lines(p.git("stash", "list")) {
		if !strings.Contains(line, stashName(p)) {
			continue
		}
		entry, _, _ := strings.Cut(line, ":")
		if !x.tryGit(p, "stash", "pop", "--quiet", entry) {
			x.resolveConflicts(p)
			x.tryGit(p, "reset", "--quiet")
			x.tryGit(p, "stash", "drop", "--quiet", entry)
		}
		return
	}
}

func (x *landingWalk) reset(p place) {
	x.tryGit(p, "reset", "--quiet", anyOf(x.walk, "--soft", "--mixed", "--hard"), anyOf(x.walk, "HEAD", "HEAD~"))
}

// takeTrunk brings a linked worktree up to the main branch.
func (x *landingWalk) takeTrunk(p place) {
	if p.dir != x.main.dir {
		x.integrate(p, anyOf(x.walk, "merge", "rebase"), "main")
	}
}

// integrate merges or rebases, with the uncommitted edits committed or stashed, and resolves the conflicts.
func (x *landingWalk) integrate(p place, how, branch string) {
	if x.oneIn(2) {
		x.commit(p)
	} else {
		x.stash(p)
		defer x.popStash(p)
	}
	finished := x.tryGit(p, how, "--quiet", branch)
	for tries := 0; !finished && tries < 5; tries++ {
		x.resolveConflicts(p)
		x.tryGit(p, "add", "--all")
		finished = x.tryGit(p, how, "--continue")
	}
	if !finished {
		x.tryGit(p, how, "--abort")
	}
}
