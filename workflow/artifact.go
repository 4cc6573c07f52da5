package workflow

import (
	"cmp"
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/index"
)

const artifactsDir = "artifacts"

// ArtifactID is the id of an [Artifact].
type ArtifactID int64

// An Artifact is a document that belongs to a plan, a phase or a task: a path
// in the repository, or text that the store keeps.
type Artifact struct {
	ID      ArtifactID `json:"id"`
	UID     string     `json:"uid"`
	PlanID  PlanID     `json:"plan_id,omitempty"`
	PhaseID PhaseID    `json:"phase_id,omitempty"`
	TaskID  TaskID     `json:"task_id,omitempty"`
	Type    string     `json:"type"`
	Title   string     `json:"title"`
	Path    string     `json:"path,omitempty"`
	Body    string     `json:"body,omitempty"`
	// Version counts the contents that it has had, and Author gave it the present one.
	Version   int       `json:"version"`
	Author    string    `json:"author"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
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

// An ArtifactRow is an artifact in a list, without its text.
type ArtifactRow struct {
	ID      ArtifactID `json:"id"`
	PlanID  PlanID     `json:"plan_id,omitempty"`
	PhaseID PhaseID    `json:"phase_id,omitempty"`
	TaskID  TaskID     `json:"task_id,omitempty"`
	Version int        `json:"version"`
	Type    string     `json:"type"`
	Title   string     `json:"title"`
	Path    string     `json:"path,omitempty"`
}

func unpackArtifact(value string) ArtifactRow {
	r := index.Reader(value)
	return ArtifactRow{ArtifactID(r.Int()), PlanID(r.Int()), PhaseID(r.Int()), TaskID(r.Int()), int(r.Int()), r.Text(), r.Text(), r.Text()}
}

func (a *Artifact) index(c catalog) {
	var w index.Writer
	for _, n := range [...]int64{int64(a.ID), int64(a.PlanID), int64(a.PhaseID), int64(a.TaskID), int64(a.Version)} {
		w.Int(n)
	}
	for _, s := range [...]string{a.Type, a.Title, a.Path} {
		w.Text(s)
	}
	c.Set(a.key(), string(w))
}

func (a *Artifact) key() string       { return Owner{a.PlanID, a.PhaseID, a.TaskID}.key(int64(a.ID)) }
func (a *Artifact) path() string      { return numberedPath(artifactsDir, a.ID) }
func (a *Artifact) unindex(c catalog) { c.Delete(a.key()) }

func (a *Artifact) faults() (f Faults) {
	f.required("type", a.Type)
	f.name("type", a.Type)
	f.required("title", a.Title)
	f.text("body", a.Body)
	f.inside("path", a.Path)
	if a.Path == "" && a.Body == "" {
		f.Add("body", "must not be empty, unless there is a path")
	}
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

// ArtifactsUnder lists what belongs to an owner or to anything in it, oldest
// first. The zero owner is the project.
func (v *View) ArtifactsUnder(owner Owner) ([]ArtifactRow, error) {
	rows := slices.DeleteFunc(collect(values(v.catalog, index.Key(ownedArtifact), unpackArtifact)), func(row ArtifactRow) bool {
		task, _ := v.catalog.task(row.TaskID)
		phase, _ := v.catalog.phase(cmp.Or(row.PhaseID, task.PhaseID))
		return owner.Task != 0 && owner.Task != task.ID || owner.Phase != 0 && owner.Phase != phase.ID ||
			owner.Plan != 0 && owner.Plan != cmp.Or(row.PlanID, phase.PlanID)
	})
	slices.SortFunc(rows, func(a, b ArtifactRow) int { return cmp.Compare(a.ID, b.ID) })
	return rows, v.checkOwner(owner)
}

// artifactsAround lists what belongs to a task, to its phase and to its plan.
func (v *View) artifactsAround(t *Task) (rows []ArtifactRow) {
	for _, owner := range []Owner{{Task: t.ID}, {Phase: t.PhaseID}, {Plan: t.PlanID}} {
		rows = slices.AppendSeq(rows, values(v.catalog, owner.key(), unpackArtifact))
	}
	return rows
}

func (v *View) checkOwner(owner Owner) (err error) {
	switch {
	case owner.Task != 0:
		_, err = v.TaskRow(owner.Task)
	case owner.Phase != 0:
		_, err = v.PhaseRow(owner.Phase)
	case owner.Plan != 0:
		_, err = v.PlanRow(owner.Plan)
	}
	return err
}

func (tx *Tx) removeArtifacts(owner Owner) error {
	artifacts, err := tx.Artifacts(owner)
	for _, a := range artifacts {
		tx.remove(a)
	}
	return err
}
