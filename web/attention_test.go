package web

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/stint/stint/internal/cli"
	"github.com/stint/stint/internal/command/all"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// troubledPlan has a task or a phase for each way of needing a person. One that is never done keeps it open.
const troubledPlan = `{"title": "Troubled", "phases": [
	{"title": "Tasks", "tasks": [
		{"title": "Plain", "role": "developer"}, {"title": "Flawed", "role": "developer"},
		{"title": "Failing", "role": "developer", "gates": [{"kind": "test", "spec": "false"}]},
		{"title": "Own", "role": "developer"}, {"title": "Blocked", "role": "developer"},
		{"title": "Silent", "role": "developer"}, {"title": "Capped", "role": "developer", "max_review_rounds": 1},
		{"title": "Faulty", "role": "developer"}, {"key": "dropped", "title": "Dropped", "role": "developer"},
		{"title": "Stranded", "role": "developer", "deps": ["dropped"]}, {"title": "Asking", "role": "developer"}]},
	{"title": "Gated", "gates": [{"kind": "manual", "spec": "Try it"}], "tasks": [{"title": "G", "role": "developer"}]},
	{"title": "Left", "tasks": [{"title": "L", "role": "developer"}]},
	{"title": "Raised", "acceptance": ["Good"], "max_review_rounds": 1, "tasks": [{"title": "R", "role": "developer"}]},
	{"title": "Held", "tasks": [{"title": "H", "role": "developer"}]},
	{"title": "Unlanded", "tasks": [{"title": "U", "role": "developer"}]}]}`

func (p project) finish(id string) {
	p.t.Helper()
	p.as("dev").handOff(id)
	p.run("task approve", "id="+id)
}

func (p project) update(rule func(*workflow.Tx) error) {
	p.t.Helper()
	call := p.call()
	defer call.CloseTracker()
	tracker, err := call.LocalTracker()
	must(p.t, err)
	must(p.t, tracker.Update(p.actor, rule))
}

// trouble gives a project nearly every kind of concern.
func (p project) trouble() {
	p.at(20 * time.Hour).plan(troubledPlan)
	dev := p.as("dev")
	dev.work("1", "plain.txt", "plain\n")
	dev.run("task update", "id=1", "status=review")
	must(p.t, os.Remove(filepath.Join(p.dir, "plain.txt"))) // a plan closes only in a clean checkout
	dev.handOff("2")
	p.run("issue open", "task=2", "severity=major", "body=It leaks")
	dev.handOff("3")
	p.try("task verify", "id=3")
	p.handOff("4")
	p.run("task update", "id=5", "status=blocked", "reason=No key")
	dev.at(19*time.Hour).run("task claim", "id=6")
	dev.run("task claim", "id=7")
	for range 2 {
		dev.run("task update", "id=7", "status=review")
		p.run("task reject", "id=7", "body=Again")
	}
	p.finish("8")
	p.run("issue open", "task=8", "severity=major", "body=It is slow")
	p.run("task update", "id=9", "status=abandoned", "reason=Not needed")
	dev.run("task claim", "id=11")
	question := dev.run("note add", "task=11", "body=Which port?").Get("id").Int()
	dev.update(func(tx *workflow.Tx) error { return tx.Ask(record.NoteID(question)) })

	p.finish("12")
	p.run("task update", "id=13", "status=abandoned", "reason=Not needed")
	p.finish("14")
	p.run("phase reject", "id=4", "body=No")
	p.run("phase submit", "id=4")
	p.run("phase reject", "id=4", "body=Still no")
	p.run("phase update", "id=4", "max-review-rounds=2")
	p.run("issue open", "task=15", "severity=blocker", "body=No licence")
	p.finish("15")
	dev.work("16", "unlanded.txt", "unlanded\n")
	dev.run("task update", "id=16", "status=review")
	p.run("task approve", "id=16")

	p.run("plan create", "title=Sketch")
	p.plan(`{"title": "Next", "review_perspectives": ["it's $HOME"], "phases": [{"title": "One", "tasks": []}]}`)
	p.plan(`{"title": "Strict", "evidence": "strict", "phases": [{"title": "Only", "tasks": [
		{"title": "S", "role": "developer", "changelog": "added: S", "acceptance_check": "true"}]}]}`)
	dev.run("task claim", "id=17")
	dev.run("task verify", "id=17", "transition=review")
	p.run("task approve", "id=17")
}

