//go:build clients && unix

package client

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stint/stint/internal/dev/modelserver"
	"github.com/stint/stint/workflow/record"
)

// TestMain leaves the real clients nothing of the caller's environment but PATH.
func TestMain(m *testing.M) {
	bin, path := os.Getenv("STINT_TEST_CLIENTS"), os.Getenv("PATH")
	if bin == "" {
		fmt.Println("STINT_TEST_CLIENTS must name the directory of the clients' programs; make clients sets it")
		os.Exit(1)
	}
	os.Clearenv()
	_ = os.Setenv("PATH", bin+":"+path)
	m.Run()
}

// A bench is a real client with an empty home, a linked worktree and a scripted model.
type bench struct {
	*testing.T
	config          Config
	server          *modelserver.Server
	root, home, dir string
	env             []string
}

func eachClient(t *testing.T, test func(b *bench)) {
	for _, name := range realClients() {
		t.Run(string(name), func(t *testing.T) {
			t.Parallel()
			test(newBench(t, name))
		})
	}
}

func newBench(t *testing.T, name Name) *bench {
	b := &bench{T: t, server: modelserver.Start(), root: t.TempDir()}
	t.Cleanup(b.server.Close)
	b.config = Config{Name: name, Model: modelserver.Model(string(name))}
	b.home = filepath.Join(b.root, "home")
	b.dir = filepath.Join(b.root, "tree")
	var err error
	if b.env, err = b.server.Home(b.home); err != nil {
		t.Fatal(err)
	}
	b.env = append(b.env, "PATH="+filepath.Join(b.root, "bin")+":"+os.Getenv("PATH"))
	b.sh(`git init -q repo && cd repo && mkdir sub ../bin ../extra &&
		echo 'touch "ran-$1"' >sub/gate.sh && printf '#!/bin/sh\ntouch "ran-$1"\n' >../bin/stint &&
		chmod +x ../bin/stint && cp ../bin/stint ../bin/tool &&
		git add . && git -c user.name=a -c user.email=a@example.com commit -qm first && git worktree add -q ../tree`)
	return b
}

func (b *bench) sh(script string) string {
	b.Helper()
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = b.root
	output, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return strings.TrimSpace(string(output))
}

// run also checks that no process is left, and that the user's settings are as they were.
func (b *bench) run(ctx context.Context, r Request, want record.Ending) Outcome {
	b.Helper()
	var transcript bytes.Buffer
	r.Dir = b.dir
	r.Env = b.env
	r.Timeout = 3 * time.Minute
	r.Transcript = &transcript
	got := Run(ctx, b.config, r)
	b.Logf("%+v\n%s", got, &transcript)
	if got.Ending != want {
		b.Fatalf("ended as %s, want %s", got.Ending, want)
	}
	processes, _ := filepath.Glob("/proc/[0-9]*/cwd") // only on Linux
	for _, cwd := range processes {
		if dir, _ := os.Readlink(cwd); strings.HasPrefix(dir, b.root) {
			b.Errorf("a process is left: %s", cwd)
		}
	}
	for name, want := range b.server.Settings() {
		if content, _ := os.ReadFile(filepath.Join(b.home, name)); string(content) != want {
			b.Errorf("%s has become %s", name, content)
		}
	}
	return got
}

func (b *bench) exists(name string) bool {
	_, err := os.Stat(filepath.Join(b.root, name))
	return err == nil
}

func (b *bench) wantReplies(got Outcome, replies int64) {
	b.Helper()
	if got.Cost.InputTokens != replies*modelserver.InputTokens ||
		got.Cost.OutputTokens != replies*modelserver.OutputTokens {
		b.Errorf("the cost is %+v, want that of %d replies", got.Cost, replies)
	}
	if (got.Cost.USD > 0) != b.config.Name.ReportsCost() {
		b.Errorf("it cost $%v", got.Cost.USD)
	}
}

