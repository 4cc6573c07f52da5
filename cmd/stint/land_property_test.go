//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	reachedApproval       milestone = "approval"
	reachedRejection      milestone = "rejection"
	reachedLanding        milestone = "landing"
	reachedBranchLanding  milestone = "landing with --branch"
	reachedSecondLanding  milestone = "landing of a change that had landed"
	reachedRefusedLanding milestone = "refused landing"
	reachedRefresh        milestone = "refresh"
	reachedCleanUp        milestone = "clean-up"
	reachedShowAfterGC    milestone = "change shown after gc"
)

// TestPropertyLandingsHoldTheApprovedLines works on tasks at random, in several trees, and checks that:
//
//   - a landing adds and removes the lines that its reviewers were shown, and no others;
//   - a change holds all that its task wrote in its own tree, and can be shown from any tree until it lands;
//   - no command of stint destroys the only copy of a line;
//   - a refused landing changes nothing.
func TestPropertyLandingsHoldTheApprovedLines(t *testing.T) {
	milestones := []milestone{
		reachedApproval, reachedRejection, reachedLanding, reachedBranchLanding, reachedSecondLanding,
		reachedRefusedLanding, reachedRefresh, reachedCleanUp, reachedShowAfterGC,
	}
	checkProperty(t, []int{1, 2}, milestones, func(w *walk) {
		x := newLandingWalk(w)
		haste := anyOf(w, 60, 30) // the less of it, the more happens between a task's steps
		moves := x.moves(haste)
		for range 6000 / haste {
			w.takeOne(moves)
		}
		x.collectGarbage()
	})
}

type walkStatus string

const (
	walkTodo       walkStatus = "todo"
	walkInProgress walkStatus = "in_progress"
	walkInReview   walkStatus = "review"
	walkBlocked    walkStatus = "blocked"
	walkDone       walkStatus = "done"
	walkAbandoned  walkStatus = "abandoned"
)

// A walkTask is what the walk knows of a task from the commands that it gave.
type walkTask struct {
	id, phase string
	status    walkStatus
	deps      []*walkTask
	// written lists the lines that it has written in its own tree since it last landed.
	written []string
	// shared is the checkout that it works in, or nil if it works in a tree of its own.
	shared *place
	// tree is its own tree, while that exists.
	tree *place
	// handedOff is its change from the hand-off until the landing.
	handedOff *shownPatch
	// approvals holds those that have landed, and the one that is in force.
	approvals []*walkApproval
}

// A walkApproval is a change as its reviewer was shown it, and the messages of the commits that it has landed in.
type walkApproval struct {
	shownPatch
	// base has the lines that the change was made on.
	base     lineSet
	landings []string
}

// A landingWalk is a project with a main checkout, a plain linked worktree and the trees of tasks.
type landingWalk struct {
	*walk
	main, plain place
	tasks       []*walkTask
	// open lists the phases that are being worked on.
	open []string
	// saved holds the markers that a hand-off has shown.
	saved map[string]bool
}

func newLandingWalk(w *walk) *landingWalk {
	x := &landingWalk{walk: w, main: newProject(w.t), saved: map[string]bool{}}
	for _, file := range []string{"a.txt", "b.txt", "dir/c.txt"} {
		var lines []string
		for range 20 {
			lines = append(lines, w.marker())
		}
		x.main.writeLines(file, lines)
	}
	x.commit(x.main)
	x.plain = x.main.worktree("plain")
	x.main.ok("plan", "create", "--title", "P", "--status", "approved")
	x.addPhase()
	x.addPhase()
	return x
}