// troubles are the items of such a project, in order, each with its first button.
var troubles = []struct{ kind, title, button string }{
	{"question", "Asking", "Answer"}, {"capped", "Capped", "Allow another round"}, {"blocker", "H", "Resolve"},
	{"blocked", "Blocked", "Unblock"}, {"stranded", "Stranded", "Stop waiting"}, {"stale", "Silent", "Release"},
	{"review", "Gated", "Sign the gate"}, {"review", "Next", "Approve"}, {"review", "Plain", "Approve"},
	{"review", "Flawed", "Resolve"}, {"review", "Failing", "Reject"}, {"review", "Own", "Reject"},
	{"issue", "Faulty", "Resolve"}, {"draft", "Sketch", "Submit"}, {"phase", "Left", "Finish the phase"},
	{"phase", "Raised", "Submit"}, {"land", "Unlanded", "Land"}, {"close", "Strict", "Close"},
}

// paste has a shell split a command line, and the command line's own parser run it.
func (p project) paste(line string) {
	p.t.Helper()
	words, err := exec.Command("sh", "-c", `stint() { printf '%s\n' "$@"; }; `+line).Output()
	must(p.t, err)
	var out bytes.Buffer
	env := map[string]string{"STINT_ACTOR": p.actor}
	process := cli.Process{
		Args:  strings.Split(strings.TrimSuffix(string(words), "\n"), "\n"),
		Stdin: &bytes.Buffer{}, Stdout: &out, Stderr: &out, Getenv: func(name string) string { return env[name] },
	}
	if cli.Run(all.Commands(), process) != 0 {
		p.t.Fatalf("%s: %s", line, &out)
	}
}

func TestEachConcernsCommandWorksAsCopiedInALiveClone(t *testing.T) {
	p := newProject(t)
	remote := t.TempDir()
	p.git("init", "--quiet", "--bare", remote)
	p.git("remote", "add", "origin", remote)
	p.trouble()
	p.run("sync")
	t.Chdir(p.dir)
	s := p.serve()
	details := s.data("/api/attention").Get("#.concerns.#.detail").Raw
	for _, want := range []string{"blocked: No key", "No licence (it holds phase 5)", "is open: It leaks", "failed", "your own"} {
		equal(t, "that the details have "+want, strings.Contains(details, want), true)
	}
	for range 3 { // a step may lead to another, as signing a gate does to the verdict
		for _, next := range s.data("/api/attention").Get("#.concerns.#.next|@flatten").Array() {
			p.paste(next.Str)
		}
	}
	s.has("/api/attention", "#.concerns.#.next|@flatten", `["stint task why 4"]`) // which is another's to approve
}

func TestEachConcernIsSettledByItsButton(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.trouble()
	b = b.on(p.serveWritable(), "?concerns=20")
	b.counts(".concern", len(troubles))
	b.do(chromedp.EmulateViewport(390, 900))
	b.photograph("attention")
	b.await("document.documentElement.scrollWidth <= innerWidth", "true")
	for _, trouble := range troubles {
		button := fmt.Sprintf(`[...document.querySelectorAll('.concerns.%s .concern')]
			.find(e => e.querySelector('.title').textContent === %q)?.querySelector('button.button')`, trouble.kind, trouble.title)
		b.await(button+".textContent", trouble.button)
		b.eval(button + `.click(); for (const field of document.querySelectorAll('dialog.form :is(input, textarea)')) field.value = 'Seen';
			document.querySelector('dialog.form form')?.requestSubmit()`)
		if trouble.kind == "land" {
			b.await("document.querySelector('dialog.form p').textContent.includes('commits 1 file of 1 task to')", "true")
			b.pressButton("dialog.form", "Land")
		}
		b.counts("dialog.form", 0)
		b.await(fmt.Sprintf("%s?.textContent === %q", button, trouble.button), "false")
	}
	b.shows(".concern .title", "Gated", "Raised", "Flawed") // which have come to their verdicts

	b.visit("phase/2")
	b.shows(".decision button", "Approve", "Reject")
	b.press("a")
	b.shows(".heading .badge", "done")
	b.visit("phase/6")
	b.shows(".facts code", p.git("rev-parse", "HEAD")[:12])
}

