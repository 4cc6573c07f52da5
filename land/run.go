package land

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/stint/stint/internal/git"
	"github.com/stint/stint/workflow"
)

// The defaults and limits of a [Runner].
const (
	DefaultTimeout   = 10 * time.Minute
	DefaultMaxOutput = 4096
	MostOutput       = workflow.MaxText / 4

	// grace is how long a command has to end once asked, and how long its
	// children may keep its output open after it has.
	grace = time.Second
)

// A Runner runs checks in a shell. It does not ask whether they are trusted.
type Runner struct {
	// Timeout limits each command, and MaxOutput the bytes kept from the end of
	// its output. Zero is the default.
	Timeout   time.Duration
	MaxOutput int
	// Echo, if set, gets the output as it comes.
	Echo io.Writer
	// Pulse, if set, is called now and then during a long run, and never after it.
	Pulse func()
}

// Run runs every check on a site, whether or not an earlier one failed. An error
// means that there is no verdict: a check could not start, or ctx ended.
func (r Runner) Run(ctx context.Context, site *Site, checks []workflow.Check) ([]workflow.Result, error) {
	if r.Pulse != nil {
		defer r.beat(ctx)()
	}
	results := make([]workflow.Result, len(checks))
	for i, check := range checks {
		if results[i].Check = check; check.Command == "" {
			continue
		}
		run, err := r.run(ctx, site, check)
		if err != nil {
			return nil, err
		}
		results[i].Run, results[i].Passed = run, run.Passed()
	}
	return results, nil
}

// beat calls Pulse until it is stopped: soon at first, for a claim with a short
// time to live, and then ever less often, since each heartbeat is a commit.
func (r Runner) beat(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var beating sync.WaitGroup
	beating.Go(func() {
		for start := time.Now(); ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(min(max(time.Since(start)/4, time.Second), time.Minute)):
				r.Pulse()
			}
		}
	})
	return func() { cancel(); beating.Wait() }
}

func (r Runner) run(ctx context.Context, site *Site, check workflow.Check) (*workflow.Run, error) {
	run := &workflow.Run{Command: check.Command, Cwd: check.Dir, Source: check.Source, Tree: site.Tree, Temporary: site.Temporary, ExitCode: -1}
	dir, err := inside(site.Root, check.Dir)
	if err != nil && check.Dir == check.Cwd { // the gate's own fault, so the others still run
		run.Output = err.Error()
		return run, nil
	}
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, cmp.Or(r.Timeout, DefaultTimeout))
	defer cancel()
	output := &tail{limit: cmp.Or(r.MaxOutput, DefaultMaxOutput), echo: r.Echo}
	cmd := shell(limited, check.Command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, append(git.Environ(), "PWD="+dir), output, output, grace
	start := time.Now()
	if err = cmd.Start(); err == nil {
		_ = cmd.Wait() // the process state says how it ended
		endGroup(cmd)
	}
	if ctx.Err() != nil {
		return nil, workflow.Invalid.Errorf("interrupted while running %q, which was stopped", check.Command)
	}
	run.TimedOut, run.DurationMS = limited.Err() != nil, time.Since(start).Milliseconds()
	run.Output, run.Truncated = output.String(), output.total > output.limit
	switch {
	case run.TimedOut:
	case err != nil:
		return nil, workflow.Unavailable.Errorf("cannot start %q: %w", check.Command, err)
	default:
		run.ExitCode = cmd.ProcessState.ExitCode()
	}
	return run, nil
}

// inside resolves a directory below root. It refuses one that leads out of it, even through a symlink.
func inside(root, name string) (string, error) {
	dir, err := filepath.EvalSymlinks(filepath.Join(root, filepath.FromSlash(name)))
	if errors.Is(err, fs.ErrNotExist) {
		return "", workflow.Invalid.Errorf("the directory %q does not exist; give a path from the root of the repository", name)
	}
	if err != nil {
		return "", workflow.Invalid.Wrap(err)
	}
	if rel, err := filepath.Rel(root, dir); err != nil || !filepath.IsLocal(rel) || filepath.IsAbs(name) {
		return "", workflow.Invalid.Errorf("the directory %q leads out of the repository; give a path from its root", name)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", workflow.Invalid.Errorf("%q is not a directory", name)
	}
	return dir, nil
}

// tail keeps the last bytes that are written to it.
type tail struct {
	limit, total int
	kept         []byte
	echo         io.Writer
}

func (t *tail) Write(p []byte) (int, error) {
	if t.echo != nil {
		_, _ = t.echo.Write(p) // a closed terminal must not fail the command
	}
	t.total += len(p)
	if t.kept = append(t.kept, p...); len(t.kept) > 2*t.limit {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-t.limit:]...)
	}
	return len(p), nil
}

func (t *tail) String() string {
	return strings.ToValidUTF8(string(t.kept[max(0, len(t.kept)-t.limit):]), "?")
}
