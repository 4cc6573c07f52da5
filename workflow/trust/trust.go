package trust

import (
	"bytes"
	"os"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// Require refuses a stored command that this clone has not accepted. Call
// it before running one; for the verify template, pass the template itself.
func Require(tracker *workflow.Tracker, g record.Gate) error {
	t := tracker.State(state.Key{})
	known, err := t.Files().Repo().LocalDir().Read(state.TrustFile)
	if err != nil || bytes.Contains(known, []byte(g.Hash())) {
		return record.Unavailable.Wrap(err)
	}
	if settings, err := t.CloneSettings(); err != nil || settings.TrustAll {
		return err
	}
	return record.Invalid.Errorf(
		"the command %q was not written in this clone, and a person must decide whether to run it",
		g.Spec).
		WithRemedy(remedy.TrustCommand(g.Hash()))
}

// RequireFile is [Require] for a command in a file of the repository.
func RequireFile(tracker *workflow.Tracker, command record.FileCommand) error {
	err := Require(tracker, command.Gate())
	if record.CodeOf(err) != record.Invalid {
		return err
	}
	return record.Invalid.Errorf("%s has the command %q, and a person must decide whether to run it",
		command.File, command.Command).
		WithRemedy(record.RemedyOf(err))
}

// A Stamp differs whenever what this clone trusts may have changed.
type Stamp struct {
	size int64
	all  bool
}

// StampOf returns the present stamp, without reading the list.
func StampOf(tracker *workflow.Tracker) (stamp Stamp) {
	if info, err := os.Stat(tracker.Store().Repo().LocalDir().Join(state.TrustFile)); err == nil {
		stamp.size = info.Size() // the list only grows
	}
	settings, _ := tracker.CloneSettings()
	stamp.all = settings.TrustAll
	return stamp
}