func TestALiveRunLeavesOnlyWhatItCannotDo(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.plan(`{"title": "Led", "phases": [{"title": "One", "tasks": [{"title": "Plain", "role": "developer"},
		{"title": "Signed", "role": "developer", "gates": [{"kind": "manual", "spec": "Try it"}]}]}]}`)
	p.as("dev").handOff("1")
	p.as("dev").handOff("2")
	lead := func(tx *workflow.Tx) error { return tx.TakeLead(1) }
	s := p.serve()
	p.as("run-a").at(time.Hour).update(lead)
	s.has("/api/attention", "0.concerns.#.task_id", "[1,2]")
	p.as("run-a").update(lead)
	s.has("/api/attention", "0.concerns.#.next", `["stint task attest 2 --gate 1 --evidence TEXT"]`)
}

func TestAForeignGateNeedsTrustFirst(t *testing.T) {
	t.Parallel()
	ours, theirs := twoClones(t)
	theirs.run("task update", "id=1", "acceptance-check=true")
	theirs.handOff("1")
	ours.run("sync")
	ours.serve().has("/api/attention", "0.concerns.0.next", `"stint trust"`)
}

func TestAPlanOfManyPhasesSaysWhichHoldsThingsUp(t *testing.T) {
	b, p := newTab(t), newProject(t)
	sizes := make([]int, 147)
	for i := range sizes {
		sizes[i] = 1
	}
	p.plan(numbered(true, sizes...))
	p.finish("1")
	p.run("issue open", "task=2", "severity=blocker", "body=No licence")
	p.finish("2")
	b = b.on(p.serveWritable(), "plan/numbered")
	b.shows("[data-key='Holding things up'] .why", "held by: No licence", "holds up 1 task · 1 ready")
	b.shows("[data-key=phase-4] .why", "holds up 1 task · waits for Up to 3")
	b.shows("[data-key='Open phases'] .row:has(.progress.held) .title", "Up to 2")
	b.shows("[data-key='Finished phases'] .title", "Up to 1")
	b.photograph("plan")

	b.visit("phase/2")
	b.counts("main > .progress.held", 1)
	b.shows(".decision > *", "it is held by a blocker on task 2: No licence", "Resolve")
	b.photograph("phase")
	b.visit("task/2")
	b.pressButton("[data-key=note-1]", "Edit")
	b.fill("dialog.form textarea", "No permit")
	b.pressButton("dialog.form", "Save")
	b.shows("[data-key=note-1] .prose", "No permit")
	b.pressButton("[data-key=note-1]", "Resolve")
	b.pressButton("dialog.form", "Resolve")
	b.shows("[data-key=note-1] .badge", "fixed")
	b.pressButton("[data-key=note-1]", "Delete")
	b.pressButton("dialog.form", "Delete")
	b.counts("[data-key=note-1]", 0)
}

func TestAGateShowsItsFailureAndAllOfItsOutput(t *testing.T) {
	t.Setenv("API_TOKEN", "not-for-the-page")
	b, p := newTab(t), newProject(t)
	p.write("suite.sh", `echo "starting with $API_TOKEN"; printf '\033[31mFAIL\033[0m the total is 3\n'
		for i in $(seq 40); do printf '\033[32mok\033[0m %0150d\n' "$i"; done; exit 1`)
	p.plan(twoTasks)
	p.run("task update", "id=1", "acceptance-check=sh suite.sh")
	p.run("task claim", "id=1")
	p.try("task verify", "id=1")
	s := p.serve()
	b = b.on(s, "task/1")
	const firstLine = "document.querySelector('.gate pre').textContent.split('\\n')[0]"
	b.await(firstLine, "FAIL the total is 3")
	b.photograph("gate")
	b.pressButton(".gate", "Show all of it")
	b.await(firstLine, "starting with ***")
	b.await("document.querySelector('.gate pre').textContent.match(/^ok /gm).length", "40")

	p.run("note delete", "id=1")
	status, _ := s.request(http.MethodGet, "/api/notes/1/output")
	equal(t, "the status once the note is gone", status, http.StatusNotFound)
}