func (x *landingWalk) moves(haste int) []weightedMove {
	inAnyTree := func(move func(place)) func() { return func() { move(x.anyTree()) } }
	onAnyTask := func(move func(*walkTask)) func() { return func() { move(x.anyTask()) } }
	return []weightedMove{
		{haste, onAnyTask(x.advance)},
		{5, inAnyTree(func(p place) { x.editAtRandom(p) })},
		{6, inAnyTree(x.commit)},
		{2, inAnyTree(x.stash)},
		{3, inAnyTree(x.popStash)},
		{2, inAnyTree(x.reset)},
		{6, inAnyTree(x.takeTrunk)},
		{2, x.commitOnTrunk},
		{5, onAnyTask(x.refresh)},
		{3, onAnyTask(x.cleanUp)},
		{3, onAnyTask(x.reopen)},
		{3, func() { x.land(x.anyTask().phase) }},
		{3, onAnyTask(x.checkShown)},
		{1, x.collectGarbage},
	}
}

func (x *landingWalk) addPhase() {
	phase := x.stint(x.main, "phase", "create", "--plan", "p", "--title", "Phase").Get("data.id").String()
	x.open = append(x.open, phase)
	for range anyOf(x.walk, 1, 2, 2, 3) {
		t := &walkTask{phase: phase, status: walkTodo, shared: anyOf(x.walk, nil, nil, nil, &x.main, &x.main, &x.plain)}
		t.id = x.stint(x.main, "task", "create", "Task", "--phase", phase).Get("data.id").String()
		if len(x.tasks) > 0 && x.oneIn(2) {
			x.depend(t, anyOf(x.walk, x.tasks[max(0, len(x.tasks)-3):]...))
		}
		x.tasks = append(x.tasks, t)
	}
}

func (x *landingWalk) depend(t, on *walkTask) {
	if x.stint(x.main, "task", "dep", "add", t.id, "--on", on.id).exit == 0 {
		t.deps = append(t.deps, on)
	}
}

func firstUnfinished(tasks []*walkTask) *walkTask {
	for _, t := range tasks {
		if t.status != walkDone {
			return t
		}
	}
	return nil
}

// retire replaces a phase that has landed, or is stuck, by a new one.
func (x *landingWalk) retire(phase string) {
	if at := slices.Index(x.open, phase); at >= 0 {
		x.open = slices.Delete(x.open, at, at+1)
		x.addPhase()
	}
}

func (x *landingWalk) tasksOf(phases ...string) []*walkTask {
	return slices.DeleteFunc(slices.Clone(x.tasks), func(t *walkTask) bool { return !slices.Contains(phases, t.phase) })
}

// anyTask prefers the open phases, and of those the oldest.
func (x *landingWalk) anyTask() *walkTask {
	oldest, open := x.tasksOf(x.open[0]), x.tasksOf(x.open...)
	return anyOf(x.walk, anyOf(x.walk, oldest, oldest, open, open, open, open, x.tasks)...)
}

func (x *landingWalk) anyTree() place {
	t := x.anyTask()
	if t.tree != nil {
		return *t.tree
	}
	return anyOf(x.walk, x.main, x.plain)
}

// advance takes a task's next step. For one that is done, that is a step towards its phase's landing.
func (x *landingWalk) advance(t *walkTask) {
	switch t.status {
	case walkTodo:
		if dep := firstUnfinished(t.deps); dep != nil {
			x.advance(dep)
			return
		}
		x.claim(t)
	case walkInProgress:
		x.handOff(t)
	case walkInReview:
		x.review(t)
	default:
		if other := firstUnfinished(x.tasksOf(t.phase)); other != nil {
			x.advance(other)
			return
		}
		x.land(t.phase)
	}
}

// workplace returns where a task is worked on, and reports false if its tree cannot be made.
func (x *landingWalk) workplace(t *walkTask) (place, bool) {
	if t.shared != nil {
		return *t.shared, true
	}
	if t.tree == nil {
		x.refresh(t)
	}
	if t.tree == nil {
		t.shared = &x.main
		return place{}, false
	}
	return *t.tree, true
}

func (x *landingWalk) claim(t *walkTask) {
	p := x.main
	if t.shared != nil {
		p = *t.shared
	}
	if x.stint(p, "task", "claim", t.id, "--actor", "dev").exit != 0 {
		return
	}
	t.status = walkInProgress
	x.refresh(t)
	x.work(t)
}

