package repair

import (
	"os"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
)

// Retreat moves the store back, and forgets how far it had come with its remote.
func Retreat(tracker *workflow.Tracker, r gitstore.Retreat) error {
	t := tracker.State(state.Key{})
	// The store moves back even if the file cannot be removed.
	removeErr := os.RemoveAll(t.Files().Repo().LocalDir().Join(state.ContactFile))
	err := t.Files().Retreat(r)
	if removeErr != nil {
		return removeErr
	}
	return err
}
