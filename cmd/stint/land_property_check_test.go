//go:build unix

package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A landingTarget is a branch, and the checkout in which the landing is asked for.
type landingTarget struct {
	from   place
	branch string
	// elsewhere is set if the branch is checked out nowhere.
	elsewhere bool
}

func (x *landingWalk) onMain() landingTarget { return landingTarget{from: x.main, branch: "main"} }

func (x *landingWalk) onBranch(name string) landingTarget {
	return landingTarget{from: x.main, branch: name, elsewhere: true}
}

// listLines is a check that writes down the lines that it runs on.
const listLines = `find * -name '*.txt' -print -exec cat {} + >"$HOME/checked"; true`

// landOn runs phase land, and checks its outcome.
func (x *landingWalk) landOn(target landingTarget, phase string) reply {
	p := target.from
	args := []string{"phase", "land", phase}
	check := anyOf(x.walk, "", "", "", listLines, listLines, listLines, "false")
	if check != "" {
		args = append(args, "--check", check)
	}
	if target.elsewhere {
		args = append(args, "--branch", target.branch)
	}
	tip := p.git("for-each-ref", "--format=%(objectname)", "refs/heads/"+target.branch)
	if tip == "" {
		tip = p.git("rev-parse", "HEAD")
	}
	branches, checkout := p.git("show-ref", "--heads"), checkoutState(p)
	r := x.keepingLines(p, func() reply { return x.stint(p, args...) })
	if (r.exit != 0 || target.elsewhere) && checkoutState(p) != checkout {
		x.t.Fatalf("the checkout was\n%s\nand is\n%s", checkout, checkoutState(p))
	}
	if r.exit != 0 {
		x.checkRefusal(r, phase, tip, branches)
		return r
	}
	commit := p.git("rev-parse", target.branch)
	if parents := p.git("rev-parse", commit+"^@"); parents != tip || check == "false" {
		x.t.Fatalf("the landing is on %s, the tip was %s, and the check was %q", parents, tip, check)
	}
	if check == listLines {
		x.checkTested(commit)
	}
	x.checkLanding(phase, tip, commit)
	if target.elsewhere {
		x.reach(reachedBranchLanding)
	}
	return r
}

// checkoutState describes HEAD, the index and the files.
func checkoutState(p place) string {
	state := p.git("rev-parse", "HEAD") + "\n" + p.git("ls-files", "--stage")
	for _, file := range p.markedFiles() {
		state += fmt.Sprintf("\n%s: %v", file, p.linesOf(file))
	}
	return state
}

func (x *landingWalk) checkRefusal(r reply, phase, tip, branches string) {
	x.reach(reachedRefusedLanding)
	if now := x.main.git("show-ref", "--heads"); now != branches {
		x.t.Fatalf("the branches were\n%s\nand are\n%s", branches, now)
	}
	reason := r.Get("error").String()
	if strings.Contains(reason, "does not have it") {
		x.t.Fatalf("a change is lost: %s", reason)
	}
	if strings.Contains(reason, "nothing to land") {
		x.checkHolds(x.main.linesAt(tip), x.dueOn(tip, phase))
	}
}

func (x *landingWalk) checkTested(commit string) {
	output, err := os.ReadFile(filepath.Join(x.main.dir, "..", "checked"))
	must(x.t, err)
	if tested, landed := countLines(string(output)), x.main.linesAt(commit); !maps.Equal(tested, landed) {
		x.t.Fatalf("the check ran with %v and without %v", tested.without(landed), landed.without(tested))
	}
}

// dueOn lists the approvals of a phase that have not landed in a commit's history.
func (x *landingWalk) dueOn(tip, phase string) (due []*walkApproval) {
	// A rebase copies a landing, so each is known by its message.
	history := x.main.git("log", "--format=%B", tip)
	for _, t := range x.tasksOf(phase) {
		for _, a := range t.approvals {
			if !slices.ContainsFunc(a.landings, func(message string) bool { return strings.Contains(history, message) }) {
				due = append(due, a)
			}
		}
	}
	return due
}

// allShown returns all that the reviewers of some approvals saw.
func allShown(approvals []*walkApproval) shownPatch {
	text := ""
	for _, a := range approvals {
		text += a.text
	}
	return readShownPatch(text)
}

// onlyInACopy reports whether a line is gone from the file that it was removed from, and that file is still there.
func (x *landingWalk) onlyInACopy(commit string, a *walkApproval, line string) bool {
	file := a.fromBase().removedFrom[line]
	contents, err := x.main.command("git", "show", commit+":"+file).Output()
	return file != "" && err == nil && countLines(string(contents))[line] == 0
}

// movedLines returns the lines that an approved change took from one place and put in another.
// Another change that removes such a line from its old place leaves it in the new one, as git would.
func (x *landingWalk) movedLines() lineSet {
	moved := lineSet{}
	for _, t := range x.tasks {
		for _, a := range t.approvals {
			shown := a.fromBase()
			for line := range shown.added {
				if shown.removed[line] > 0 {
					moved[line]++
				}
			}
		}
	}
	return moved
}

func (x *landingWalk) checkLanding(phase, tip, commit string) {
	due := x.dueOn(tip, phase)
	shown := allShown(due)
	before, after := x.main.linesAt(tip), x.main.linesAt(commit)
	if unseen := after.without(before, shown.added); len(unseen) > 0 {
		x.t.Fatalf("the landing adds lines that no reviewer saw added: %v", unseen)
	}
	if unseen := before.without(after, shown.removed); len(unseen) > 0 {
		x.t.Fatalf("the landing removes lines that no reviewer saw removed: %v", unseen)
	}
	x.checkHolds(after, due)
	for _, a := range due {
		for _, line := range a.fromBase().removed.without(shown.added, x.movedLines()) {
			if a.base[line] == 1 && before[line] == 1 && after[line] > 0 && !x.onlyInACopy(commit, a, line) { // of several copies, a removal takes only one
				x.t.Fatalf("the landing keeps a line whose removal was approved: %s", line)
			}
		}
	}
	message := x.main.git("log", "-1", "--format=%B", commit)
	for _, a := range due {
		if len(a.landings) > 0 {
			x.reach(reachedSecondLanding)
		}
		a.landings = append(a.landings, message)
	}
	for _, t := range x.tasksOf(phase) {
		if t.status != walkDone {
			x.t.Fatalf("phase %s landed while task %s was %s", phase, t.id, t.status)
		}
		t.handedOff = nil
		t.written = nil
	}
	x.reach(reachedLanding)
}

// checkHolds checks that a branch has each approved line, unless another of the approvals removes it.
func (x *landingWalk) checkHolds(branch lineSet, approvals []*walkApproval) {
	removed := allShown(approvals).removed
	for _, a := range approvals {
		if missing := a.fromBase().added.without(branch, removed); len(missing) > 0 {
			x.t.Fatalf("the branch lacks approved lines: %v", missing)
		}
	}
}
