// Package transport runs the git commands that talk to a remote, and reads what they print.
package transport

import (
	"bytes"
	"context"
	"errors"
	"os"
	"time"

	"github.com/stint/stint/internal/lib/git"
)

// verdictPatience multiplies the patience once a push is sent. The host has
// answered by then, and its hooks may take their time without a word.
const verdictPatience = 8

// ErrSilent reports that the remote did not answer in time.
var ErrSilent = errors.New("the remote did not answer in time")

// A Call is one git command that talks to a remote.
type Call struct {
	Git git.Runner
	// Remote is the name or URL that the command is given. No error shows its password.
	Remote string
	// Patience is how long git may go without a sign of progress.
	Patience time.Duration
	// Prompt lets git and ssh ask for a password.
	Prompt bool
}

// Run runs git as the user's own would run, but for the hooks. It gives up with
// [ErrSilent] when ctx ends or git falls silent. Any other error is a [*Failure].
func (c Call) Run(ctx context.Context, args ...string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	run := c.Git.WithEnv("LC_ALL=C")
	if !c.Prompt {
		run = run.WithoutPrompts()
	}
	cmd := run.Command(ctx, append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)...)
	stopGently(cmd, !c.Prompt)
	cmd.WaitDelay = 500 * time.Millisecond // an ssh that stays for later calls keeps the pipes open

	var stdout bytes.Buffer
	stderr := &watchdog{patience: c.Patience, timer: time.AfterFunc(c.Patience, cancel)}
	defer stderr.timer.Stop()
	cmd.Stdout = &stdout
	cmd.Stderr = stderr
	err := cmd.Run()
	switch {
	case cmd.ProcessState != nil && cmd.ProcessState.Success():
		return nil
	case ctx.Err() != nil:
		return ErrSilent
	}
	return newFailure(stdout.String(), scrub(c.Remote, stderr.text.String()), err)
}

// A watchdog collects git's standard error, and restarts its timer at each write.
type watchdog struct {
	text     bytes.Buffer
	timer    *time.Timer
	patience time.Duration
}

func (w *watchdog) Write(data []byte) (int, error) {
	w.text.Write(data)
	patience := w.patience
	if w.packSent() {
		patience *= verdictPatience
	}
	w.timer.Reset(patience)
	return len(data), nil
}

// packSent reports whether git has printed the line that ends the progress of a push.
func (w *watchdog) packSent() bool {
	return bytes.HasPrefix(w.text.Bytes(), []byte("Total ")) || bytes.Contains(w.text.Bytes(), []byte("\nTotal "))
}
