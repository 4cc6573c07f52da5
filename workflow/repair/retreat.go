package repair

import (
	"errors"
	"os"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/replica"
)

// FetchSource returns the remote to repair from: the one that a sync would use. Its name is empty if there is none.
func FetchSource(tracker *workflow.Tracker, a replica.Access) (gitstore.Remote, error) {
	t := tracker.State(state.Key{})
	s, err := t.CloneSettings()
	if err == nil && s.Remote == "" {
		s.Remote, err = replica.DefaultRemote(t)
		if errors.Is(err, replica.ErrNoRemote) {
			err = nil
		}
	}
	return gitstore.Remote{Name: s.Remote, Ref: s.StoreRef(), Patience: replica.PromptPatience, Prompt: a.Prompt}, err
}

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
