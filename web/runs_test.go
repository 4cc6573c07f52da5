//go:build unix

package web

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/all"
	"github.com/stint/stint/workflow/record"
)

// scriptedClaude answers as Claude Code does. The first task's agent talks whenever the test lets it, the second's asks,
// and the third's does its work.
const scriptedClaude = `#!/bin/sh
prompt=$(cat)
await() { while [ ! -e "$CUES/$1" ] && [ -d "$CUES" ]; do sleep 0.02; done; }
say() { printf '{"type":"assistant","message":{"id":"%s","content":[{"type":"text","text":"%s"}]}}\n' "$1" "$1"; }
end() { printf '{"type":"result","subtype":"success","result":"%s","total_cost_usd":0.25,%s}\n' "$1" \
	'"usage":{"input_tokens":1000,"output_tokens":200}'; exit; }
echo '{"type":"system","subtype":"init","model":"small"}'
case $STINT_ROLE-$STINT_TASK:$prompt in
reviewer*) end '{\"verdict\": \"approve\", \"body\": \"Good.\"}' ;;
developer-1:*"Use a table"* | developer-2:*"Use SQLite"* | developer-3:*) echo done >"f$STINT_TASK"; end Done. ;;
developer-2:*) end '{\"question\": \"Which **database**?\"}' ;;
esac
for line in $(seq 60); do say "line $line"; done
say '<img src=x> first'; await second; say second; await third; say third; await never
`

// TestRunProcess is the supervisor's process, for [project.startRun].
func TestRunProcess(t *testing.T) {
	if dir := os.Getenv("RUN_IN"); dir != "" {
		call := &command.Call{Context: t.Context(), Dir: dir, Stderr: os.Stderr}
		args := command.Args{"plan": {"shop"}, "client": {"claude"}, "wait": {"true"}, "budget": {"20"}}
		fmt.Fprintln(os.Stderr, call.Run(command.Find(all.Commands(), "run"), args).Error)
	}
}

// startRun runs the plan shop in a process of its own. Its agents wait for files in cues, and end when that is gone.
func (p project) startRun(cues string) *exec.Cmd {
	must(p.t, os.WriteFile(filepath.Join(cues, "claude"), []byte(scriptedClaude), 0o777))
	cmd := exec.Command(os.Args[0], "-test.run=^TestRunProcess$")
	cmd.Env = append(os.Environ(), "RUN_IN="+p.dir, "CUES="+cues, "PATH="+cues+":"+os.Getenv("PATH"))
	cmd.Stderr = p.t.Output()
	must(p.t, cmd.Start())
	p.t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
	})
	return cmd
}

const threeFiles = `{"title": "Shop", "phases": [{"title": "Base", "tasks": [
	{"title": "Build the cart", "role": "developer", "scope": ["f1"]},
	{"title": "Store the orders", "role": "developer", "scope": ["f2"]},
	{"title": "Send receipts", "role": "developer", "scope": ["f3"], "gates": [{"kind": "manual", "spec": "Read one"}]}]}]}`

func TestSteeringARun(t *testing.T) {
	alsoInFirefox(t, TestSteeringARun)
	b, p, cues := newTab(t), newProject(t), t.TempDir()
	cue := func(name string) { must(t, os.WriteFile(filepath.Join(cues, name), nil, 0o666)) }
	p.plan(threeFiles)
	s, readOnly := p.serveWritable(), p.serve()
	b = b.on(s, "runs")
	b.shows(".empty strong", "There has been no run here.")
	supervisor := p.startRun(cues)
	b.shows(".question :is(.title, .prose strong)", "Store the orders", "database")
	b.shows(".obstacle .button", "Sign the gate")
	b.shows(".at-work :is(.title, .role, .client)", "Build the cart", "developer", "claude")
	b.shows(".run > header .badge, .spent", "running", "$0.50 of $20.00", "2,400 tokens")
	b.shows(".finished :is(.tokens, .cost)", "1.2K tokens", "$0.25", "1.2K tokens", "$0.25")

	const pre = "document.querySelector('.transcript pre')"
	says := func(text string) { b.await(fmt.Sprintf("%s.textContent.includes(%q)", pre, text), "true") }
	b.click(".at-work .title")
	says("<img src=x> first")
	cue("second")
	says("\nsecond")
	b.await("(e => e.scrollTop > 0 && e.scrollHeight - e.scrollTop - e.clientHeight < 2)("+pre+")", "true")
	b.await(pre+".lastChild.data.trim()", "second")
	b.photograph("runs")
	b.eval(pre + ".scrollTop = 40")
	cue("third")
	says("\nthird")
	b.await(pre+".scrollTop", "40")
	b.resize(390, 900)
	b.await("document.documentElement.scrollWidth <= innerWidth", "true")
	b.photograph("runs-phone")

	attempt := s.data("/api/runs").Get("0.agents.0.uid").Str
	for _, site := range []site{s, readOnly} {
		status, _ := site.request(http.MethodGet, "/api/attempts/"+attempt+"/transcript")
		equal(t, "the status of a transcript without the token", status, http.StatusUnauthorized)
	}

	b.eval("document.querySelector('.at-work .title').focus()")
	b.press("x")
	b.shows("[data-key=attempt-"+attempt+"] :is(.badge, .why)", "interrupted", "stopped by lead")
	b.await(pre+".scrollTop", "40")
	b.counts(".question", 2)
	b.eval(`document.querySelector('[aria-label="Answer for task 2"]').focus()`)
	b.press("Use SQLite" + kb.Tab + kb.Enter)
	b.shows(".run > header .badge, .figure, .question .prose", "waiting", "1/3", "lead stopped the developer. How should it go on?")

	b.pressButton(".run > header", "Stop the run")
	b.pressButton("dialog.form", "Stop")
	b.shows(".run > header :is(.badge, .command)", "stopped", "stint run --plan shop")
	must(t, supervisor.Wait())

	b.fill(".answer textarea", "Carry on")
	b.pressButton(".question", "Answer")
	b.counts(".question", 0)
	supervisor = p.startRun(cues)
	b = b.on(readOnly, "runs")
	b.shows(".run > header :is(.badge, .command), .at-work .client", "running", "stint run stop --plan shop", "claude")
	b.click(".at-work .title")
	b.shows(".transcript .command", "stint run log --task 1")
	must(t, supervisor.Process.Kill())
	b.shows(".run > header .badge, .at-work", "killed")
}

func TestARunOfAnotherCloneShowsFromTheStore(t *testing.T) {
	b := newTab(t)
	ours, theirs := twoClones(t)
	theirs.as("developer-1@run-abc123").at(2*time.Minute).run("task claim", "id=1")
	theirs.as("developer-2@run-silent").at(record.ClaimTTL+time.Minute).run("task claim", "id=2")
	ours.run("sync")
	b = b.on(ours.serveWritable(), "runs")
	b.shows(".run > header :is(.badge, .since, button)", "in another clone", "run-abc123, heard 2m ago")
}
