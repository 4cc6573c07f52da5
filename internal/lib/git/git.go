// Package git runs the git program, and lists a repository's linked worktrees.
// It writes no file itself, and knows nothing of stint's refs.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/stint/stint/internal/lib/proc"
)

// placement lists the variables that point git at a repository. Hooks set
// them, and a child that inherited them would act on the hook's repository and
// index in place of the one we name.
var placement = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
}

// Environ returns this process's environment without the variables that point
// git at a repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(placement, name)
	})
}

var detached atomic.Bool

// DetachAll gives each git that this process starts from now on a session of its own. It is for a process
// that handles Ctrl-C by finishing its work, since a terminal sends that to all the processes of a job.
func DetachAll() { detached.Store(true) }

// A Runner runs git in one place. Arguments are a vector; no shell sees them.
type Runner struct {
	Dir   string    // the working directory
	Env   []string  // NAME=value pairs added to [Environ]
	Stdin io.Reader // nil for none; [Runner.Run] reads an [io.Seeker] from its start
}

// WithEnv returns a runner that also sets the given NAME=value pairs.
func (r Runner) WithEnv(pairs ...string) Runner {
	r.Env = slices.Concat(r.Env, pairs)
	return r
}

// WithInput returns a runner that feeds stdin to git.
func (r Runner) WithInput(stdin io.Reader) Runner {
	r.Stdin = stdin
	return r
}

// Command prepares a call for a caller that needs its streams or a deadline.
func (r Runner) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Dir
	cmd.Env = append(Environ(), r.Env...)
	cmd.Stdin = r.Stdin
	if detached.Load() {
		proc.Detach(cmd)
	}
	return cmd
}

// Run returns git's output without its final newline. A failure is an [*Error].
func (r Runner) Run(args ...string) (string, error) {
	var out string
	err := retry(func() (err error) {
		if input, ok := r.Stdin.(io.Seeker); ok {
			_, _ = input.Seek(0, io.SeekStart) // it is in memory
		}
		out, err = Output(r.Command(context.Background(), args...))
		return err
	})
	return out, err
}

// LostDirectory is what git says when it loses a race with "git gc", which removes
// the empty object directories: git gives up on one that goes just after it made it.
const LostDirectory = "unable to create temporary file: No such file"

// retry repeats a call that fails with [LostDirectory].
func retry(call func() error) error {
	err := call()
	for tries := 0; tries < 5 && err != nil && strings.Contains(err.Error(), LostDirectory); tries++ {
		err = call()
	}
	return err
}

// Output runs a prepared call as [Runner.Run] does. It returns what git printed
// even when git fails.
func Output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	out := strings.TrimSuffix(stdout.String(), "\n")
	if err != nil {
		return out, &Error{Verb: verb(cmd.Args[1:]), Stderr: strings.TrimSpace(stderr.String()), Err: err}
	}
	return out, nil
}

// verb finds the subcommand. Errors name nothing more of the arguments, which
// may hold a URL with a password.
func verb(args []string) string {
	for i := 0; i < len(args); i++ {
		switch {
		case args[i] == "-c":
			i++
		case !strings.HasPrefix(args[i], "-"):
			return args[i]
		}
	}
	return ""
}

// Error is a failed call.
type Error struct {
	Verb   string
	Stderr string
	Err    error
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: %v", e.Verb, e.Err)
	}
	return fmt.Sprintf("git %s: %s", e.Verb, e.Stderr)
}

func (e *Error) Unwrap() error { return e.Err }

// ExitCode returns the status that git exited with, or -1 if err has none.
func ExitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return -1
}

// WithoutPrompts returns a runner whose git and ssh ask for no password.
func (r Runner) WithoutPrompts() Runner {
	// An empty GIT_ASKPASS also keeps git from core.askPass and SSH_ASKPASS.
	return r.WithEnv("GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never",
		"GIT_ASKPASS=", "SSH_ASKPASS=", "SSH_ASKPASS_REQUIRE=never")
}
