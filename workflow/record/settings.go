package record

import (
	"cmp"

	"github.com/stint/stint/gitstore"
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

// Live reports whether claims and other decisions are made on the remote's tip.
func (s CloneSettings) Live() bool { return s.Shared && s.Mode != Manual }

// MetRemote reports whether the store may have a copy on a remote.
func (s CloneSettings) MetRemote() bool { return s.Shared || s.Pulled }

// StoreRef returns the ref that holds the store on the remote.
func (s CloneSettings) StoreRef() string { return cmp.Or(s.Ref, gitstore.Ref) }
