package workflow

import (
	"time"

	"github.com/stint/stint/internal/index"
)

const artifactsDir = "artifacts"

// ArtifactID is the id of an [Artifact].
type ArtifactID int64

// An Artifact is a document that belongs to a plan, a phase or a task: a path
// in the repository, or text that the store keeps.
type Artifact struct {
	ID        ArtifactID `json:"id"`
	UID       string     `json:"uid"`
	PlanID    PlanID     `json:"plan_id,omitempty"`
	PhaseID   PhaseID    `json:"phase_id,omitempty"`
	TaskID    TaskID     `json:"task_id,omitempty"`
	Type      string     `json:"type"`
	Title     string     `json:"title"`
	Path      string     `json:"path,omitempty"`
	Body      string     `json:"body,omitempty"`
	Version   int        `json:"version"`
	Author    string     `json:"author"`
	CreatedAt time.Time  `json:"created_at"`
	UpdatedAt time.Time  `json:"updated_at"`
}

// An Owner names the one plan, phase or task that an artifact belongs to.
type Owner struct {
	Plan  PlanID
	Phase PhaseID
	Task  TaskID
}

func (o Owner) key(more ...int64) string {
	return index.Key(ownedArtifact, append([]int64{int64(o.Plan), int64(o.Phase), int64(o.Task)}, more...)...)
}

func (a *Artifact) key() string { return Owner{a.PlanID, a.PhaseID, a.TaskID}.key(int64(a.ID)) }

func (a *Artifact) path() string      { return numberedPath(artifactsDir, a.ID) }
func (a *Artifact) index(c catalog)   { c.Set(a.key(), "") }
func (a *Artifact) unindex(c catalog) { c.Delete(a.key()) }

func (a *Artifact) faults() (f Faults) {
	f.required("type", a.Type)
	f.name("type", a.Type)
	f.required("title", a.Title)
	f.text("body", a.Body)
	f.inside("path", a.Path)
	return f
}

// Artifact returns one artifact.
func (v *View) Artifact(id ArtifactID) (*Artifact, error) {
	return loadNumbered[*Artifact](v, "artifact", artifactsDir, id)
}

// Artifacts lists what belongs to an owner itself, oldest first.
func (v *View) Artifacts(owner Owner) ([]*Artifact, error) {
	return loadEach(collect(ids[ArtifactID](v.catalog, owner.key())), v.Artifact)
}

func (tx *Tx) removeArtifacts(owner Owner) error {
	artifacts, err := tx.Artifacts(owner)
	for _, a := range artifacts {
		tx.remove(a)
	}
	return err
}
