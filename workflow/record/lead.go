package record

import (
	"slices"
	"time"
)

// A Lead is the run that plans, lands and closes a plan. Runs in other clones only work on its tasks.
type Lead struct {
	By          string    `json:"by"`
	HeartbeatAt time.Time `json:"heartbeat_at"`
	// Phases is set for the inbox, and lists those that the run works through. New tasks wait in another.
	Phases []PhaseID `json:"phases,omitempty"`
}

// Lapsed reports whether a claim or a lead has had no heartbeat within [ClaimTTL].
func Lapsed(heartbeat *time.Time, now time.Time) bool {
	return heartbeat == nil || now.Sub(*heartbeat) > ClaimTTL
}

// WorksThrough reports whether a live run of the inbox has a phase.
func (l *Lead) WorksThrough(id PhaseID, now time.Time) bool {
	return l != nil && slices.Contains(l.Phases, id) && !Lapsed(&l.HeartbeatAt, now)
}

// Is reports whether there is a lead, and it is this actor.
func (l *Lead) Is(actor string) bool { return l != nil && l.By == actor }

// Excludes reports whether another than this actor leads, and has been heard of within [ClaimTTL].
func (l *Lead) Excludes(actor string, now time.Time) bool {
	return l != nil && l.By != actor && !Lapsed(&l.HeartbeatAt, now)
}