// work edits files for a task, and in a shared checkout links them.
func (x *landingWalk) work(t *walkTask) {
	p, found := x.workplace(t)
	if !found {
		return
	}
	var files []string
	before := p.linesOnDisk()
	for range anyOf(x.walk, 1, 1, 2, 3) {
		files = append(files, x.editAtRandom(p)...)
	}
	if t.shared == nil {
		t.written = append(t.written, p.linesOnDisk().without(before)...)
		return
	}
	if x.oneIn(2) {
		x.stint(p, "task", "link", "add", t.id, "--changed", "--actor", "dev")
		return
	}
	for _, file := range files {
		x.stint(p, "task", "link", "add", t.id, "--kind", "file", "--value", file, "--actor", "dev")
	}
}

func (x *landingWalk) handOff(t *walkTask) {
	if x.oneIn(2) {
		x.work(t)
	}
	p, found := x.workplace(t)
	if !found {
		return
	}
	if x.stint(p, "task", "update", t.id, "--status", "review", "--actor", "dev").exit != 0 {
		x.resolveConflicts(p)
		return
	}
	t.status = walkInReview
	patch := x.show(t, p)
	t.handedOff = &patch
	for line := range patch.added {
		x.saved[line] = true
	}
	onDisk := p.linesOnDisk()
	for _, line := range t.written {
		if t.shared == nil && onDisk[line] > 0 && patch.added[line] == 0 {
			x.t.Fatalf("task %s wrote %s in its own tree, and its change lacks that", t.id, line)
		}
	}
}

// show returns what task diff prints in a tree. That is nothing for a task without files.
func (x *landingWalk) show(t *walkTask, p place) shownPatch {
	r := p.run("task", "diff", t.id, "--patch")
	if r.exit == 0 {
		return readShownPatch(r.stdout)
	}
	if !strings.Contains(r.stdout+r.stderr, "has handed off no files") {
		x.t.Fatalf("task %s cannot be shown in %s: %s%s", t.id, p.dir, r.stdout, r.stderr)
	}
	return readShownPatch("")
}

// checkShown checks that a change that has not landed is as it was handed off.
func (x *landingWalk) checkShown(t *walkTask) {
	if t.handedOff == nil || t.handedOff.text == "" {
		return
	}
	// The view from a later commit goes once that commit has been reset away and pruned.
	now := x.show(t, x.anyTree())
	if now.text != t.handedOff.text && now.text != t.handedOff.fromBase().text+"\n" {
		x.t.Fatalf("task %s handed off\n%s\nand now shows\n%s", t.id, t.handedOff.text, now.text)
	}
}

func (x *landingWalk) review(t *walkTask) {
	p := x.anyTree()
	if x.oneIn(5) {
		if x.stint(p, "task", "reject", t.id, "--body", "again", "--actor", "reviewer").exit == 0 {
			t.status = walkInProgress
			x.reach(reachedRejection)
		}
		return
	}
	patch := x.show(t, p)
	if x.stint(p, "task", "approve", t.id, "--actor", "reviewer").exit != 0 {
		x.t.Fatalf("task %s cannot be approved", t.id)
	}
	x.note(p, "the reviewer saw: added %v, removed %v", patch.added.sorted(), patch.removed.sorted())
	t.status = walkDone
	if t.handedOff.text != "" && !x.showsALanding(t) {
		base := x.main.ok("task", "show", t.id, "--bare").Get("work.base").String()
		t.approvals = append(t.approvals, &walkApproval{shownPatch: patch, base: x.main.linesAt(base)})
	}
	x.reach(reachedApproval)
}

// showsALanding reports whether a task that has landed before has handed off nothing new.
func (x *landingWalk) showsALanding(t *walkTask) bool {
	return len(t.approvals) > 0 && x.main.ok("task", "diff", t.id).Get("source").String() == "landed"
}

