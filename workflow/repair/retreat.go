package repair

import (
	"errors"
	"os"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// Retreat moves the store back, and forgets how far it had come with its remote. The ids that the lost writes gave
// out stay used, since a commit or a branch may name one.
func Retreat(tracker *workflow.Tracker, actor string, r gitstore.Retreat) error {
	t := tracker.State(state.Key{})
	identity, err := t.ReadIdentity()
	if err != nil {
		return err
	}
	lost, exact := lastOwnIDs(t, identity.Token, r)
	// The store moves back even if the file cannot be removed.
	removeErr := os.RemoveAll(t.Files().Repo().LocalDir().Join(state.ContactFile))
	if err := t.Files().Retreat(r); err != nil || lost == nil {
		return errors.Join(removeErr, err)
	}
	if !exact {
		lost.UseUp()
	}
	return errors.Join(removeErr, t.Update(actor, func(tx *state.Writer) error {
		tx.Describe("skip the ids of lost writes")
		return tx.Put(lost)
	}))
}

// lastOwnIDs returns the latest record of a clone that can still be read, or nil if it has none. It is exact if it
// is that of the last commit.
func lastOwnIDs(t *state.Store, token string, r gitstore.Retreat) (_ *record.Clone, exact bool) {
	exact = true
	for _, commit := range slices.Backward(slices.Concat([]gitstore.ID{r.To}, r.Dropped)) {
		own, err := cloneAt(t, token, commit)
		if err == nil {
			return own, exact
		}
		exact = false
	}
	return nil, false
}

func cloneAt(t *state.Store, token string, commit gitstore.ID) (*record.Clone, error) {
	snapshot, err := t.Files().At(commit)
	if err != nil {
		return nil, err
	}
	data, err := snapshot.Read(record.ClonePath(token))
	if err != nil || data == nil {
		return nil, err
	}
	own := &record.Clone{}
	_, err = record.Decode(record.ClonePath(token), data, own)
	return own, err
}
