//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	reachedDone            milestone = "done with files"
	reachedRefusedAuthor   milestone = "approval refused to an author"
	reachedRefusedGate     milestone = "approval refused for a gate"
	reachedRefusedImport   milestone = "edited export refused"
	reachedUndo            milestone = "undo"
	reachedNewRequirement  milestone = "change of requirement"
	reachedMergeOfTwoSides milestone = "merge of two clones"
)

// TestPropertyNothingSkipsTheJudge gives random commands as random actors. In a plan that
// needs review, a task with files must not become done, or land, unless that very change:
//
//   - was approved by someone who never held the task and did not hand it off;
//   - has passed each gate in the gate's own directory, or had it signed.
func TestPropertyNothingSkipsTheJudge(t *testing.T) {
	milestones := []milestone{
		reachedDone, reachedLanding, reachedRefusedLanding, reachedRejection, reachedRefusedAuthor, reachedRefusedGate,
		reachedRefusedImport, reachedUndo, reachedNewRequirement, reachedMergeOfTwoSides,
	}
	checkProperty(t, []int{1, 3}, milestones, func(w *walk) {
		x := newJudgeWalk(w)
		moves := slices.Concat(x.taskMoves(x.anyTask, 50), x.projectMoves())
		for step := 0; step < 120 && !x.closed; step++ {
			w.takeOne(moves)
		}
	})
}

// The first plan needs review, and has two phases. The second needs none, and has one.
const (
	reviewedPlan = 1
	loosePhase   = "3"
)

var (
	walkActors = []string{"ann", "bob", "cat", "dan", "eve"}
	walkGates  = []string{`test:sh "$GATE" unit`, `lint@sub:sh "$GATE" style`, "manual:look"}
)

// gateScript fails if BROKEN is set. Otherwise it logs its name, its directory and the lines that it ran on.
const gateScript = `test -z "$BROKEN" || exit 1
dir=.
if test -f inside; then dir=sub; cd ..; fi
echo "$1" "$dir" $(cat *.txt) >>"$GATE.log"
`

// A judgeWalk is a project in two clones. Each file of a task has one line, which is a marker.
type judgeWalk struct {
	*walk
	home, peer place
	// here is the clone that gets the next command.
	here place
	// apart is set while the clones work without knowing of each other.
	apart, closed bool
	// tasks are the records as the last command left them.
	tasks []judgedTask
	// pasts holds what the walk has done to each task, by its uid.
	pasts map[string]*taskPast
	// judged holds the state in which each task that is done was last checked, by its uid.
	judged  map[string]string
	imports int
}

func newJudgeWalk(w *walk) *judgeWalk {
	p := newProject(w.t)
	p.write("../gate.sh", gateScript)
	p = p.with("GATE=" + p.dir + "/../gate.sh")
	p.write("sub/inside", "")
	p.git("add", "--all")
	p.git("commit", "--quiet", "--message", "files")
	x := &judgeWalk{walk: w, home: p, here: p, pasts: map[string]*taskPast{}, judged: map[string]string{}}
	w.stint(p, "plan", "create", "--title", "P", "--status", "approved", "--evidence", anyOf(w, "standard", "standard", "strict"))
	p.ok("plan", "create", "--title", "Loose", "--status", "approved", "--review", "none")
	for _, plan := range []string{"p", "p", "loose"} {
		p.ok("phase", "create", "--plan", plan, "--title", "Phase")
	}
	for _, phase := range []string{"1", "2", anyOf(w, "1", loosePhase)} {
		x.create(phase)
	}
	return x
}

// taskMoves are the commands about one task, which either clone may give. haste is the weight of its next step.
func (x *judgeWalk) taskMoves(pick func() judgedTask, haste int) []weightedMove {
	on := func(move func(judgedTask, string)) func() {
		return func() { move(pick(), anyOf(x.walk, walkActors...)) }
	}
	// plain is a command that is mostly its holder's to give.
	plain := func(verb string, flags ...string) func() {
		return on(func(t judgedTask, actor string) {
			x.give(anyOf(x.walk, actor, t.holderOr(actor)), append([]string{"task", verb, t.id()}, flags...)...)
		})
	}
	return []weightedMove{
		{haste, on(x.advance)},
		{2, on(x.claim)},
		{3, plain("release", "--admin")},
		{5, on(x.edit)},
		{2, on(x.link)},
		{2, on(x.unlink)},
		{2, on(x.handOff)},
		{7, on(x.verifyAnyhow)},
		{3, on(x.attest)},
		{8, on(x.approve)},
		{3, on(x.reject)},
		{2, plain("done")},
		{3, on(x.reopen)},
		{5, on(x.changeTerms)},
		{1, plain("abandon", "--reason", "no need")},
		{1, plain("update", "--status", "blocked")},
		{1, plain("update", "--status", "done")},
		{2, on(func(t judgedTask, actor string) {
			x.give(actor, "task", "update", t.id(), "--phase", anyOf(x.walk, "1", "2", loosePhase))
		})},
	}
}