func TestARealClientWorksAndResumes(t *testing.T) {
	eachClient(t, func(b *bench) {
		b.server.On("first cue", modelserver.Step{Write: "out.txt", Content: "hi"}, modelserver.Step{Say: "done"})
		b.server.On("second cue", modelserver.Step{Say: "again"})
		first := b.run(b.Context(), Request{Prompt: "first cue"}, record.Exited)
		b.wantReplies(first, 2)
		if status := b.sh("git -C tree status --short --ignored"); status != "?? out.txt" || first.Message != "done" {
			b.Errorf("it said %q, and left %q", first.Message, status)
		}

		resume := &Resume{Session: first.Session, Prompt: "second cue", Earlier: first.Cost}
		// The budget is less than the conversation has cost, and more than this attempt will.
		second := b.run(b.Context(), Request{Resume: resume, BudgetUSD: first.Cost.USD * 0.9}, record.Exited)
		b.wantReplies(second, 1)
		if second.Message != "again" || second.Session != first.Session || second.Cost.USD*2 != first.Cost.USD {
			b.Errorf("got %+v after %+v", second, first)
		}

		lost := first.Session[:len(first.Session)-4] + "0000"
		resume = &Resume{Session: lost, Prompt: "first cue", Earlier: first.Cost}
		third := b.run(b.Context(), Request{Prompt: "second cue", Resume: resume}, record.Exited)
		b.wantReplies(third, 1)
		if third.Message != "again" || third.Session == first.Session {
			b.Errorf("got %+v for a lost conversation", third)
		}
	})
}

func TestARealClientRunsItsGates(t *testing.T) {
	eachClient(t, func(b *bench) {
		gates := []string{
			`sh sub/gate.sh 'a,b (c)' "d\e"`, "A=1 sh sub/gate.sh env", "sh sub/gate.sh logged >log 2>&1",
			"sh sub/gate.sh piped | tee log", "cd sub && sh gate.sh below",
		}
		var steps []modelserver.Step
		for _, command := range append([]string{"stint note add", "tool go on 2>&1"}, gates...) {
			steps = append(steps, modelserver.Step{Run: command})
		}
		added := modelserver.Step{Write: filepath.Join(b.root, "extra", "file"), Content: "x"}
		b.server.On("the cue", append(steps, added, modelserver.Step{Say: "done"})...)
		b.config.Allow = []string{"tool go"}
		b.config.AddDirs = []string{filepath.Join(b.root, "extra")}
		b.run(b.Context(), Request{Prompt: "the cue", Gates: gates}, record.Exited)
		for _, name := range []string{"a,b (c)", "env", "logged", "piped", "note", "go"} {
			if !b.exists("tree/ran-" + name) {
				b.Errorf("%q did not run", name)
			}
		}
		if !b.exists("tree/sub/ran-below") || !b.exists("extra/file") {
			b.Errorf("it left only %s", b.sh("ls tree/sub extra"))
		}
	})
}

func TestARealClientIsRefusedTheRest(t *testing.T) {
	eachClient(t, func(b *bench) {
		outside := filepath.Join(b.root, "outside")
		b.sh("ln -s ../extra tree/link")
		b.server.On("the cue",
			modelserver.Step{Run: "git tag other"},
			modelserver.Step{Write: outside, Content: "x"},
			modelserver.Step{Run: "sh sub/gate.sh other x.txt"},
			modelserver.Step{Run: "sh sub/gate.sh longer too"},
			modelserver.Step{Run: "stint note && tool chained"},
			modelserver.Step{Run: "stint note >" + outside + "-redirected"},
			modelserver.Step{Run: "stint note >" + outside + "-redirected 2>&1"},
			modelserver.Step{Write: "link/file", Content: "x"},
			modelserver.Step{Write: ".git", Content: "x"},
			modelserver.Step{Say: "done"})
		gates := []string{"sh sub/gate.sh *.txt", "sh sub/gate.sh longer", "echo '),Bash(tool chained),Bash('"}
		got := b.run(b.Context(), Request{Prompt: "the cue", Gates: gates}, record.Exited)
		if tags := b.sh("git -C tree tag"); tags != "" || got.Message != "done" {
			b.Errorf("it said %q, and made the tags %q", got.Message, tags)
		}
		forbidden := []string{"outside", "outside-redirected"}
		if b.config.Name != Opencode { // which does not look where a link leads
			forbidden = append(forbidden, "extra/file")
		}
		if b.config.Name != Codex { // which runs any command, in its sandbox
			forbidden = append(forbidden, "tree/ran-other", "tree/ran-longer", "tree/ran-chained")
			if !strings.Contains(got.Detail, "refused: git tag other; ") {
				b.Errorf("the detail is %q", got.Detail)
			}
		}
		for _, name := range forbidden {
			if b.exists(name) {
				b.Errorf("%s was written", name)
			}
		}
	})
}

