package command

import (
	"time"

	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// workspace returns the store together with the worktree of the working directory.
func (c *Call) workspace() (*land.Workspace, error) {
	tracker, err := c.open()
	if err != nil {
		return nil, err
	}
	repo, err := c.codeRepo()
	if err != nil {
		return nil, err
	}
	return land.Open(repo, land.Options{
		Tracker: tracker, Records: records{c}, Access: c.access(), Echo: c.Terminal,
		Notify: func(notice string) { c.notice("%s", notice) },
	}), nil
}

// operation declares a command that is one operation of a [land.Workspace].
func operation[In, Out any](spec Spec, handle func(*Call, *land.Workspace, *In) (Out, error)) *Command {
	return Define(spec, func(c *Call, in *In) (out Out, _ error) {
		if limited, ok := any(in).(interface{ checkLimits() error }); ok {
			if err := limited.checkLimits(); err != nil {
				return out, err
			}
		}
		ws, err := c.workspace()
		if err != nil {
			return out, err
		}
		return handle(c, ws, in)
	})
}

// records is the store as a call reaches it.
type records struct{ *Call }

func (r records) View(fn func(*workflow.View) error) error {
	_, err := view(r.Call, func(v *workflow.View) (noInput, error) { return noInput{}, fn(v) })
	return err
}

func (r records) Preview(fn func(*workflow.Tx) error) error {
	return r.confirmed(func() error { return r.tracker.Preview(r.actor(), r.underClaims(fn)) })
}

func (r records) Update(fn func(*workflow.Tx) error) error {
	_, err := update(r.Call, func(tx *workflow.Tx) (noInput, error) { return noInput{}, fn(tx) })
	return err
}

func (r records) CatchUp() { r.catchUp() }

// runFlags are the limits of every command that runs checks.
type runFlags struct {
	Timeout   time.Duration `in:"timeout" default:"10m" help:"stop a command, and all that it started, after this long"`
	MaxOutput int           `in:"max-output" default:"4096" help:"keep this many bytes from the end of a command's output"`
}

func (f runFlags) checkLimits() error {
	if f.Timeout <= 0 || f.MaxOutput <= 0 {
		return record.Invalid.Errorf("--timeout and --max-output must be above zero")
	}
	return nil
}

func (f runFlags) limits() land.Limits { return land.Limits(f) }
