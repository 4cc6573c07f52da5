package record

import (
	"cmp"

	"github.com/stint/stint/gitstore"
)

const (
	// StateBranch is where a clone looks for the store if the remote has no [gitstore.Ref].
	StateBranch = "refs/heads/stint-state"
	// ProjectDir holds the files of stint that are committed with the code.
	ProjectDir = ".stint"
)

// What a clone keeps in its own directory that may quote the store, and so goes when the history is reset.
const (
	LogsDir        = "logs"
	TranscriptsDir = "runs/transcripts"
	LastImportFile = "last-import.json"
)

// SyncMode says when a shared clone talks to its remote.
type SyncMode string

// The modes.
const (
	Live   SyncMode = "live"   // changes are made on the remote's tip, and reads follow it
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
	// Address is where Remote led when the clone met the store there. It holds no password.
	Address string `json:"sync_address,omitempty"`
	// TrustAll lets any stored command run.
	TrustAll bool `json:"trust_all,omitempty"`
	// ShareWork publishes the changes that are handed off here, beside the store.
	ShareWork bool `json:"share_work,omitempty"`
	// Forge is the program for pull requests, as PROGRAM or PROGRAM:HOST.
	Forge string `json:"forge,omitempty"`
	// AllComments takes the comments on a pull request from anyone, and not only from those who can write there.
	AllComments bool `json:"all_comments,omitempty"`

	// Pulled is set once the clone has seen a remote's copy of the store.
	Pulled bool `json:"pulled,omitempty"`
	// Shared is set by the first sync that may push, or by joining a remote's store. Until then nothing leaves the machine.
	Shared bool `json:"shared,omitempty"`
}

// Live reports whether changes are made on the remote's tip.
func (s CloneSettings) Live() bool { return s.Shared && s.Mode != Manual }

// MetRemote reports whether the store may have a copy on a remote.
func (s CloneSettings) MetRemote() bool { return s.Shared || s.Pulled }

// StoreRef returns the ref that holds the store on the remote.
func (s CloneSettings) StoreRef() string { return cmp.Or(s.Ref, gitstore.Ref) }

// StoreRefs lists the refs at which to look for a store on a remote.
func (s CloneSettings) StoreRefs() []string {
	if s.Ref != "" {
		return []string{s.Ref}
	}
	return []string{gitstore.Ref, StateBranch}
}

// Follows reports whether reads fetch what other clones have written.
func (s CloneSettings) Follows() bool { return s.MetRemote() && s.Mode != Manual }

// ChooseRemote sets the remote, at whatever address it has.
func (s *CloneSettings) ChooseRemote(remote string) {
	s.Remote = remote
	s.Address = ""
}
