//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// A fleet is a project whose runs use the scripted agent.
type fleet struct {
	place
	agent string
	log   place
}

// fleetIn gives a project's agents a script; see testdata/agent.sh.
func fleetIn(p place, script string) fleet {
	p.t.Helper()
	agent, err := scriptedAgent()
	must(p.t, err)
	log := p.sub("../" + filepath.Base(p.dir) + "-agents")
	log.write("script.sh", script)
	return fleet{p.with("LOG="+log.dir, "SCRIPT="+filepath.Join(log.dir, "script.sh")), agent, log}
}

// newFleet returns a project with the approved plan mvp, which has these phases.
func newFleet(t *testing.T, script string, phases ...string) fleet {
	t.Helper()
	t.Parallel()
	f := fleetIn(newProject(t), script)
	f.addPlan("mvp", phases...)
	return f
}

func (p place) addPlan(slug string, phases ...string) {
	p.t.Helper()
	p.ok("plan", "import", "--content",
		fmt.Sprintf(`{"title": %q, "evidence": "strict", "phases": [%s]}`, slug, strings.Join(phases, ",")))
	p.ok("plan", "submit", slug)
}

// phaseOfFiles returns a phase whose tasks each make a file of their own, as the scripted agent does.
func phaseOfFiles(first, last int) string {
	var tasks []string
	for id := first; id <= last; id++ {
		tasks = append(tasks, fmt.Sprintf(`{"title": "Task %d", "scope": ["f%[1]d"], "acceptance_check": "test -f f%[1]d"}`, id))
	}
	return fmt.Sprintf(`{"title": "From %d", "tasks": [%s]}`, first, strings.Join(tasks, ","))
}

func (f fleet) arguments(flags []string) []string {
	if !slices.Contains(flags, "--plan") {
		flags = append(flags, "--plan", "mvp")
	}
	return append([]string{"run", "--command", f.agent}, flags...)
}

// ends runs the plan, which must end with an outcome.
func (f fleet) ends(outcome string, flags ...string) reply {
	f.t.Helper()
	return f.start(flags...).ends(outcome)
}

// A supervisor is a stint run in a process group of its own, as a shell's job is.
type supervisor struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr lockedBuffer
	exited         chan struct{}
}

type lockedBuffer struct {
	mutex sync.Mutex
	data  bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.data.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.data.String()
}

func (f fleet) start(flags ...string) *supervisor {
	f.t.Helper()
	s := &supervisor{t: f.t, cmd: f.command("stint", f.arguments(flags)...), exited: make(chan struct{})}
	s.cmd.Stdout = &s.stdout
	s.cmd.Stderr = &s.stderr
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(f.t, s.cmd.Start())
	go func() {
		_ = s.cmd.Wait() // the process state says how it ended
		close(s.exited)
	}()
	f.t.Cleanup(func() {
		for range 2 { // after a failure it may still be there
			_ = s.cmd.Process.Signal(os.Interrupt)
			select {
			case <-s.exited:
			case <-time.After(5 * time.Second):
			}
		}
	})
	return s
}

// signal signals the whole job, as a terminal does.
func (s *supervisor) signal(signal syscall.Signal) { _ = syscall.Kill(-s.cmd.Process.Pid, signal) }

func (s *supervisor) kill() {
	s.signal(syscall.SIGKILL)
	<-s.exited
}

func (s *supervisor) ends(outcome string) reply {
	s.t.Helper()
	select {
	case <-s.exited:
	case <-time.After(patience):
		s.t.Fatalf("the run has not ended:\n%s", &s.stderr)
	}
	r := reply{gjson.Parse(s.stdout.String()), s.cmd.ProcessState.ExitCode(), s.stdout.String(), s.stderr.String()}
	if r.Get("data.outcome").String() != outcome || (r.exit == 0) != (outcome == "landed" || outcome == "in_review") {
		s.t.Fatalf("exit %d, want the outcome %s: %.3000s\n%s", r.exit, outcome, r.stdout, r.stderr[max(0, len(r.stderr)-5000):])
	}
	return r
}

// says waits until the run has told of something.
func (s *supervisor) says(text string) {
	s.t.Helper()
	until(s.t, "the run says "+text, func() bool { return strings.Contains(s.stderr.String(), text) })
}

// patience is far longer than anything here takes, on a busy machine too.
const patience = 5 * time.Minute

