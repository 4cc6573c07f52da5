package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/workflow/remedy"
)

// Kind says what a record is.
type Kind string

// The kinds of record that hold a user's text.
const (
	PlanRecord     Kind = "plan"
	PhaseRecord    Kind = "phase"
	TaskRecord     Kind = "task"
	NoteRecord     Kind = "note"
	ArtifactRecord Kind = "artifact"
)

// Choices lists the values that a query can ask for.
func (Kind) Choices() []string { return []string{"plan", "phase", "task", "note", "artifact"} }

// A Ref names a record. The project and the agents have no number.
type Ref struct {
	Kind Kind  `json:"kind"`
	ID   int64 `json:"id,omitempty"`
}

// RefOf names the record at a path: tasks/0/12/1234.json is task 1234.
func RefOf(file string) Ref {
	dir, id := SplitPath(file)
	return Ref{Kind(strings.TrimSuffix(strings.TrimSuffix(dir, ".json"), "s")), id}
}

func (r Ref) String() string {
	if r.ID == 0 {
		return "the " + string(r.Kind)
	}
	return fmt.Sprintf("%s %d", r.Kind, r.ID)
}

// Compare puts a record before those that it can hold.
func (r Ref) Compare(other Ref) int {
	kinds := r.Kind.Choices()
	return cmp.Or(slices.Index(kinds, string(r.Kind))-slices.Index(kinds, string(other.Kind)), cmp.Compare(r.ID, other.ID))
}

// The kinds of search hit besides those that a query can ask for.
const (
	// EventRecord is an event of the audit log.
	EventRecord   Kind = "event"
	ProjectRecord Kind = "project"
	AgentRecord   Kind = "agent"
	// FileRecord is any other file of the store, such as one that a later version wrote.
	FileRecord Kind = "file"
)

// VerifyStep returns the step that runs the gates of a task or a phase.
func (r Ref) VerifyStep() remedy.Remedy {
	if r.Kind == PhaseRecord {
		return remedy.VerifyPhase(r.ID)
	}
	return remedy.VerifyTask(r.ID)
}
