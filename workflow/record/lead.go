package record

import "time"

// A Lead is the run that plans, lands and closes a plan. Runs in other clones only work on its tasks.
type Lead struct {
	By          string    `json:"by"`
	HeartbeatAt time.Time `json:"heartbeat_at"`
}

// Is reports whether there is a lead, and it is this actor.
func (l *Lead) Is(actor string) bool { return l != nil && l.By == actor }

// Excludes reports whether another than this actor leads, and has been heard of within [ClaimTTL].
func (l *Lead) Excludes(actor string, now time.Time) bool {
	return l != nil && l.By != actor && now.Sub(l.HeartbeatAt) <= ClaimTTL
}