func until(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

// await waits for a file of the agents' log, and returns its lines.
func (f fleet) await(name string) []string {
	f.t.Helper()
	until(f.t, "an agent writes "+name, func() bool { return strings.HasSuffix(f.log.content(name), "\n") })
	return strings.Fields(f.log.content(name))
}

// attempts lists the agents that were started, in their order.
func (f fleet) attempts() []string { return strings.Fields(f.log.content("order")) }

func (f fleet) attemptsOn(task, path string) gjson.Result {
	f.t.Helper()
	return f.ok("task", "show", task, "--bare").Get("attempts.#." + path)
}

// living returns those of some process ids that are alive.
func living(pids []string) (alive []string) {
	if len(pids) == 0 {
		return nil
	}
	table, _ := exec.Command("ps", "-o", "pid=,stat=", "-p", strings.Join(pids, ",")).Output() // it fails if none is
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); !strings.HasPrefix(fields[1], "Z") {
			alive = append(alive, fields[0])
		}
	}
	return alive
}

// leavesNothing checks that only the run's branch is left of it.
func (f fleet) leavesNothing() {
	f.t.Helper()
	equal(f.t, "worktrees", strings.Count(f.git("worktree", "list", "--porcelain"), "worktree "), 1)
	equal(f.t, "branches", f.git("branch", "--format=%(refname:short)"), "main\nstint/mvp")
	trees, _ := filepath.Glob(filepath.Join(f.dir, "..", ".stint-worktrees", filepath.Base(f.dir), "*"))
	equal(f.t, "directories of trees", strings.Join(trees, " "), "")
	equal(f.t, "held tasks", f.ok("task", "list", "--plan", "mvp", "--status", "in_progress,review,blocked").Raw, "[]")
	equal(f.t, "processes", strings.Join(living(strings.Fields(f.log.content("pids"))), " "), "")
}

func (f fleet) landedFiles() string {
	return strings.Join(strings.Fields(f.git("diff", "--name-only", "main", "stint/mvp")), " ")
}

func TestInterruptLetsAGateFinishAndEndsTheAgents(t *testing.T) {
	f := newFleet(t, `
		[ $name.$try != developer-2.1 ] || { echo half >kept && echo $$ >"$LOG/pids" && await never; }
		[ $name.$try != developer-2.2 ] || [ -f kept ] || exit`,
		`{"title": "P", "tasks": [
			{"title": "A", "scope": ["f1"], "acceptance_check": "echo >>$LOG/gate; until [ -e $LOG/go ]; do sleep 0.02; done"},
			{"title": "B", "scope": ["f2"]}]}`)
	s := f.start()
	f.await("gate")
	agent := f.await("pids")
	s.signal(syscall.SIGINT)
	until(t, "the agent ends", func() bool { return len(living(agent)) == 0 })
	f.log.write("go", "")
	r := s.ends("stopped")
	equal(t, "tasks in review", r.Get("data.tasks.review").Int(), 1)
	equal(t, "endings", f.attemptsOn("2", "ending").Raw, `["interrupted"]`)

	f.ends("landed")
	equal(t, "landed files", f.landedFiles(), "f1 f2 kept")
	f.leavesNothing()
}

func TestInterruptLetsALandingFinish(t *testing.T) {
	f := newFleet(t, "", phaseOfFiles(1, 1))
	f.setHook("pre-commit", `echo >"$LOG/hook"; until [ -e "$LOG/go" ]; do sleep 0.02; done`)
	s := f.start()
	f.await("hook")
	s.signal(syscall.SIGINT)
	s.says("stopping")
	f.log.write("go", "")
	s.ends("stopped")
	equal(t, "landed files", f.landedFiles(), "f1")
}

func TestSecondInterruptEndsTheGates(t *testing.T) {
	f := newFleet(t, "", `{"title": "P", "tasks": [{"title": "A", "acceptance_check": "echo $$ >$LOG/pids; sleep 1000"}]}`)
	s := f.start()
	gate := f.await("pids")
	s.signal(syscall.SIGINT)
	s.says("stopping")
	s.signal(syscall.SIGINT)
	s.ends("stopped")
	equal(t, "living gates", len(living(gate)), 0)
	equal(t, "results", f.attemptsOn("1", "result").Raw, `[]`)
}

func TestWaitGoesOnOnceThePersonHasActed(t *testing.T) {
	f := newFleet(t, `[ $name.$try != developer-1.1 ] || say '{"question": "Which?"}'`, phaseOfFiles(1, 1))
	f.write(".stint/worktree.json", `{"setup": "true"}`)
	s := f.start("--wait")
	s.says("a person must decide whether to run it")
	f.ok("trust", "--accept", f.ok("trust").Get("0.hash").String())
	s.says("waits for an answer: Which?")
	f.ok("issue", "resolve", f.ok("issue", "list", "--open").Get("0.id").String(), "--body", "That one.")
	s.ends("landed")
}

func TestAgentEndsWhenItsTaskIsAbandoned(t *testing.T) {
	f := newFleet(t, `[ $name != developer-2 ] || { echo $$ >"$LOG/pids" && await never; }`, phaseOfFiles(1, 2))
	s := f.start()
	f.await("pids")
	f.ok("task", "abandon", "2", "--reason", "not needed")
	s.ends("landed")
	equal(t, "landed files", f.landedFiles(), "f1")
	f.leavesNothing()
}

