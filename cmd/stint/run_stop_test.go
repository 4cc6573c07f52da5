//go:build unix

package main

import (
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestStopEndsOneAgentAndLeavesItsTaskForAPerson(t *testing.T) {
	f := newFleet(t, `[ $name.$try != developer-1.1 ] || {
		echo half >kept; stint run stop --task 1 >"$LOG/refusal" 2>&1; echo $$ >"$LOG/pids"; await never; }`, phaseOfFiles(1, 2))
	f.fails("not_found", "run", "stop")
	s := f.start()
	agent := f.await("pids")
	equal(t, "an agent is refused", strings.Contains(f.log.content("refusal"), "not for an agent"), true)
	f.fails("usage", "run", "stop", "--task", "1", "--plan", "mvp")
	f.fails("not_found", "run", "stop", "--task", "99")
	f.ok("run", "stop", "--task", "1", "--actor", "ada")
	r := s.ends("needs_person")
	equal(t, "living agents", len(living(agent)), 0)
	equal(t, "the tasks", r.Get("data.tasks.[blocked,done]").Raw, "[1,1]")
	equal(t, "its attempts", f.attemptsOn("1", "[ending,detail]").Raw, `[["interrupted","stopped by ada"]]`)

	f.ok("issue", "resolve", f.ok("issue", "list", "--open").Get("0.id").String(), "--body", "Keep it small.")
	f.ends("landed")
	equal(t, "the next prompt has the answer", strings.Contains(f.log.content("developer-1.2"), "Keep it small."), true)
	equal(t, "landed files", f.landedFiles(), "f1 f2 kept")
	f.leavesNothing()
}

func TestAStoppedReviewerIsNotStartedAgain(t *testing.T) {
	f := newFleet(t, `[ $name != reviewer-1 ] || { echo $$ >"$LOG/pids"; await never; }`, phaseOfFiles(1, 1))
	s := f.start()
	f.await("pids")
	f.ok("run", "stop", "--task", "1")
	s.ends("needs_person")
	equal(t, "attempts", strings.Join(f.attempts(), " "), "developer-1 reviewer-1")
}

func TestStopReachesOnlyTheLiveRunThatItNames(t *testing.T) {
	f := newFleet(t, `echo $$ >"$LOG/$STINT_PLAN.$try"; await go`, phaseOfFiles(1, 1))
	f.addPlan("other", phaseOfFiles(2, 2))
	first, second := f.start(), f.start("--plan", "other")
	f.await("mvp.1")
	f.await("other.1")
	f.fails("usage", "run", "stop")
	f.ok("run", "stop", "--plan", "other")
	second.ends("stopped")

	first.kill()
	f.fails("not_found", "run", "stop")
	f.fails("not_found", "run", "stop", "--task", "1")
	f.log.write("go", "")
	f.ends("landed")
}

func TestServeOpensADashboardThatCanAnswer(t *testing.T) {
	f := newFleet(t, `env >>"$LOG/env"; [ $name.$try != developer-1.1 ] || say '{"question": "Which?"}'`, phaseOfFiles(1, 1))
	if usual, err := net.Listen("tcp", "127.0.0.1:7777"); err == nil { // or else it is taken already
		defer usual.Close()
	}
	s := f.start("--serve")
	s.says("waits for an answer")
	address := regexp.MustCompile(`the dashboard is at (http://127.0.0.1:\d+); .* the address in (.+)\n`).FindStringSubmatch(s.stderr.String())
	if address == nil {
		t.Fatalf("there is no address in %s", &s.stderr)
	}
	origin, file := address[1], address[2]
	saved, err := os.ReadFile(file)
	must(t, err)
	token := strings.TrimSpace(strings.TrimPrefix(string(saved), origin+"/#token="))
	answer := `{"id": ` + f.ok("issue", "list", "--open").Get("0.id").Raw + `, "body": "That one."}`
	request, err := http.NewRequest(http.MethodPost, origin+"/api/commands/issue/resolve", strings.NewReader(answer))
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		t.Fatalf("the answer was refused: %s", body)
	}
	r := s.ends("landed")
	equal(t, "lines of output", strings.Count(r.stdout, "\n"), 1)

	files := f.finish(f.command("grep", "-rl", token, f.log.dir, filepath.Join(f.dir, ".git")))
	equal(t, "the token is in the log", strings.Contains(s.stderr.String(), token), false)
	_, err = os.Stat(file)
	equal(t, "the file is gone", os.IsNotExist(err), true)
	equal(t, "files with the token", files.stdout, "")
	equal(t, "the token is in the store", strings.Contains(f.git("log", "--patch", "refs/stint/state"), token), false)
}
