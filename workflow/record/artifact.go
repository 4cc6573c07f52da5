package record

import (
	"time"
)

// ArtifactsDir is the directory of the store that holds the artifacts.
const ArtifactsDir = "artifacts"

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

// StorePath implements [Record].
func (a *Artifact) StorePath() string { return NumberedPath(ArtifactsDir, a.ID) }

// Faults implements [Record].
func (a *Artifact) Faults() (f Faults) {
	f.Required("type", a.Type)
	f.Name("type", a.Type)
	f.Required("title", a.Title)
	f.Text("body", a.Body)
	f.inside("path", a.Path)
	if a.Path == "" && a.Body == "" {
		f.Add("body", "must not be empty, unless there is a path")
	}
	return f
}
