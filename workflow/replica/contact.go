package replica

import (
	"cmp"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/merge"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A contact is what a clone remembers of its remote. Losing it costs a fetch.
type contact struct {
	// Ref is the one that the rest is about. Choosing another remote removes the whole file.
	Ref string `json:"ref"`
	// Published is the remote's tip as last accepted, and Commits the length of its history.
	Published string `json:"published"`
	Commits   int    `json:"commits"`

	SyncedAt      time.Time            `json:"synced_at,omitzero"`
	PushTriedAt   time.Time            `json:"push_tried_at,omitzero"`
	FetchTriedAt  time.Time            `json:"fetch_tried_at,omitzero"`
	FetchFailedAt time.Time            `json:"fetch_failed_at,omitzero"`
	Pending       []merge.PendingClaim `json:"pending,omitempty"`
	// Streak counts this clone's pushes since another's came between, and PushTook is how long the last took.
	Streak   int           `json:"streak,omitempty"`
	PushTook time.Duration `json:"push_took,omitempty"`
	// StalledAt is when a call last failed after a long wait.
	StalledAt time.Time `json:"stalled_at,omitzero"`
}

func (c contact) publishedID() gitstore.ID {
	id, _ := gitstore.ParseID(c.Published) // zero if there is none
	return id
}

func lastContact(t *state.Store, s record.CloneSettings) (c contact) {
	data, _ := t.Files().Repo().LocalDir().Read(state.ContactFile)
	if jsonx.Unmarshal(data, &c) != nil || c.Ref != s.StoreRef() {
		return contact{Ref: s.StoreRef()}
	}
	return c
}

// SyncState says how a clone stands with its remote.
type SyncState struct {
	// Shared is false until the first sync that may push.
	Shared bool            `json:"shared"`
	Mode   record.SyncMode `json:"mode"`
	// Remote is empty until the clone has met one. It holds no password.
	Remote string `json:"remote"`
	Ref    string `json:"ref"`
	// Unpublished counts the commits that the remote lacked at LastSync, and those made since.
	Unpublished int        `json:"unpublished"`
	LastSync    *time.Time `json:"last_sync"`
}

// SyncStateOf uses no network. It returns nil for a clone that has never met a remote.
func SyncStateOf(tracker *workflow.Tracker) (*SyncState, error) {
	t := tracker.State(state.Key{})
	s, err := t.CloneSettings()
	if err != nil || !s.MetRemote() {
		return nil, err
	}
	c := lastContact(t, s)
	result := &SyncState{
		Shared: s.Shared, Mode: cmp.Or(s.Mode, record.Live), Remote: gitstore.WithoutPassword(s.Remote),
		Ref: s.StoreRef(), Unpublished: unpublished(t, c),
	}
	if !c.SyncedAt.IsZero() {
		result.LastSync = &c.SyncedAt
	}
	return result, nil
}

// unpublished counts the commits that the remote lacks. The store has every
// published commit, so it is the difference of the two histories' lengths.
func unpublished(t *state.Store, c contact) int {
	_, commits, _ := t.Files().Len() // whoever reads the store next reports why it cannot be read
	return max(commits-c.Commits, 0)
}