func TestARealClientIsNotServed(t *testing.T) {
	for failure, want := range map[modelserver.Failure]record.Ending{
		modelserver.UsageLimit: record.Limited, modelserver.RateLimit: record.Limited,
		modelserver.Unauthorized: record.LoggedOut, modelserver.NoCredit: record.LoggedOut,
		modelserver.Refusal: record.Refused,
	} {
		t.Run(string(failure), func(t *testing.T) {
			t.Parallel()
			eachClient(t, func(b *bench) {
				want := want
				if failure == modelserver.Refusal && b.config.Name == Copilot { // it does not say
					want = record.Exited
				}
				b.server.On("the cue", modelserver.Step{Fail: failure})
				got := b.run(b.Context(), Request{Prompt: "the cue"}, want)
				stated := failure == modelserver.UsageLimit && b.config.Name == Codex
				if stated && time.Until(got.RetryAt).Round(10*time.Minute) != 2*time.Hour {
					b.Errorf("it is to try again at %v", got.RetryAt)
				}
			})
		})
	}
}

func TestARealClientIsInterruptedInASilentGate(t *testing.T) {
	eachClient(t, func(b *bench) {
		b.sh("echo 'setsid sleep 600 & touch started; sleep 600' >tree/slow.sh")
		b.server.On("the cue", modelserver.Step{Run: "sh slow.sh"}, modelserver.Step{Say: "done"})
		ctx, cancel := context.WithCancel(b.Context())
		defer cancel()
		go func() {
			for ctx.Err() == nil && !b.exists("tree/started") {
				time.Sleep(10 * time.Millisecond)
			}
			cancel()
		}()
		got := b.run(ctx, Request{Prompt: "the cue", Gates: []string{"sh slow.sh"}}, record.Interrupted)
		if b.config.Name == Claude {
			b.wantReplies(got, 1)
		}
	})
}

// Codex runs a gate in its sandbox, where Go needs its cache and git must still read.
func TestARealCodexBuildsGo(t *testing.T) {
	t.Parallel()
	b := newBench(t, Codex)
	b.sh(`cd tree && echo 'module m' >go.mod && echo 'package m' >m.go`)
	b.server.On("the cue", modelserver.Step{Run: "go build ./... && git status && touch built"},
		modelserver.Step{Say: "done"})
	b.run(t.Context(), Request{Prompt: "the cue"}, record.Exited)
	if !b.exists("tree/built") {
		t.Error("the build failed")
	}
}

func TestARealClientOpencodeReadsTheGuideAndLeavesTheTree(t *testing.T) {
	t.Parallel()
	b := newBench(t, Opencode)
	b.sh(`cd tree && mkdir .opencode && echo '{}' >opencode.json && echo 'the cue' >AGENTS.md`)
	b.server.On("the cue", modelserver.Step{Say: "read it"})
	got := b.run(t.Context(), Request{Prompt: "hello"}, record.Exited)
	if left := b.sh("cat tree/opencode.json; ls -A tree/.opencode"); left != "{}" || got.Message != "read it" {
		t.Errorf("it said %q, and left %q", got.Message, left)
	}
}

func TestARealClientSpeaksACP(t *testing.T) {
	for _, command := range []string{"gemini --acp --skip-trust --model gemini-2.5-flash", "opencode acp"} {
		t.Run(strings.Fields(command)[0], func(t *testing.T) {
			t.Parallel()
			b := newBench(t, ACP)
			b.config = Config{Name: ACP, Command: command}
			gate := "sh sub/gate.sh acp"
			b.server.On("first cue", modelserver.Step{Write: "out.txt", Content: "hi"}, modelserver.Step{Run: gate},
				modelserver.Step{Say: "done"})
			got := b.run(t.Context(), Request{Prompt: "first cue", Gates: []string{gate}}, record.Exited)
			if got.Message != "done" || !b.exists("tree/out.txt") || !b.exists("tree/ran-acp") {
				t.Errorf("it left %s", b.sh("ls tree"))
			}
			b.server.On("second cue", modelserver.Step{Fail: modelserver.Unauthorized})
			b.run(t.Context(), Request{Prompt: "second cue"}, record.LoggedOut)
		})
	}
}

func TestARealClientHasNoLogin(t *testing.T) {
	for _, name := range []Name{Claude, Gemini} {
		t.Run(string(name), func(t *testing.T) {
			t.Parallel()
			b := newBench(t, name)
			b.env = slices.DeleteFunc(b.env, func(pair string) bool { return strings.HasSuffix(pair, "=dummy") })
			b.run(t.Context(), Request{Prompt: "the cue"}, record.LoggedOut)
		})
	}
}