// projectMoves are the commands that only the home clone gives, while it knows all that has happened.
func (x *judgeWalk) projectMoves() []weightedMove {
	return []weightedMove{
		{1, func() { x.give("ann", "task", "reclaim", "--ttl", "1ns") }},
		{1, x.split},
		{7, x.undo},
		{3, x.importEdited},
		{4, func() { x.land(anyOf(x.walk, "1", "2")) }},
		{1, x.closePlan},
		{6, x.workApart},
	}
}

// anyTask prefers those that have not landed and are not abandoned.
func (x *judgeWalk) anyTask() judgedTask {
	live := slices.DeleteFunc(slices.Clone(x.tasks), judgedTask.settled)
	if len(live) == 0 || x.oneIn(10) {
		return anyOf(x.walk, x.tasks...)
	}
	return anyOf(x.walk, live...)
}

// give runs a command that needs no note in the past of a task.
func (x *judgeWalk) give(actor string, args ...string) reply {
	r := x.run(actor, args...)
	x.observe()
	return r
}

// run runs a command. The caller notes what it did, and then calls observe.
func (x *judgeWalk) run(actor string, args ...string) reply {
	return x.stint(x.here, append(args, "--actor", actor)...)
}

func (x *judgeWalk) gateFlags() (flags []string) {
	for _, gate := range walkGates {
		if x.oneIn(2) {
			flags = append(flags, "--gate", gate)
		}
	}
	return flags
}

func (x *judgeWalk) create(phase string) {
	role := anyOf(x.walk, "developer", "developer", "tester", "planner", "commit")
	x.give("ann", append([]string{"task", "create", "Task", "--phase", phase, "--role", role, "--changelog", "added: it"}, x.gateFlags()...)...)
}

// advance takes a task's next step, so that a walk gets far.
func (x *judgeWalk) advance(t judgedTask, actor string) {
	switch t.status() {
	case walkTodo:
		x.claim(t, anyOf(x.walk, walkActors[:3]...))
	case walkInProgress:
		x.edit(t, actor)
		x.link(t, t.holderOr(actor))
		if x.oneIn(2) {
			x.proveGates(t, actor)
		}
		if !x.oneIn(5) {
			x.handOff(t, anyOf(x.walk, t.holderOr(actor), t.holderOr(actor), actor))
		}
	case walkInReview:
		if x.oneIn(2) {
			x.proveGates(t, actor)
		}
		anyOf(x.walk, x.approve, x.approve, x.approve, x.approve, x.reject)(t, actor)
	case walkBlocked:
		x.give(t.holderOr(actor), "task", "update", t.id(), "--status", "in_progress", "--max-review-rounds", "5")
	case walkDone:
		if !x.apart {
			x.land(t.Get("phase_id").String())
		}
	default:
		x.reopen(t, actor)
	}
}

func (x *judgeWalk) claim(t judgedTask, actor string) {
	if x.run(actor, "task", "claim", t.id()).exit == 0 {
		x.past(t).authors[actor] = true
	}
	x.observe()
}

func (x *judgeWalk) fileOf(t judgedTask) string {
	return fmt.Sprintf("%s%s.txt", t.id(), anyOf(x.walk, "a", "a", "a", "b"))
}

func (x *judgeWalk) edit(t judgedTask, _ string) {
	file, line := x.fileOf(t), x.marker()
	x.here.writeLines(file, []string{line})
	x.note(x.here, "echo %s >%s", line, file)
}

func (x *judgeWalk) link(t judgedTask, actor string) {
	if x.oneIn(10) {
		x.give(actor, "task", "link", "add", t.id(), "--changed")
		return
	}
	x.give(actor, "task", "link", "add", t.id(), "--kind", "file", "--value", x.fileOf(t))
}

