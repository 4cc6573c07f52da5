//go:build unix

package client

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stint/stint/workflow/record"
)

func runCommand(t *testing.T, script string, r Request) Outcome {
	t.Helper()
	if r.Dir == "" {
		r.Dir = t.TempDir()
	}
	if r.Timeout == 0 {
		r.Timeout = time.Minute
	}
	return Run(t.Context(), Config{Name: Command, Command: script}, r)
}

func TestACommandGetsItsPromptTreeAndEnvironment(t *testing.T) {
	t.Parallel()
	var transcript bytes.Buffer
	var last Progress
	dir := t.TempDir()
	got := runCommand(t, `cat >prompt; echo warning >&2; echo "I am $WHO"`, Request{
		Dir: dir, Prompt: "do it", Env: []string{"WHO=dev"}, Resume: &Resume{Session: "s", Prompt: "only the news"},
		Transcript: &transcript, Progress: func(p Progress) { last = p },
	})
	if got.Ending != record.Exited || got.Message != "I am dev\n" || got.Session != "" || last.Action != "I am dev" {
		t.Errorf("got %+v after %+v", got, last)
	}
	if prompt, _ := os.ReadFile(filepath.Join(dir, "prompt")); string(prompt) != "do it" {
		t.Errorf("the prompt was %q", prompt)
	}
	if log := transcript.String(); !strings.Contains(log, "warning\n") || !strings.Contains(log, "I am dev\n") {
		t.Errorf("the transcript is %q", log)
	}
}

func TestHowACommandEnds(t *testing.T) {
	t.Parallel()
	stall := Request{Stall: 300 * time.Millisecond}
	patient := Request{Stall: time.Second, Gates: []string{"cd . && sleep 2.5"}}
	for _, c := range []struct {
		name, script string
		request      Request
		want         record.Ending
		detail       string
	}{
		{"unread prompt", "true", Request{Prompt: strings.Repeat("x", 1<<20)}, record.Exited, ""},
		{"not found", "echo hi; no-such-agent", Request{}, record.Unstarted, "no-such-agent"},
		{"no directory", "true", Request{Dir: "/no/such/dir"}, record.Unstarted, "cannot start"},
		{"fails at once", "echo bad flag >&2; exit 2", Request{}, record.Unstarted, "bad flag"},
		{"fails later", "echo working; exit 2", Request{}, record.Crashed, "exit status 2"},
		{"killed", "kill -9 $$", Request{}, record.Crashed, "killed"},
		{"killed below the shell", "sh -c 'kill -9 $$'; exit", Request{}, record.Crashed, "137"},
		{"limit", "exit 75", Request{}, record.Limited, ""},
		{"login", "exit 77", Request{}, record.LoggedOut, "log in"},
		{"limit with exit 0", `echo "You've hit your limit · resets 3pm"`, Request{}, record.Limited, "resets"},
		{"wrapped login", "echo 'Not logged in · Please run /login' >&2; exit 1", Request{}, record.LoggedOut, ""},
		{"a task about limits", "echo 'Added: usage limit reached is now a 429. Not logged in gives 401'",
			Request{}, record.Exited, ""},
		{"silent", "sleep 600", stall, record.Stalled, "300ms"},
		{"silent in a gate", "sleep 2.5; true", patient, record.Exited, ""},
		{"silent after a gate", "cd . && sleep 2.5; sleep 600", patient, record.Stalled, ""},
		{"slow", "sleep 600", Request{Timeout: 100 * time.Millisecond}, record.TimedOut, "100ms"},
		{"answers and stays", `echo '{"verdict":"approve"}'; sleep 600`, Request{}, record.Exited, ""},
		{"closes and stays", "echo done; exec >&-; sleep 600", Request{}, record.Exited, ""},
		{"logs to a file", "exec >log; sleep 3; exit 3", Request{}, record.Crashed, ""},
		{"echoes its prompt", "cat; sleep 3; exit 3", Request{Prompt: `Say {"verdict":"x"}`}, record.Crashed, ""},
		{"a child keeps the pipe", "sleep 600 & echo done", Request{}, record.Exited, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			got := runCommand(t, c.script, c.request)
			if got.Ending != c.want || !strings.Contains(got.Detail, c.detail) {
				t.Errorf("got %+v, want %s with %q", got, c.want, c.detail)
			}
		})
	}
}

func TestAnInterruptEndsACommandThatIgnoresIt(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got := Run(ctx, Config{Name: Command, Command: "trap '' TERM; echo $$; sleep 600"},
		Request{Dir: t.TempDir(), Progress: func(Progress) { cancel() }})
	pid, err := strconv.Atoi(strings.TrimSpace(got.Message))
	if got.Ending != record.Interrupted || err != nil || running(pid) {
		t.Errorf("got %+v", got)
	}
}

func TestALongAnswerIsKeptAndNoiseIsNot(t *testing.T) {
	t.Parallel()
	noise := "yes noise | head -c 9000000; "
	got := runCommand(t, noise+`printf '{"body":"'; yes x | tr -d '\n' | head -c 3000000; echo '"}'`, Request{})
	if object, _ := LastObject(got.Message); len(object) != 3000011 {
		t.Errorf("the object has %d bytes", len(object))
	}
	got = runCommand(t, noise+"echo end", Request{})
	if len(got.Message) != mostInMemory || !strings.HasSuffix(got.Message, "noise\nend\n") {
		t.Errorf("the message has %d bytes", len(got.Message))
	}
}

func TestNoisyAgentsTakeLittleMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	var agents sync.WaitGroup
	for range 32 {
		agents.Go(func() {
			if got := runCommand(t, "head -c 6000000 /dev/zero", Request{}); got.Ending != record.Exited {
				t.Errorf("ended as %s", got.Ending)
			}
		})
	}
	agents.Wait()
	runtime.ReadMemStats(&after)
	if grown := (int64(after.HeapSys) - int64(before.HeapSys)) >> 20; grown > 32 {
		t.Errorf("the heap grew by %d MB", grown)
	}
}

func BenchmarkAnInstantCommand(b *testing.B) {
	for b.Loop() {
		Run(b.Context(), Config{Name: Command, Command: "true"}, Request{Dir: "."})
	}
}

// running reports whether a process exists and is no zombie.
func running(pid int) bool {
	state, err := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	return err == nil && !bytes.Contains(state, []byte("Z"))
}
