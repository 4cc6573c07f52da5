package event

// What happens to an artifact. The event is about its owner, and the payload is its id.
const (
	ArtifactAdded   Kind = "artifact_added"
	ArtifactUpdated Kind = "artifact_updated"
	ArtifactRemoved Kind = "artifact_removed"
)

// These look at the store without trusting the indexes, and only those that say so write anything.

// Repaired is the event of a repair. Its payload is the commit whose change it took back.
const Repaired Kind = "repaired"

// Undone is the first event of an undo. Its payload is the commit that it took back.
const Undone Kind = "undone"
