package workflow

import (
	"cmp"
	"fmt"
	"path"
)

// What happens to an artifact. The event is about its owner, and the payload is its id.
const (
	ArtifactAdded   EventKind = "artifact_added"
	ArtifactUpdated EventKind = "artifact_updated"
	ArtifactRemoved EventKind = "artifact_removed"
)

// An ArtifactEdit holds the fields to set on an artifact. A nil field stays as
// it is. A path replaces a body, and a body a path.
type ArtifactEdit struct {
	Type, Title, Path, Body *string
}

func (e ArtifactEdit) apply(a *Artifact) error {
	assign(&a.Type, e.Type)
	assign(&a.Title, e.Title)
	switch a.Type = Normalize(a.Type); {
	case e.Path != nil && e.Body != nil:
		return Invalid.Errorf("an artifact is a path or a body, not both")
	case e.Path != nil && *e.Path == "":
		return requireText("path", "")
	case e.Path != nil:
		a.Path, a.Body = path.Clean(*e.Path), ""
	case e.Body != nil:
		a.Path, a.Body = "", *e.Body
	}
	return nil
}

// AddArtifact gives a plan, a phase or a task a document. Its title defaults to its path, or else its type.
func (tx *Tx) AddArtifact(owner Owner, edit ArtifactEdit) (a *Artifact, err error) {
	if owner == (Owner{}) || owner != (Owner{Plan: owner.Plan}) && owner != (Owner{Phase: owner.Phase}) && owner != (Owner{Task: owner.Task}) {
		return nil, Invalid.Errorf("an artifact belongs to one plan, one phase or one task").WithHint("give one of --plan, --phase and --task")
	}
	a = &Artifact{UID: newToken(), PlanID: owner.Plan, PhaseID: owner.Phase, TaskID: owner.Task, Version: 1, Author: tx.actor, CreatedAt: tx.now}
	if err := cmp.Or(tx.checkOwner(owner), edit.apply(a)); err != nil {
		return nil, err
	}
	if a.ID, err = nextID[ArtifactID](tx, "artifact"); err != nil {
		return nil, err
	}
	a.Title, a.UpdatedAt = cmp.Or(a.Title, a.Path, a.Type), tx.now
	return a, cmp.Or(tx.put(a), tx.logArtifact(a, ArtifactAdded, "add"))
}

// UpdateArtifact changes an artifact. New content is a new version, and the history keeps the old.
func (tx *Tx) UpdateArtifact(id ArtifactID, edit ArtifactEdit) (*Artifact, error) {
	a, err := tx.Artifact(id)
	if err != nil {
		return nil, err
	}
	before := *a
	if err := edit.apply(a); err != nil || *a == before {
		return a, err
	}
	if a.UpdatedAt = tx.now; a.Path != before.Path || a.Body != before.Body {
		a.Version, a.Author = a.Version+1, tx.actor
	}
	return a, cmp.Or(tx.put(a), tx.logArtifact(a, ArtifactUpdated, "update"))
}

// RemoveArtifact deletes the record, and never a file that it points at.
func (tx *Tx) RemoveArtifact(id ArtifactID) (*Artifact, error) {
	a, err := tx.Artifact(id)
	if err != nil {
		return nil, err
	}
	tx.remove(a)
	return a, tx.logArtifact(a, ArtifactRemoved, "remove")
}

// logArtifact records a change, and takes it as a sign of life if the actor holds the owner.
func (tx *Tx) logArtifact(a *Artifact, kind EventKind, verb string) error {
	tx.describe("%s artifact %d: %s", verb, a.ID, a.Title)
	tx.emit(storedEvent{Kind: kind, Plan: a.PlanID, Phase: a.PhaseID, Task: a.TaskID, Payload: fmt.Sprint(a.ID)})
	return tx.signOfLife(a.TaskID, "")
}
