package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// RecordKind says what a record is.
type RecordKind string

// The kinds of record that hold a user's text.
const (
	PlanRecord     RecordKind = "plan"
	PhaseRecord    RecordKind = "phase"
	TaskRecord     RecordKind = "task"
	NoteRecord     RecordKind = "note"
	ArtifactRecord RecordKind = "artifact"
)

// Choices lists the values that a query can ask for.
func (RecordKind) Choices() []string { return []string{"plan", "phase", "task", "note", "artifact"} }

// A RecordRef names a record. The project and the agents have no number.
type RecordRef struct {
	Kind RecordKind `json:"kind"`
	ID   int64      `json:"id,omitempty"`
}

// refOf names the record at a path: tasks/0/12/1234.json is task 1234.
func refOf(file string) RecordRef {
	dir, id := splitPath(file)
	return RecordRef{RecordKind(strings.TrimSuffix(strings.TrimSuffix(dir, ".json"), "s")), id}
}

func (r RecordRef) String() string {
	if r.ID == 0 {
		return "the " + string(r.Kind)
	}
	return fmt.Sprintf("%s %d", r.Kind, r.ID)
}

// compare puts a record before those that it can hold.
func (r RecordRef) compare(other RecordRef) int {
	kinds := r.Kind.Choices()
	return cmp.Or(slices.Index(kinds, string(r.Kind))-slices.Index(kinds, string(other.Kind)), cmp.Compare(r.ID, other.ID))
}
