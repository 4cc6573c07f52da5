// Package shell runs a user's commands, and makes their output fit to be stored.
// It does not ask whether they are trusted, and records nothing.
package shell

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/workflow/record"
)

// The defaults and limits of a [Runner].
const (
	defaultTimeout   = 10 * time.Minute
	defaultMaxOutput = 4096
	MostOutput       = record.MaxText / 4

	// grace is how long a command has to end once asked, and how long its
	// children may keep its output open after it has.
	grace = time.Second
)

// A Location is a directory of code for commands to run in.
type Location struct {
	Root string
	// Tree is git's hash of its files. Temporary is set for a landing tree.
	Tree      string
	Temporary bool
	// Bare is as in [record.Run].
	Bare bool
	// Reset, if set, takes back what one command did to the files before the next runs.
	Reset func() error
}

// A Runner runs checks in a shell.
type Runner struct {
	// Timeout limits each command, and MaxOutput the bytes kept from the end of
	// its output. Zero is the default.
	Timeout   time.Duration
	MaxOutput int
	// Echo, if set, gets the output as it comes.
	Echo io.Writer
	// Env holds more NAME=value pairs for the commands.
	Env []string
	// Heartbeat, if set, is called now and then during a long run, and never after it.
	Heartbeat func()
	// Logs, if set, gets a file with the whole output of each command.
	Logs disk.Dir
	// SecretFiles holds the contents of the files whose values are masked.
	SecretFiles []string
}

// Run runs every check at a location, whether or not an earlier one failed. An error
// means that there is no verdict: a check could not start, or ctx ended.
func (r Runner) Run(ctx context.Context, at Location, checks []record.Check) ([]record.Result, error) {
	if r.Heartbeat != nil {
		defer r.startHeartbeat(ctx)()
	}
	results := make([]record.Result, len(checks))
	used := false
	for i, check := range checks {
		results[i].Check = check
		if check.Command == "" {
			continue
		}
		if used && at.Reset != nil {
			if err := at.Reset(); err != nil {
				return nil, err
			}
		}
		used = true
		run, err := r.run(ctx, at, check)
		if err != nil {
			return nil, err
		}
		results[i].Run = run
		results[i].Passed = run.Passed()
	}
	return results, nil
}

// Mask hides the secrets in a text, as in the output of a command.
func (r Runner) Mask(text string) string {
	return strings.ToValidUTF8(newMask(git.Environ(), r.SecretFiles).clean(text), "?")
}

// startHeartbeat calls Heartbeat until it is stopped: soon at first, for a claim with a short
// time to live, and then ever less often, since each heartbeat is a commit.
func (r Runner) startHeartbeat(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var beating sync.WaitGroup
	beating.Go(func() {
		for start := time.Now(); ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(min(max(time.Since(start)/4, time.Second), time.Minute)):
				r.Heartbeat()
			}
		}
	})
	return func() {
		cancel()
		beating.Wait()
	}
}

func (r Runner) run(ctx context.Context, at Location, check record.Check) (*record.Run, error) {
	env := git.Environ()
	mask := newMask(env, r.SecretFiles)
	run := &record.Run{
		Command:   mask.Replace(check.Command),
		Cwd:       check.Dir,
		Source:    check.Source,
		Tree:      at.Tree,
		Temporary: at.Temporary,
		Bare:      at.Bare,
		ExitCode:  -1,
	}
	dir, err := inside(at.Root, check.Dir)
	if err != nil && check.Dir == check.Cwd { // the gate's own fault, so the others still run
		run.Output = err.Error()
		return run, nil
	}
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, cmp.Or(r.Timeout, defaultTimeout))
	defer cancel()
	printed := &output{limit: cmp.Or(r.MaxOutput, defaultMaxOutput), echo: r.Echo, id: record.NewToken()[:10]}
	printed.log = openLog(r.Logs, printed.id)
	if printed.log != nil {
		defer printed.log.Close()
		run.Log = printed.log.Name()
	}
	cmd := shell(limited, check.Command)
	cmd.Dir = dir
	cmd.Env = slices.Concat(env, r.Env, []string{"PWD=" + dir})
	cmd.Stdout = printed
	cmd.Stderr = printed
	cmd.WaitDelay = grace
	start := time.Now()
	endLeftovers, err := launch(cmd)
	if err == nil {
		_ = cmd.Wait() // the process state says how it ended
		endLeftovers()
	}
	if ctx.Err() != nil {
		return nil, record.Invalid.Errorf("interrupted while running %q, which was stopped", check.Command)
	}
	run.TimedOut = limited.Err() != nil
	run.DurationMS = time.Since(start).Milliseconds()
	run.Output, run.Truncated = printed.end(mask)
	switch {
	case run.TimedOut:
	case err != nil:
		return nil, record.Unavailable.Errorf("cannot start %q: %w", check.Command, err)
	default:
		run.ExitCode = cmd.ProcessState.ExitCode()
	}
	printed.keepWhole(run, mask)
	return run, nil
}

// inside resolves a directory below root. It refuses one that leads out of it, even through a symlink.
func inside(root, name string) (string, error) {
	dir, err := disk.RealPath(filepath.Join(root, filepath.FromSlash(name)))
	if errors.Is(err, fs.ErrNotExist) {
		return "", record.Invalid.Errorf("the directory %q does not exist; give a path from the root of the repository",
			name)
	}
	if err != nil {
		return "", record.Invalid.Wrap(err)
	}
	if rel, err := filepath.Rel(root, dir); err != nil || !filepath.IsLocal(rel) || filepath.IsAbs(name) {
		return "", record.Invalid.Errorf("the directory %q leads out of the repository; give a path from its root", name)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", record.Invalid.Errorf("%q is not a directory", name)
	}
	return dir, nil
}

// Git runs a git command that may run the user's hooks, and returns the end of what it printed.
func (r Runner) Git(ctx context.Context, run git.Runner, args ...string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, cmp.Or(r.Timeout, defaultTimeout))
	defer cancel()
	printed := &output{limit: cmp.Or(r.MaxOutput, defaultMaxOutput), echo: r.Echo}
	cmd := run.WithEnv(r.Env...).Command(limited, args...)
	cmd.Stdout = printed
	cmd.Stderr = printed
	cmd.WaitDelay = grace
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // lets git remove its locks
	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) { // it passed, and left something running
		err = nil
	}
	if err != nil && limited.Err() != nil {
		err = limited.Err()
	}
	text, _ := printed.end(newMask(cmd.Env, r.SecretFiles))
	return strings.TrimSpace(text), err
}