// The second task's agent goes on only once the first has been reviewed and has landed.
func TestReviewsAndLandingsRunBesideDevelopment(t *testing.T) {
	f := newFleet(t, `[ $name != developer-2 ] || await go`, phaseOfFiles(1, 1), phaseOfFiles(2, 2))
	s := f.start("--jobs", "2")
	s.says("phase 1: landed")
	f.log.write("go", "")
	s.ends("landed")
}

// The stand-in for Claude Code answers as the real one does with --output-format stream-json.
func TestBudgetStopsNewAttemptsAcrossRuns(t *testing.T) {
	f := newFleet(t, "", phaseOfFiles(1, 2))
	bin := f.sub("../bin")
	bin.write("claude", `#!/bin/sh
		text=$(`+f.agent+` | tr -d '\n' | sed 's/"/\\"/g')
		printf '{"type":"system","subtype":"init","session_id":"s%s","model":"m"}\n' $$
		printf '{"type":"result","subtype":"success","is_error":false,"session_id":"s%s","result":"%s",%s}\n' $$ "$text" \
			'"total_cost_usd":1.5,"usage":{"input_tokens":100,"output_tokens":20}'`)
	must(t, os.Chmod(filepath.Join(bin.dir, "claude"), 0o777))
	run := func(flags ...string) reply {
		return f.with("PATH=" + bin.dir + ":" + os.Getenv("PATH")).run(append([]string{"run", "--plan", "mvp", "--jobs", "1"}, flags...)...)
	}
	for _, c := range []struct {
		flags    []string
		outcome  string
		attempts int64
	}{
		{[]string{"--budget", "2"}, "over_budget", 2},
		{[]string{"--budget", "2"}, "over_budget", 2},
		{[]string{"--max-tokens", "300"}, "over_budget", 3},
		{[]string{"--budget", "6"}, "landed", 4},
	} {
		data := run(c.flags...).Get("data")
		equal(t, fmt.Sprint("outcome with ", c.flags), data.Get("outcome").String(), c.outcome)
		equal(t, fmt.Sprint("attempts with ", c.flags), data.Get("usage.attempts").Int(), c.attempts)
	}
	usage := f.ok("task", "show", "1", "--bare").Get("usage")
	equal(t, "a task's dollars", usage.Get("cost_usd").Float(), 3)
	equal(t, "a task's input tokens", usage.Get("input_tokens").Int(), 200)
}

func TestTwoClonesRunOnePlan(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	// No first task ends until both clones have one.
	script := `[ $STINT_ROLE != developer ] || { touch "$LOG/../at-work-${STINT_ACTOR#*@}"
		until [ $(ls "$LOG"/../at-work-* | wc -l) = 2 ]; do sleep 0.02; done; }`
	first := fleetIn(tm.clone("first"), script)
	first.ok("init", "--no-scaffold")
	first.addPlan("mvp", phaseOfFiles(1, 4), strings.Replace(phaseOfFiles(5, 8), `"tasks"`, `"deps": ["From 1"], "tasks"`, 1))
	first.ok("config", "set", "share-work", "true")
	first.ok("sync")
	second := fleetIn(tm.clone("second"), script)
	second.ok("sync")
	second.ok("config", "set", "trust", "all")

	lead := first.start("--jobs", "1")
	lead.says("the developer starts")
	refusal := second.fails("conflict", second.arguments(nil)...)
	equal(t, "hint", refusal.Get("hint").String(), "stint config set share-work true")
	second.ok("config", "set", "share-work", "true")
	second.ends("landed", "--jobs", "1")
	lead.ends("landed")

	equal(t, "landed files", first.landedFiles(), "f1 f2 f3 f4 f5 f6 f7 f8")
	equal(t, "the second clone's branch", second.git("rev-parse", "stint/mvp"), first.git("rev-parse", "stint/mvp"))
	attempts := slices.Concat(first.attempts(), second.attempts())
	equal(t, "attempts", len(attempts), 16)
	equal(t, "the remote's branches", tm.origin.git("branch", "--format=%(refname:short)"), "main")
	first.leavesNothing()
	second.leavesNothing()
}

func TestDemoLandsItsGoal(t *testing.T) {
	t.Parallel()
	demo, err := filepath.Abs("../../scripts/demo.sh")
	must(t, err)
	p := newPlace(t).with("DEMO_PAUSE=0")
	r := p.finish(p.command("sh", demo))
	equal(t, "exit status", r.exit, 0)
	for _, want := range []string{"gate failed", "rejected", "Land phase 1: Scripts", "Land phase 2: Manual", "was closed by"} {
		if !strings.Contains(r.stdout+r.stderr, want) {
			t.Errorf("the demo lacks %q:\n%s\n%s", want, r.stdout, r.stderr)
		}
	}
}