func (x *landingWalk) reopen(t *walkTask) {
	if t.status != walkDone || x.stint(x.main, "task", "reopen", t.id, "--body", "again", "--severity", "minor").exit != 0 {
		return
	}
	t.status = walkTodo
	t.approvals = slices.DeleteFunc(t.approvals, func(a *walkApproval) bool { return len(a.landings) == 0 })
}

// refresh makes a task's own tree, or brings it up to date.
func (x *landingWalk) refresh(t *walkTask) {
	if t.shared != nil {
		return
	}
	setUp := func() reply { return x.stint(x.main, "worktree", "setup", "--task", t.id) }
	if t.tree != nil {
		if x.keepingLines(*t.tree, setUp).exit == 0 {
			x.reach(reachedRefresh)
		}
		x.resolveConflicts(*t.tree)
		return
	}
	if r := setUp(); r.exit == 0 {
		tree := x.main
		tree.dir = r.Get("data.path").String()
		t.tree = &tree
		x.resolveConflicts(tree)
	}
}

func (x *landingWalk) cleanUp(t *walkTask) {
	if t.tree == nil {
		return
	}
	args := []string{"worktree", "cleanup", filepath.Base(t.tree.dir)}
	cleanUp := func() reply { return x.stint(x.main, args...) }
	if x.keepingLines(*t.tree, cleanUp).exit != 0 && x.oneIn(2) {
		x.stint(x.main, append(args, "--force")...)
	}
	if _, err := os.Stat(t.tree.dir); err != nil {
		t.tree = nil
		x.reach(reachedCleanUp)
		x.checkShown(t)
	}
}

// keepingLines runs a command, and checks that each line that it takes from a checkout is in a change or a commit.
func (x *landingWalk) keepingLines(p place, run func() reply) reply {
	before := p.linesOnDisk()
	r := run()
	history := ""
	for _, line := range before.without(p.linesOnDisk()) {
		if x.saved[line] {
			continue
		}
		if history == "" {
			history = x.main.git("log", "--patch", "-m", "--branches", "--reflog")
		}
		if !strings.Contains(history, line) {
			x.t.Fatalf("the only copy of %s is gone from %s", line, p.dir)
		}
	}
	return r
}

func (x *landingWalk) collectGarbage() {
	x.tryGit(x.main, "-c", "gc.reflogExpireUnreachable=now", "gc", "--quiet", "--prune=now")
	for _, t := range x.tasks {
		if t.handedOff != nil && t.handedOff.text != "" {
			x.checkShown(t)
			x.reach(reachedShowAfterGC)
		}
	}
}

// land tries to land a phase, and then does what a user might about the outcome.
func (x *landingWalk) land(phase string) {
	target := anyOf(x.walk, x.onMain(), x.onMain(), x.onMain(), x.onMain(), x.onBranch("release"), landingTarget{from: x.plain, branch: "plain"})
	r := x.landOn(target, phase)
	if r.Get("data.files").Exists() && !r.Get("data.tasks").Exists() { // files of the checkout are in the way
		x.stash(target.from)
		r = x.landOn(target, phase)
		x.popStash(target.from)
	}
	collided := r.Get("data.tasks").Array()
	switch {
	case r.exit == 0 && target.branch == "main" && x.oneIn(3):
		x.tryGit(x.main, "reset", "--quiet", anyOf(x.walk, "--hard", "--keep", "--mixed", "--soft"), "HEAD~")
		if x.oneIn(3) {
			x.collectGarbage()
		}
	case r.exit == 0 && target.branch != "main" && x.oneIn(2):
		x.integrate(x.main, "merge", target.branch)
	case r.exit == 0 && target.branch == "main", x.oneIn(4):
		x.retire(phase)
	case strings.Contains(r.Get("error").String(), "collides"):
		t := x.tasks[collided[len(collided)-1].Int()-1]
		x.reopen(t)
		t.shared = nil
		if len(collided) > 1 {
			x.depend(t, x.tasks[collided[0].Int()-1])
		}
	case strings.Contains(r.Get("error").String(), "nothing to land"):
		x.retire(phase)
	}
}
