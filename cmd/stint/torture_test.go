//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// setting reads a whole number from the environment.
func setting(t *testing.T, name string, standard int) int {
	n, err := strconv.Atoi(cmp.Or(os.Getenv(name), strconv.Itoa(standard)))
	must(t, err)
	return n
}

// A torturer kills stint at random moments, and remembers what it acknowledged.
type torturer struct {
	place
	random *rand.Rand
	peer   place
	// reach is how long each kind of call may run before it is killed. It
	// adapts, so that kills fall over the whole length of a call on any machine.
	reach map[string]time.Duration
	kills map[string]int

	notes, plans []string
	landings     int
}

// TestTorture is short by default. "make torture" sets STINT_TORTURE_KILLS.
func TestTorture(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("config", "gc.auto", "0") // what the kills leave would start a second collection beside ours
	p.git("clone", "--quiet", "--bare", ".", "../origin.git")
	p.git("remote", "add", "origin", "../origin.git")
	p.git("clone", "--quiet", "../origin.git", "../peer")
	p.ok("task", "create", "Target")
	p.ok("config", "set", "sync", "manual")
	p.ok("sync")
	x := &torturer{
		place: p, peer: p.sub("../peer"), random: rand.New(rand.NewPCG(uint64(setting(t, "STINT_TORTURE_SEED", 1)), 0)),
		reach: map[string]time.Duration{}, kills: map[string]int{},
	}
	x.peer.ok("sync")

	stop := p.beside("gc --quiet", "pack-refs --all", "fetch --quiet origin", "repack -adq", "status --short")
	rounds := []func(string){x.note, x.note, x.importPlan, x.note, x.sync, x.note, x.pack, x.note, x.land}
	for i, want := 0, setting(t, "STINT_TORTURE_KILLS", 16); x.killed() < want || i < len(rounds); i++ {
		rounds[i%len(rounds)](fmt.Sprint("round-", i))
	}
	stop()

	x.check()
	t.Logf("kills: %v", x.kills)
}

func (x *torturer) killed() (total int) {
	for _, n := range x.kills {
		total += n
	}
	return total
}

// risk runs a call that may be killed, and reports whether it was acknowledged.
// Only stint is killed: its git children run on, as they would after a crash.
func (x *torturer) risk(kind string, argv ...string) bool {
	cmd := x.command(argv[0], argv[1:]...)
	var out bytes.Buffer
	cmd.Stdout = &out // Wait also waits for any child that has it open
	must(x.t, cmd.Start())
	reach := cmp.Or(x.reach[kind], 30*time.Millisecond)
	timer := time.AfterFunc(time.Duration(x.random.Int64N(int64(reach))), func() { _ = cmd.Process.Kill() })
	_ = cmd.Wait()
	timer.Stop()
	switch cmd.ProcessState.ExitCode() {
	case -1:
		x.kills[kind]++
		x.reach[kind] = reach * 21 / 20
	case 0:
		x.reach[kind] = reach * 17 / 20
	default:
		x.t.Fatalf("%.200q: %s", argv, &out)
	}
	return gjson.Get(out.String(), "ok").Bool() // also if it was killed just after saying so
}

func (x *torturer) note(name string) {
	if x.risk("write", "stint", "note", "add", "--task", "1", "--body", name) {
		x.notes = append(x.notes, name)
	}
}

const tasksInABigPlan = 111

// bigPlan is large enough to be written as a pack.
func bigPlan(title string) string {
	return `{"title":"` + title + `","phases":[{"title":"A","tasks":[` + strings.Repeat(`{"title":"T"},`, tasksInABigPlan-1) + `{"title":"T"}]}]}`
}

func (x *torturer) importPlan(name string) {
	if x.risk("import", "stint", "plan", "import", "--content", bigPlan(name)) {
		x.plans = append(x.plans, name)
	}
}

func (x *torturer) sync(name string) {
	x.peer.ok("note", "add", "--task", "1", "--body", name)
	x.peer.ok("sync")
	x.notes = append(x.notes, name)
	x.risk("sync", "stint", "sync")
}

func (x *torturer) pack(string) { x.risk("pack", "stint-compact") }

// land kills a landing, and then has a second run finish it.
func (x *torturer) land(name string) {
	phase := x.ok("phase", "create", "--plan", "inbox", "--title", name).Get("id").String()
	task := x.ok("task", "create", "--phase", phase, "--title", name).Get("id").String()
	x.write(name, name)
	x.ok("task", "link", "add", task, "--kind", "file", "--value", name)
	x.ok("task", "done", task)
	x.risk("land", "stint", "phase", "land", phase)
	if !x.ok("task", "link", "list", task).Get(`#(kind=="commit")`).Exists() {
		x.ok("phase", "land", phase)
	}
	x.landings++
	equal(x.t, "the last commit's files", x.git("show", "--format=", "--name-only"), name)
	equal(x.t, "git status", x.git("status", "--porcelain"), "")
}

func (x *torturer) check() {
	x.ok("sync")
	x.peer.ok("sync")
	for _, p := range []place{x.place, x.peer} {
		notes, plans := p.ok("note", "list", "--task", "1"), p.ok("plan", "list")
		for _, name := range x.notes {
			equal(x.t, "copies of the note "+name, len(notes.Get(fmt.Sprintf("#(body==%q)#", name)).Array()), 1)
		}
		for _, name := range x.plans {
			equal(x.t, "the plan "+name+" exists", plans.Get(fmt.Sprintf("#(title==%q)", name)).Exists(), true)
		}
		for _, plan := range plans.Get(`#(slug!="inbox")#`).Array() {
			equal(x.t, "tasks of "+plan.Get("slug").Str, plan.Get("task_counts_by_status.todo").Int(), tasksInABigPlan)
		}
		p.ok("doctor")
		p.fsck()
	}
	equal(x.t, "commits on the branch", x.git("rev-list", "--count", "HEAD"), strconv.Itoa(1+x.landings))
	x.git("gc", "--quiet")
}