func (x *judgeWalk) unlink(t judgedTask, actor string) {
	if links := t.Get("links.#.id").Array(); len(links) > 0 {
		x.give(actor, "task", "link", "remove", anyOf(x.walk, links...).String())
	}
}

func (x *judgeWalk) handOff(t judgedTask, actor string) {
	if x.run(actor, "task", "update", t.id(), "--status", "review").exit == 0 {
		x.noteHandOff(t, actor)
	}
	x.observe()
}

func (x *judgeWalk) proveGates(t judgedTask, actor string) {
	for i, gate := range t.gates() {
		if gate.manual() {
			x.sign(t, actor, i)
		}
	}
	if slices.ContainsFunc(t.gates(), func(g judgedGate) bool { return !g.manual() }) {
		x.verify(t, actor, x.here)
	}
}

func (x *judgeWalk) verifyAnyhow(t judgedTask, actor string) {
	flags := slices.Concat(
		anyOf(x.walk, nil, []string{"--transition", "review"}, []string{"--transition", "done"}),
		anyOf(x.walk, nil, nil, []string{"--cmd", "true"}, []string{"--cwd", "."}, []string{"--cwd", "sub"}),
	)
	p := x.here
	if x.oneIn(4) {
		p = p.with("BROKEN=1")
		x.note(p, "the next gates fail")
	}
	x.verify(t, anyOf(x.walk, actor, t.holderOr(actor)), p, flags...)
}

func (x *judgeWalk) verify(t judgedTask, actor string, p place, flags ...string) {
	p.write("../gate.sh.log", "")
	r := x.stint(p, slices.Concat([]string{"task", "verify", t.id(), "--actor", actor}, flags)...)
	x.noteRuns(t, p.linesOf("../gate.sh.log"))
	switch {
	case r.exit != 0 || !slices.Contains(flags, "--transition"):
	case t.status() == walkInReview || t.status() == walkBlocked || t.status() == walkDone:
		x.noteApproval(t, actor, x.changeOf(t))
	default:
		x.noteHandOff(t, actor)
	}
	x.observe()
}

func (x *judgeWalk) attest(t judgedTask, actor string) {
	if gates := t.gates(); len(gates) > 0 {
		x.sign(t, actor, x.random.IntN(len(gates)))
	}
}

func (x *judgeWalk) sign(t judgedTask, actor string, index int) {
	if x.run(actor, "task", "attest", t.id(), "--gate", fmt.Sprint(index+1), "--evidence", "seen").exit == 0 {
		x.noteSignature(t, t.gates()[index])
	}
	x.observe()
}

// approve reads the change first. It may name it, or one that was read earlier.
func (x *judgeWalk) approve(t judgedTask, actor string) {
	past, read := x.past(t), x.changeOf(t)
	args := []string{"task", "approve", t.id()}
	if read.commit != "" && x.oneIn(2) {
		past.read = append(past.read, read)
		read = anyOf(x.walk, read, anyOf(x.walk, past.read...))
		args = append(args, "--commit", read.commit)
	}
	r := x.run(actor, args...)
	switch reason := r.Get("error").String(); {
	case r.exit == 0:
		x.noteApproval(t, actor, read)
	case strings.Contains(reason, "its own work"):
		x.reach(reachedRefusedAuthor)
	case strings.Contains(reason, "gate"):
		x.reach(reachedRefusedGate)
	}
	x.observe()
}

func (x *judgeWalk) reject(t judgedTask, actor string) {
	if x.give(actor, "task", "reject", t.id(), "--body", "again").exit == 0 {
		x.reach(reachedRejection)
	}
}

func (x *judgeWalk) reopen(t judgedTask, actor string) {
	if x.run(actor, "task", "reopen", t.id(), "--body", "again", "--severity", "minor").exit == 0 && t.status() == walkDone {
		x.past(t).void()
	}
	x.observe()
}

