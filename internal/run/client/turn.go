package client

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stint/stint/internal/lib/proc"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// A driver knows one client. But for talk, its methods are called with the turn locked.
type driver interface {
	// prepare returns the client's command. Its Env has only what the driver adds.
	prepare() (*exec.Cmd, error)
	// talk writes to the agent until it has no more to say, or a write fails.
	talk(stdin io.Writer)
	// read takes the next piece of the standard output.
	read(p []byte)
	// readError takes the next piece of the standard error.
	readError(p []byte)
	// finished reports whether the agent gave its final message some time ago, and should have exited.
	finished(now time.Time) bool
	// busy reports whether a silent agent is at work all the same.
	busy(family *proc.Family) bool
	// conclude completes the outcome once all processes have ended. The state is nil if we ended them.
	conclude(state *os.ProcessState)
}

// A turn is what is known of one start of a client.
type turn struct {
	config Config
	Request

	mu      sync.Mutex
	outcome Outcome
	// stdout has the whole output of a command, and the current line of any other client.
	stdout spool
	// stderr is the end of the standard error.
	stderr []byte
	// started is when the client was, and heard when it last printed anything.
	started, heard time.Time
	// closed is set once the standard output has ended.
	closed bool
	// over is set when the outcome has been handed back.
	over bool
	// abort asks for the agent to be ended now.
	abort chan struct{}
	// interruptFirst is set for a client that reports its cost after SIGINT, and not after SIGTERM.
	interruptFirst bool
	// scratch is a directory for the client's files, made on demand.
	scratch string

	action  string
	refused []string
}

func newTurn(c Config, r Request) *turn {
	return &turn{config: c, Request: r, abort: make(chan struct{}, 1), outcome: Outcome{Model: c.Model}}
}

// locked runs a function on the turn's state, unless the turn is over.
func (t *turn) locked(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.over {
		change()
	}
}

// prompt returns what the agent is told.
func (t *turn) prompt() string {
	if t.Resume != nil {
		return t.Resume.Prompt
	}
	return t.Prompt
}

// session returns the conversation to go on in, or "".
func (t *turn) session() string {
	if t.Resume == nil {
		return ""
	}
	return t.Resume.Session
}

// getenv returns a variable of the agent's environment.
func (t *turn) getenv(name string) string {
	for _, pair := range slices.Backward(t.Env) {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return os.Getenv(name)
}

func (t *turn) home() string { return cmp.Or(t.getenv("HOME"), t.getenv("USERPROFILE")) }

// scratchFile writes a file for the client, which lasts as long as the turn.
func (t *turn) scratchFile(name string, content []byte) (path string, err error) {
	if t.scratch == "" {
		if t.scratch, err = os.MkdirTemp("", "stint-agent-"); err != nil {
			return "", err
		}
	}
	path = filepath.Join(t.scratch, name)
	return path, os.WriteFile(path, content, 0o600)
}

func (t *turn) talk(stdin io.Writer) {
	_, _ = io.WriteString(stdin, t.prompt()) // an agent need not read it
}

// copyOut adds a piece of output to the transcript.
func (t *turn) copyOut(p []byte) {
	if t.Transcript != nil {
		_, _ = t.Transcript.Write(p) // a full disk must not fail the agent
	}
}

// log adds a line to the transcript.
func (t *turn) log(line string) { t.copyOut([]byte(text.Safe(line) + "\n")) }

// report passes on the cost so far, and the last action unless that is empty.
func (t *turn) report(action string) {
	if action != "" {
		t.action = gist(action)
	}
	if t.Progress != nil {
		cost := t.outcome.Cost
		cost.DurationMS = time.Since(t.started).Milliseconds()
		t.Progress(Progress{Action: t.action, Cost: cost})
	}
}

// end records an ending, unless there is one already.
func (t *turn) end(ending record.Ending, format string, args ...any) {
	if t.outcome.Ending == "" {
		t.outcome.Ending = ending
		t.outcome.Detail = fmt.Sprintf(format, args...)
	}
}

// refuse records a tool call that was not allowed.
func (t *turn) refuse(call string) {
	const mostNamed = 5
	call = text.Cut(gist(call), 80)
	if call != "" && len(t.refused) < mostNamed && !slices.Contains(t.refused, call) {
		t.refused = append(t.refused, call)
	}
}

// finish closes the turn and returns its outcome.
func (t *turn) finish() Outcome {
	t.over = true
	t.stdout.close()
	if t.scratch != "" {
		_ = os.RemoveAll(t.scratch)
	}
	if t.outcome.Ending != record.Limited {
		t.outcome.RetryAt = time.Time{}
	}
	if len(t.refused) > 0 {
		t.outcome.Detail = strings.TrimSpace(t.outcome.Detail + "\nrefused: " + strings.Join(t.refused, "; "))
	}
	if t.outcome.Detail != "" {
		t.log("stint: " + t.outcome.Detail)
	}
	return t.outcome
}

// gist puts the start of a text of any size on one short line.
func gist(s string) string {
	s = strings.TrimSpace(s)
	return text.Cut(text.Line(strings.ToValidUTF8(s[:min(len(s), 2048)], "?")), 240)
}

// withCause adds a client's own words to a description, if it had any.
func withCause(description, cause string) string {
	if cause = gist(cause); cause == "" {
		return description
	}
	return description + ": " + cause
}
