package trust

import (
	"bytes"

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