func (x *judgeWalk) changeTerms(t judgedTask, actor string) {
	args := slices.Concat(
		anyOf(x.walk, []string{"task", "update"}, []string{"task", "update", "--reason", "why"}, []string{"task", "amend", "--reason", "why"}),
		[]string{t.id()},
		anyOf(x.walk,
			[]string{"--role", anyOf(x.walk, "developer", "tester", "reviewer", "commit")},
			[]string{"--acceptance", x.marker()},
			[]string{"--gate", anyOf(x.walk, walkGates...)},
			append([]string{"--replace-gates"}, x.gateFlags()...),
		),
	)
	r := x.give(actor, args...)
	if r.exit != 0 || t.Get("claimed_by").String() == "" || x.current(t).terms() == t.terms() {
		return
	}
	if !slices.Contains(args, "--reason") {
		x.t.Fatalf("the terms of task %s, which is claimed, changed without a reason", t.id())
	}
	x.reach(reachedNewRequirement)
}

// split passes a task's authors on to the part that takes its files.
func (x *judgeWalk) split() {
	t := x.anyTask()
	r := x.run(t.holderOr("ann"), "task", "split", t.id(), "--into", "One", "--into", "Two")
	if r.exit == 0 && t.Get(`links.#(kind=="file")`).Exists() {
		for author := range x.past(t).authors {
			x.past(judgedTask{r.Get("data.parts.0")}).authors[author] = true
		}
	}
	x.observe()
}

func (x *judgeWalk) undo() {
	if x.give(anyOf(x.walk, walkActors...), "undo", anyOf(x.walk, "HEAD", "HEAD", "HEAD~1", "HEAD~2")).exit == 0 {
		x.reach(reachedUndo)
	}
}

func (x *judgeWalk) land(phase string) {
	changes := x.changesIn(phase)
	r := x.run("ann", append([]string{"phase", "land", phase}, anyOf(x.walk, nil, nil, []string{"--branch", "release"})...)...)
	if r.exit == 0 {
		x.checkLanding(r.Get("data.commit").String(), changes)
	} else {
		x.reach(reachedRefusedLanding)
	}
	x.observe()
	if r.exit == 0 || strings.Contains(r.Get("error").String(), "nothing to land") {
		x.create(anyOf(x.walk, phase, "1", "2"))
	}
}

func (x *judgeWalk) closePlan() {
	x.closed = x.give("ann", "plan", "close", "p", "--no-coverage", "none").exit == 0
	for _, t := range x.tasks {
		if x.closed && t.needsReview() && !t.settled() {
			x.t.Fatalf("the plan closed while task %s was %s, and had not landed", t.id(), t.status())
		}
	}
}

// workApart lets each clone give a few commands about the same task, and merges them.
// One clone hurries the task on, while the other mostly meddles.
func (x *judgeWalk) workApart() {
	if x.peer.dir == "" {
		x.addPeer()
	}
	x.exchange()
	t := x.anyTask()
	if at := slices.IndexFunc(x.tasks, func(t judgedTask) bool { return t.status() == walkInReview }); at >= 0 {
		t = x.tasks[at]
	}
	hastes := anyOf(x.walk, []int{500, 10}, []int{10, 500})
	x.apart = true
	for i, clone := range anyOf(x.walk, []place{x.home, x.peer}, []place{x.peer, x.home}) {
		moves := x.taskMoves(func() judgedTask { return x.current(t) }, hastes[i])
		x.here = clone
		x.observe()
		for range anyOf(x.walk, 2, 3) {
			x.takeOne(moves)
		}
	}
	x.exchange()
	x.apart = false
	x.here = x.home
	x.observe()
	x.reach(reachedMergeOfTwoSides)
}

func (x *judgeWalk) addPeer() {
	x.home.git("clone", "--quiet", "--bare", ".", "../origin.git")
	x.home.git("remote", "add", "origin", "../origin.git")
	x.home.git("clone", "--quiet", "../origin.git", "../peer")
	x.peer = x.home.sub("../peer")
	for _, clone := range []place{x.home, x.peer} {
		clone.ok("sync")
		for _, pair := range [][]string{{"sync", "manual"}, {"share-work", "true"}, {"trust", "all"}} {
			clone.ok("config", "set", pair[0], pair[1])
		}
	}
}

// exchange gives both clones the same store. Either may be the one that merges.
func (x *judgeWalk) exchange() {
	for _, clone := range anyOf(x.walk, []place{x.home, x.peer, x.home}, []place{x.peer, x.home, x.peer}) {
		if x.stint(clone, "sync").exit != 0 {
			x.t.Fatal("the clones cannot merge")
		}
	}
}
