package command

import (
	"os"
	"path/filepath"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
)

// Workspace returns the store together with the worktree of the working directory.
func (c *Call) Workspace() (*land.Workspace, error) {
	tracker, err := c.Tracker()
	if err != nil {
		return nil, err
	}
	repo, err := c.workspaceRepo()
	if err != nil {
		return nil, err
	}
	return land.Open(repo, land.Options{
		Tracker: tracker, Records: records{c}, Access: c.Access(), Echo: c.Terminal,
		Notify: func(notice string) { c.Notice("%s", notice) },
	}), nil
}

// workspaceRepo returns the code's repository. Comparing files makes git objects, so where .git is read-only,
// as in Codex's sandbox, a command that records nothing makes them in a temporary directory.
func (c *Call) workspaceRepo() (*gitstore.Repo, error) {
	repo, err := c.CodeRepo()
	if err != nil || c.command.Effect != Read && !c.command.RecordsNothing {
		return repo, err
	}
	if disk.Writable(filepath.Join(repo.CommonDir, "objects")) {
		return repo, nil
	}
	if c.scratchObjects == "" {
		c.scratchObjects, err = os.MkdirTemp("", "stint-objects")
	}
	if err != nil { // much can be read without
		return repo, nil
	}
	return repo.WritingTo(c.scratchObjects), nil
}

// LocalWorkspace is [Call.Workspace] on [Call.LocalTracker].
func (c *Call) LocalWorkspace() (*land.Workspace, error) {
	if _, err := c.LocalTracker(); err != nil {
		return nil, err
	}
	return c.Workspace()
}

// Operation declares a command that is one operation of a [land.Workspace].
func Operation[In, Out any](spec Spec, handle func(*Call, *land.Workspace, *In) (Out, error)) *Command {
	return Define(spec, func(c *Call, in *In) (out Out, _ error) {
		if limited, ok := any(in).(interface{ CheckLimits() error }); ok {
			if err := limited.CheckLimits(); err != nil {
				return out, err
			}
		}
		ws, err := c.Workspace()
		if err != nil {
			return out, err
		}
		return handle(c, ws, in)
	})
}

// records is the store as a call reaches it.
type records struct{ *Call }

func (r records) View(fn func(*workflow.View) error) error {
	_, err := View(r.Call, func(v *workflow.View) (NoInput, error) { return NoInput{}, fn(v) })
	return err
}

func (r records) Preview(fn func(*workflow.Tx) error) error {
	return r.retryIfBehind(func() error { return r.tracker.Preview(r.ActorName(), r.underClaims(fn)) })
}

func (r records) Update(fn func(*workflow.Tx) error) error {
	_, err := Update(r.Call, func(tx *workflow.Tx) (NoInput, error) { return NoInput{}, fn(tx) })
	return err
}

func (r records) CatchUp() { r.catchUp() }
