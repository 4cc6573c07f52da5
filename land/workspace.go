// Package land does the git work of tasks. Its operations are the methods of
// [Workspace]: start, hand off, verify, approve, land and close. Each is complete
// in one call. They may write refs and worktrees, run gates and hooks, and push
// and fetch changes.
//
// A task's work is a change: a commit of its files, on a base that was recorded.
// Verdicts and evidence name that commit. A landing is the tip of a branch plus
// approved changes, and is built and tested before anything of the user's is written.
//
// The rules about records are package workflow's. This package finds the facts
// that they need in the repository, and changes a record only through them.
package land

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/shell"
	"github.com/stint/stint/land/worktree"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
	"github.com/stint/stint/workflow/trust"
)

// Records is how the operations reach the store, in the name of one actor. Each
// fn may run more than once, as for [workflow.Tracker.Update].
type Records interface {
	View(fn func(*workflow.View) error) error
	// Preview runs rules, and commits nothing.
	Preview(fn func(*workflow.Tx) error) error
	Update(fn func(*workflow.Tx) error) error
	// CatchUp brings in what other clones have decided. It comes before work that a lost race could not undo.
	CatchUp()
}

// Options connect a [Workspace] to its caller.
type Options struct {
	Tracker *workflow.Tracker
	Records Records
	// Access has the context that ends a run, and says whether the remote may be asked for a change.
	Access replica.Access
	// Notify is told what the caller should know besides an operation's result.
	Notify func(notice string)
	// Echo, if set, gets the output of commands as it comes.
	Echo io.Writer
	// Env holds NAME=value pairs for the commands that the operations run.
	Env []string
	// Side, if set, is where all work goes, in place of the caller's checkout.
	Side *SideBranch
}

// A Workspace is a store, and the worktree of a repository that the caller stands in.
type Workspace struct {
	Options
	here *checkout.Checkout
}

// Open returns the workspace of a worktree. It starts no process.
func Open(repo *gitstore.Repo, options Options) *Workspace {
	if options.Access.Context == nil {
		options.Access.Context = context.Background()
	}
	return &Workspace{options, checkout.Open(repo)}
}

func (w *Workspace) notify(format string, args ...any) {
	if w.Notify != nil {
		w.Notify(fmt.Sprintf(format, args...))
	}
}

func (w *Workspace) notifyOf(files []string, what string) {
	if len(files) > 0 {
		w.notify("%s: %s", what, record.List(files))
	}
}

// read returns what fn finds in the store.
func read[T any](w *Workspace, fn func(*workflow.View) (T, error)) (found T, err error) {
	err = w.Records.View(func(v *workflow.View) (err error) {
		found, err = fn(v)
		return err
	})
	return found, err
}

// task reads a task whose hashes are safe to pass to git.
func (w *Workspace) task(id record.TaskID) (*record.Task, error) {
	t, err := read(w, func(v *workflow.View) (*record.Task, error) { return v.Task(id) })
	if err != nil {
		return nil, err
	}
	return t, t.CheckWork()
}

func checkWork(tasks []*record.Task) error {
	for _, t := range tasks {
		if err := t.CheckWork(); err != nil {
			return fmt.Errorf("task %d: %w", t.ID, err)
		}
	}
	return nil
}

// A taskRule changes one task.
type taskRule func(*workflow.Tx) (*record.Task, error)

func (w *Workspace) updateTask(rule taskRule) (detail record.TaskDetail, err error) {
	err = w.Records.Update(func(tx *workflow.Tx) error {
		t, err := rule(tx)
		if err == nil {
			detail = tx.Detail(t)
		}
		return err
	})
	return detail, err
}

// Farm returns the manager of the clone's worktrees.
func (w *Workspace) Farm() (*worktree.Manager, error) {
	policy, err := worktree.ReadPolicy(w.here.Repo)
	if err != nil {
		return nil, err
	}
	return worktree.Open(w.here.Repo, policy, func(id record.TaskID, uid string) (*record.Task, error) {
		t, err := read(w, func(v *workflow.View) (*record.Task, error) { return v.FindTask(id, uid) })
		if record.CodeOf(err) == record.NotFound { // there is no store
			return nil, nil
		}
		return t, err
	})
}

// TreeOf returns the path of the worktree that was made for a task, or "".
func (w *Workspace) TreeOf(t *record.Task) string {
	if tree := w.here.TaskTree(t); tree != nil {
		return tree.Root()
	}
	return ""
}

// Limits bound each command that an operation runs. Zero is the default.
type Limits struct {
	Timeout time.Duration
	// MaxOutput is how many bytes are kept from the end of its output.
	MaxOutput int
}

// runner returns a runner for checks, and refuses those that this clone does not trust. roots lists the
// checkouts, besides the caller's, whose secret files must be masked in the output.
func (w *Workspace) runner(limits Limits, checks []record.Check, roots ...string) (shell.Runner, error) {
	for _, check := range checks {
		if !check.Stored() {
			continue
		}
		if err := trust.Require(w.Tracker, check.Gate); err != nil {
			return shell.Runner{}, err
		}
	}
	policy, err := worktree.ReadPolicy(w.here.Repo)
	return shell.Runner{
		Timeout: limits.Timeout, MaxOutput: min(limits.MaxOutput, shell.MostOutput), Echo: w.Echo, Env: w.Env,
		Logs:        w.logs(),
		SecretFiles: policy.SecretFiles(checkout.NonEmpty(append(roots, w.here.Root())...)...),
	}, err
}

func (w *Workspace) logs() disk.Dir { return w.Tracker.Store().Repo().LocalDir().Sub(record.LogsDir) }

// WholeOutput returns all that the run of a note printed, with its secrets masked.
func (w *Workspace) WholeOutput(id record.NoteID) (string, error) {
	n, err := read(w, func(v *workflow.View) (*record.Note, error) { return v.Note(id) })
	if err != nil {
		return "", err
	}
	if n.Run == nil {
		return "", record.Invalid.Errorf("note %d is not that of a run", id)
	}
	return shell.WholeOutput(w.logs(), n.Run)
}

// Mask makes a text fit to be stored, as the output of a command is.
func (w *Workspace) Mask(text string) string {
	if text == "" {
		return ""
	}
	runner, _ := w.runner(Limits{}, nil) // with no policy, it masks by the default one
	return runner.Mask(text)
}

// checkRecordable fails early if the store cannot be written, so that nobody waits for a run whose result
// would be lost.
func (w *Workspace) checkRecordable() error {
	repo := w.Tracker.Store().Repo()
	dirs := []string{
		repo.LocalDir().Path, filepath.Join(repo.CommonDir, "objects"), filepath.Join(repo.CommonDir, "refs", "stint"),
	}
	for _, dir := range dirs {
		if _, err := os.Stat(dir); err != nil {
			continue // the first write makes it
		}
		probe, err := os.CreateTemp(dir, ".probe")
		if err != nil {
			return record.Unavailable.Wrap(fmt.Errorf("nothing was run, because the store cannot be written: %w", err))
		}
		_ = probe.Close()
		_ = os.Remove(probe.Name())
	}
	return nil
}

// fileList is the data of a refusal that concerns some files.
type fileList struct {
	Files []string `json:"files"`
}

func refuse(files []string, format string, args ...any) *record.Error {
	return record.Invalid.Errorf(format+": %s", append(args, record.List(files))...).WithData(fileList{files})
}
