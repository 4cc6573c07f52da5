package workflow

import (
	"cmp"
	"path"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// An ArtifactEdit holds the fields to set on an artifact. A nil field stays as
// it is. A path replaces a body, and a body a path.
type ArtifactEdit struct {
	Type, Title, Path, Body *string
}

func (e ArtifactEdit) apply(a *record.Artifact) error {
	record.Assign(&a.Type, e.Type)
	record.Assign(&a.Title, e.Title)
	a.Type = record.Normalize(a.Type)
	switch {
	case e.Path != nil && e.Body != nil:
		return record.Invalid.Errorf("an artifact is a path or a body, not both")
	case e.Path != nil && *e.Path == "":
		return record.RequireText("path", "")
	case e.Path != nil:
		a.Path = path.Clean(*e.Path)
		a.Body = ""
	case e.Body != nil:
		a.Path = ""
		a.Body = *e.Body
	}
	return nil
}

// AddArtifact gives a plan, a phase or a task a document. Its title defaults to its path, or else its type.
func (tx *Tx) AddArtifact(owner record.Owner, edit ArtifactEdit) (a *record.Artifact, err error) {
	atMostOne := owner == record.Owner{Plan: owner.Plan} ||
		owner == record.Owner{Phase: owner.Phase} ||
		owner == record.Owner{Task: owner.Task}
	if !atMostOne || owner == (record.Owner{}) {
		return nil, record.Invalid.Errorf("an artifact belongs to one plan, one phase or one task").
			WithHint("give one of --plan, --phase and --task")
	}
	a = &record.Artifact{
		UID:       record.NewToken(),
		PlanID:    owner.Plan,
		PhaseID:   owner.Phase,
		TaskID:    owner.Task,
		Version:   1,
		Author:    tx.Actor(),
		CreatedAt: tx.Now(),
	}
	if err := tx.CheckOwner(owner); err != nil {
		return nil, err
	}
	if err := edit.apply(a); err != nil {
		return nil, err
	}
	a.ID, err = state.NextID[record.ArtifactID](tx.raw, "artifact")
	if err != nil {
		return nil, err
	}
	a.Title = cmp.Or(a.Title, a.Path, a.Type)
	a.UpdatedAt = tx.Now()
	if err := tx.raw.Put(a); err != nil {
		return a, err
	}
	return a, tx.logArtifact(a, event.ArtifactAdded, "add")
}

// UpdateArtifact changes an artifact. New content is a new version, and the history keeps the old.
func (tx *Tx) UpdateArtifact(id record.ArtifactID, edit ArtifactEdit) (*record.Artifact, error) {
	a, err := tx.Artifact(id)
	if err != nil {
		return nil, err
	}
	before := *a
	if err := edit.apply(a); err != nil || *a == before {
		return a, err
	}
	a.UpdatedAt = tx.Now()
	if a.Path != before.Path || a.Body != before.Body {
		a.Version++
		a.Author = tx.Actor()
	}
	if err := tx.raw.Put(a); err != nil {
		return a, err
	}
	return a, tx.logArtifact(a, event.ArtifactUpdated, "update")
}

// RemoveArtifact deletes the record, and never a file that it points at.
func (tx *Tx) RemoveArtifact(id record.ArtifactID) (*record.Artifact, error) {
	a, err := tx.Artifact(id)
	if err != nil {
		return nil, err
	}
	tx.raw.Remove(a)
	return a, tx.logArtifact(a, event.ArtifactRemoved, "remove")
}

// logArtifact records a change, and takes it as a sign of life if the actor holds the owner.
func (tx *Tx) logArtifact(a *record.Artifact, kind event.Kind, verb string) error {
	tx.raw.Describe("%s artifact %d: %s", verb, a.ID, a.Title)
	tx.raw.Emit(event.New(kind, record.Owner{Plan: a.PlanID, Phase: a.PhaseID, Task: a.TaskID}, event.Artifact{ID: a.ID}))
	return tx.refreshHeartbeat(a.TaskID, "")
}

func (tx *Tx) removeArtifacts(owner record.Owner) error {
	artifacts, err := tx.Artifacts(owner)
	for _, a := range artifacts {
		tx.raw.Remove(a)
	}
	return err
}
