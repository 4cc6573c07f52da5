//go:build unix

package client

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/stint/stint/workflow/record"
)

// replay has the stand-in for a client play some recordings, one for each start.
func replay(t *testing.T, name Name, r Request, recordings ...string) Outcome {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", string(name)+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for i, recording := range recordings {
		content := []byte(recording) // unless it names one
		if at := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == recording }); at >= 0 {
			content = archive.Files[at].Data
		}
		if err := os.WriteFile(filepath.Join(dir, strconv.Itoa(i)), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	r.Dir = t.TempDir()
	r.Env = []string{"RECORDINGS=" + dir, "HOME=" + t.TempDir()}
	r.Stall = 3 * time.Second
	got := Run(t.Context(), Config{Name: name}, r)
	got.Cost.DurationMS = 0
	return got
}

// standIns puts the stand-ins on PATH. That rules out t.Parallel, so it returns a way to run subtests side by side.
func standIns(t *testing.T) (run func(name string, test func(*testing.T)), wait func()) {
	bin := t.TempDir()
	script, _ := filepath.Abs("testdata/replay.sh")
	for _, name := range realClients() {
		if err := os.Symlink(script, filepath.Join(bin, string(name))); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	var tests sync.WaitGroup
	return func(name string, test func(*testing.T)) { tests.Go(func() { t.Run(name, test) }) }, tests.Wait
}

func realClients() []Name { return []Name{Claude, Codex, Gemini, Copilot, Opencode} }

func TestRecordedWork(t *testing.T) {
	run, wait := standIns(t)
	defer wait()
	for _, name := range realClients() {
		run(string(name), func(t *testing.T) {
			reply := record.Cost{InputTokens: 100, OutputTokens: 20}
			reply.USD = map[Name]float64{Claude: 0.000492, Opencode: 0.00048}[name]
			var transcript bytes.Buffer
			var actions []string
			first := replay(t, name, Request{
				Transcript: &transcript, Progress: func(p Progress) { actions = append(actions, p.Action) },
			}, "works")
			if first.Ending != record.Exited || first.Message != "done" || first.Session == "" ||
				first.Cost != reply.Plus(reply) {
				t.Errorf("got %+v", first)
			}
			if log := transcript.String(); !strings.Contains(log, "out.txt") || strings.Contains(log, `{"`) ||
				!strings.Contains(strings.Join(actions, "\n"), "out.txt") {
				t.Errorf("the actions are %q, and the transcript is\n%s", actions, log)
			}
			resume := Request{Resume: &Resume{Session: first.Session, Earlier: first.Cost}}
			got := replay(t, name, resume, "resumes")
			if got.Ending != record.Exited || got.Message != "again" || got.Session != first.Session ||
				got.Cost != reply {
				t.Errorf("resumed, got %+v", got)
			}
			if got := replay(t, name, resume, "lost", "works"); got != first {
				t.Errorf("afresh, got %+v", got)
			}
		})
	}
}

func TestRecordedFailures(t *testing.T) {
	run, wait := standIns(t)
	defer wait()
	for _, name := range realClients() {
		for recording, want := range map[string]record.Ending{
			"usage-limit": record.Limited, "rate-limit": record.Limited, "refusal": record.Refused,
			"unauthorized": record.LoggedOut, "no-credit": record.LoggedOut,
			"err unknown flag\nexit 2\n": record.Unstarted, "exit 0\n": record.Unstarted,
		} {
			if name == Copilot && want == record.Refused { // it does not say
				want = record.Exited
			}
			run(string(name)+" "+recording, func(t *testing.T) {
				got := replay(t, name, Request{}, recording)
				cure := strings.Contains(got.Detail, "run `"+string(name))
				if got.Ending != want || cure != (want == record.LoggedOut) {
					t.Errorf("got %+v, want %s", got, want)
				}
				if stated := name == Codex && recording == "usage-limit"; got.RetryAt.IsZero() == stated {
					t.Errorf("it is to try again at %v", got.RetryAt)
				}
			})
		}
	}
}

// These events are written, not recorded: the model server cannot bring them about.
func TestUnusualEvents(t *testing.T) {
	run, wait := standIns(t)
	defer wait()
	const said = `out {"type":"assistant","message":{"content":[{"type":"text","text":"on rate limits"}]}}` + "\n"
	long := strings.Repeat("x", 3*mostInMemory)
	for name, c := range map[string]struct {
		recording string
		want      Outcome
	}{
		"stays": {said + `out {"type":"result","result":"` + long + `"}` + "\n",
			Outcome{Ending: record.Exited, Message: long}},
		"dies": {said + "err rate limit\nexit 1\n", Outcome{
			Ending: record.Crashed, Message: "on rate limits", Detail: "claude failed (exit status 1): rate limit",
		}},
		"budget": {`out {"type":"result","subtype":"error_max_budget_usd","is_error":true,"total_cost_usd":2}` +
			"\nexit 1\n",
			Outcome{Ending: record.Interrupted, Detail: "the budget ran out", Cost: record.Cost{USD: 2}}},
		"subscription": {`out {"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1798650000}}
			out {"type":"result","is_error":true,"api_error_status":429,"result":"Later."}
			exit 1
			`, Outcome{
			Ending: record.Limited, Detail: "a usage limit was reached: Later.", RetryAt: time.Unix(1798650000, 0),
		}},
	} {
		run(name, func(t *testing.T) {
			if got := replay(t, Claude, Request{}, c.recording); got != c.want {
				t.Errorf("got %.200v", got)
			}
		})
	}
}
