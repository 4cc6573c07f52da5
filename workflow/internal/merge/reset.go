package merge

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// ErrOlderEpoch is the cause of the error for a history that a reset has since replaced.
var ErrOlderEpoch = errors.New("the remote has a history from before this clone's last reset")

// ShortOp returns the prefix of a commit's operation id that [PreviousOps] lists.
func ShortOp(c *gitstore.Commit) string { return c.Op[:min(len(c.Op), record.OpPrefix)] }

// PreviousOps lists the operations of the history that a reset replaced. It is empty if there was no reset.
func PreviousOps(snapshot *gitstore.Snapshot) ([]string, error) {
	data, err := snapshot.Read(record.PreviousOpsPath)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return strings.Fields(string(data)), err
}

// lastBeforeReset returns the latest commit of ours that a new epoch took in.
// Only what came after it may be carried over: the rest could be the secret.
func lastBeforeReset(t *state.Store, ours, theirs *gitstore.Snapshot, published gitstore.ID) (gitstore.ID, error) {
	ops, err := PreviousOps(theirs)
	if err != nil {
		return "", err
	}
	slices.Sort(ops)
	for c, err := range t.CommitsBackward() {
		if err != nil {
			return "", err
		}
		if lists.HasSorted(ops, ShortOp(c)) {
			return c.ID, nil
		}
	}
	if published != "" {
		return published, nil
	}
	projects, err := lists.MapErr([]*gitstore.Snapshot{ours, theirs}, func(s *gitstore.Snapshot) (*record.Project, error) {
		return state.NewView(t, s).Project()
	})
	if err == nil && projects[0].UID == projects[1].UID {
		err = record.Conflict.Errorf("this clone is too far behind the reset to tell which of its changes are unpublished").
			WithHint("use a fresh clone")
	}
	return "", err
}
