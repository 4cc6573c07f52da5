package workflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/jsonx"
)

const (
	settingsFile = "settings.json"
	contactFile  = "contact.json"

	// StateBranch is where a clone looks for the store if the remote has no [gitstore.Ref].
	StateBranch = "refs/heads/stint-state"
)

// SyncMode says when a shared clone talks to its remote.
type SyncMode string

// The modes.
const (
	Live   SyncMode = "live"   // claims and other decisions are made on the remote's tip
	Manual SyncMode = "manual" // only a sync does
)

// Choices lists the values.
func (SyncMode) Choices() []string { return []string{"live", "manual"} }

// CloneSettings belong to one clone, and are never synced. An empty field is the default.
type CloneSettings struct {
	Mode SyncMode `json:"sync,omitempty"`
	// Remote is a git remote, a URL or an absolute path, and Ref holds the store there.
	Remote string `json:"sync_remote,omitempty"`
	Ref    string `json:"sync_ref,omitempty"`
	// TrustAll lets any stored command run.
	TrustAll bool `json:"trust_all,omitempty"`
	// ShareWork publishes the changes that are handed off here, beside the store.
	ShareWork bool `json:"share_work,omitempty"`

	// Pulled is set once the clone has seen a remote's copy of the store.
	Pulled bool `json:"pulled,omitempty"`
	// Shared is set by the first sync that may push. Until then nothing leaves the machine.
	Shared bool `json:"shared,omitempty"`
}

func (s CloneSettings) live() bool { return s.Shared && s.Mode != Manual }

func (s CloneSettings) metRemote() bool { return s.Shared || s.Pulled }

func (s CloneSettings) ref() string { return cmp.Or(s.Ref, gitstore.Ref) }

// CloneSettings returns this clone's settings.
func (t *Tracker) CloneSettings() (s CloneSettings, err error) {
	dir := t.store.Repo().LocalDir()
	data, err := dir.Read(settingsFile)
	if data != nil && err == nil {
		if err = json.Unmarshal(data, &s); err != nil {
			err = fmt.Errorf("%s is damaged; correct or remove it: %w", dir.Join(settingsFile), err)
		}
	}
	return s, Unavailable.Wrap(err)
}

// Configure changes this clone's settings.
func (t *Tracker) Configure(change func(*CloneSettings) error) error {
	dir := t.store.Repo().LocalDir()
	unlock, err := dir.Lock(settingsFile + ".lock")
	if err != nil {
		return Unavailable.Wrap(err)
	}
	defer unlock()
	s, err := t.CloneSettings()
	if err != nil {
		return err
	}
	before := s
	if err := change(&s); err != nil || s == before {
		return err
	}
	if err := t.checkSettings(before, s); err != nil {
		return err
	}
	return Unavailable.Wrap(s.save(dir))
}

// save keeps a URL's password from other accounts, unless they share the repository.
func (s CloneSettings) save(dir disk.Dir) error {
	data, err := jsonx.Indented(s)
	if err != nil {
		return err
	}
	err = dir.Publish(settingsFile, func(f *os.File) error {
		if dir.Shared == 0 && gitstore.WithoutPassword(s.Remote) != s.Remote {
			_ = f.Chmod(0o600) // not every file system has modes
		}
		_, err := f.Write(data)
		return cmp.Or(err, f.Sync())
	})
	return cmp.Or(err, disk.SyncDir(dir.Path))
}

func (t *Tracker) checkSettings(before, s CloneSettings) error {
	var f Faults
	oneOf(&f, "sync", cmp.Or(s.Mode, Live))
	if s.Ref != before.Ref && s.Ref != "" {
		if _, err := t.store.Repo().Git().Run("check-ref-format", s.Ref); err != nil {
			f.Add("sync-ref", "%.80q is not a name that git allows for a branch", gitstore.WithoutPassword(s.Ref))
		}
	}
	return f.Err()
}

// A contact is what a clone remembers of its remote. Losing it costs a fetch.
type contact struct {
	// Remote and Ref say whom the rest is about. Remote holds no password.
	Remote string `json:"remote"`
	Ref    string `json:"ref"`
	// Published is the remote's tip as last accepted, and Commits the length of its history.
	Published string `json:"published"`
	Commits   int    `json:"commits"`

	SyncedAt     time.Time      `json:"synced_at,omitzero"`
	PushTriedAt  time.Time      `json:"push_tried_at,omitzero"`
	FetchTriedAt time.Time      `json:"fetch_tried_at,omitzero"`
	Pending      []pendingClaim `json:"pending,omitempty"`
	// Streak counts this clone's pushes since another's came between, and PushTook is how long the last took.
	Streak   int           `json:"streak,omitempty"`
	PushTook time.Duration `json:"push_took,omitempty"`
	// StalledAt is when a call last failed after a long wait.
	StalledAt time.Time `json:"stalled_at,omitzero"`
}

func (c contact) published() gitstore.ID {
	id, _ := gitstore.ParseID(c.Published) // zero if there is none
	return id
}

func (t *Tracker) lastContact(s CloneSettings) (c contact) {
	data, _ := t.store.Repo().LocalDir().Read(contactFile)
	if remote := gitstore.WithoutPassword(s.Remote); json.Unmarshal(data, &c) != nil || c.Remote != remote || c.Ref != s.ref() {
		return contact{Remote: remote, Ref: s.ref()}
	}
	return c
}

// jot replaces a local file that is not worth the wait for the disk.
func (t *Tracker) jot(name string, value any) error {
	data, err := jsonx.Indented(value)
	return cmp.Or(err, t.store.Repo().LocalDir().Publish(name, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	}))
}

// SyncState says how a clone stands with its remote.
type SyncState struct {
	// Shared is false until the first sync that may push.
	Shared bool     `json:"shared"`
	Mode   SyncMode `json:"mode"`
	// Remote is empty until the clone has met one. It holds no password.
	Remote string `json:"remote"`
	Ref    string `json:"ref"`
	// Unpublished counts the commits that the remote lacked at LastSync, and those made since.
	Unpublished int        `json:"unpublished"`
	LastSync    *time.Time `json:"last_sync"`
}

// SyncState uses no network. It returns nil for a clone that has never met a remote.
func (t *Tracker) SyncState() (*SyncState, error) {
	s, err := t.CloneSettings()
	if err != nil || !s.metRemote() {
		return nil, err
	}
	c := t.lastContact(s)
	state := &SyncState{Shared: s.Shared, Mode: cmp.Or(s.Mode, Live), Remote: gitstore.WithoutPassword(s.Remote), Ref: s.ref(), Unpublished: t.unpublished(c)}
	if !c.SyncedAt.IsZero() {
		state.LastSync = &c.SyncedAt
	}
	return state, nil
}

// unpublished needs no walk, since the store has every published commit, and each once.
func (t *Tracker) unpublished(c contact) int {
	_, commits, _ := t.store.Len() // whoever reads the store next reports why it cannot be read
	return max(commits-c.Commits, 0)
}
