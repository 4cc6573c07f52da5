package gitstore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/git"
)

// transport runs a git command that talks to a remote, as the user's own would
// run but for the hooks. It gives up when ctx ends or git falls silent.
func (s *Store) transport(ctx context.Context, r Remote, args ...string) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// A remote's relative path starts at the work tree.
	run := git.Runner{Dir: cmp.Or(s.repo.WorkTree, s.repo.GitDir)}
	run = run.WithEnv("GIT_DIR="+s.repo.GitDir, "GIT_NO_REPLACE_OBJECTS=1", "LC_ALL=C")
	if !r.Prompt {
		run = run.WithEnv("GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never")
	}
	cmd := run.Command(ctx, append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)...)
	stopGently(cmd, !r.Prompt)
	cmd.WaitDelay = 500 * time.Millisecond // an ssh that stays for later calls keeps the pipes open

	var stdout bytes.Buffer
	stderr := &watchdog{patience: r.Patience, timer: time.AfterFunc(r.Patience, cancel)}
	defer stderr.timer.Stop()
	cmd.Stdout = &stdout
	cmd.Stderr = stderr
	err := cmd.Run()
	switch {
	case cmd.ProcessState != nil && cmd.ProcessState.Success():
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", ErrSilent
	default:
		return stdout.String(), errors.New(cmp.Or(errorText(r.scrub(stderr.text.String())), err.Error()))
	}
}

// A watchdog collects git's standard error, and restarts its timer at each write.
type watchdog struct {
	text     bytes.Buffer
	timer    *time.Timer
	patience time.Duration
}

func (w *watchdog) Write(data []byte) (int, error) {
	w.timer.Reset(w.patience)
	return w.text.Write(data)
}

// errorText returns what git said on one line, without its progress and advice.
func errorText(stderr string) string {
	noise := []string{
		"Enumerating", "Counting", "Delta", "Compressing", "Writing", "Receiving", "Unpacking", "Resolving", "Total",
		"hint:",
	}
	var words []string
	for line := range strings.Lines(stderr) {
		first, _, _ := strings.Cut(strings.TrimPrefix(line, "remote: "), " ")
		if !slices.Contains(noise, first) {
			words = append(words, strings.Fields(line)...)
		}
	}
	for i, word := range words {
		words[i] = WithoutPassword(word)
	}
	return strings.Join(words, " ")
}

// Transient reports a failure that is worth another try: a connection that was
// made and then broke, a ref that was busy, or a race with "git gc".
func Transient(err error) bool {
	return err != nil && slices.ContainsFunc([]string{
		"Empty reply", "reset by peer", "hung up", "unexpected disconnect", "early EOF", "RPC failed",
		"Connection closed", "Broken pipe", "error: 502", "error: 503", "error: 504",
		"cannot lock ref", "failed to update ref", git.LostDirectory,
	}, func(sign string) bool { return strings.Contains(err.Error(), sign) })
}
