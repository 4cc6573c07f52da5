package event

import (
	"fmt"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// A Payload is what an event tells beside its kind. It is one of the types in this file.
type Payload interface {
	// text is the form that is stored, and that docs/reference/records.md promises.
	text() string
}

// A Move is a change of status.
type Move struct{ From, To string }

// Moved returns the payload of a change of status.
func Moved[S ~string](from, to S) Move { return Move{From: string(from), To: string(to)} }

func (p Move) text() string { return p.From + "->" + p.To }

// An Edit names the fields that changed, as they are stored, and the reason if one was given.
type Edit struct {
	Fields []string
	Reason string
}

// Edited returns the payload of an edit that has no reason.
func Edited(fields ...string) Edit { return Edit{Fields: fields} }

func (p Edit) text() string {
	fields := strings.Join(p.Fields, ",")
	if p.Reason == "" {
		return fields
	}
	return fields + ":" + p.Reason
}

// An Amendment is a planner's correction of a task.
type Amendment struct{ Reason string }

func (p Amendment) text() string { return "amend:" + p.Reason }

// A NoteAction is what was done with a note.
type NoteAction string

// The last two are why a task went back to work, as told by a new note.
const (
	NoteAdded          NoteAction = "note"
	NoteUpdated        NoteAction = "note_updated"
	NoteDeleted        NoteAction = "note_deleted"
	IssueOpened        NoteAction = "issue"
	IssueResolved      NoteAction = "resolve"
	TaskReopened       NoteAction = "reopen"
	RequirementChanged NoteAction = "requirement"
)

// A NoteChange is something that happened to a note.
type NoteChange struct {
	Action NoteAction
	Note   record.NoteID
}

func (p NoteChange) text() string { return fmt.Sprintf("%s:%d", p.Action, p.Note) }

// A Heartbeat is a holder's sign of life.
type Heartbeat struct{}

func (Heartbeat) text() string { return "heartbeat" }

// A Reversal marks an event of an undo that has nothing else to tell.
type Reversal struct{}

func (Reversal) text() string { return "undo" }

// TaskRuns lists the notes that hold the runs of a task's gates.
type TaskRuns struct{ Notes []record.NoteID }

func (p TaskRuns) text() string { return "verify:" + lists.Join(p.Notes, ",", len(p.Notes)) }

// PhaseRuns says that a phase's gates ran.
type PhaseRuns struct{}

func (PhaseRuns) text() string { return "verify" }

// An Attestation names the manual gate that a person signed.
type Attestation struct{ Gate int }

func (p Attestation) text() string { return fmt.Sprintf("attest:%d", p.Gate) }

// A Split names the task that a new one was split from.
type Split struct{ From record.TaskID }

func (p Split) text() string { return fmt.Sprintf("split:%d", p.From) }

// RollupBlocked lists the open blockers that keep a phase or a plan from finishing.
type RollupBlocked struct{ Issues []record.NoteID }

func (p RollupBlocked) text() string {
	return "rollup_blocked:" + lists.Join(p.Issues, ",", len(p.Issues))
}

// A Dependency names the task that another waits for.
type Dependency struct{ On record.TaskID }

func (p Dependency) text() string { return fmt.Sprint(p.On) }

// A Link is a link of a task.
type Link struct {
	Kind  record.LinkKind
	Value string
}

// Linked returns the payload of a link that is added or removed.
func Linked(link record.Link) Link { return Link{Kind: link.Kind, Value: link.Value} }

func (p Link) text() string { return string(p.Kind) + ":" + p.Value }

// An Artifact names the artifact that changed.
type Artifact struct{ ID record.ArtifactID }

func (p Artifact) text() string { return fmt.Sprint(p.ID) }

// A Renumbering is a record's change of id in a sync.
type Renumbering record.Renumbering

func (p Renumbering) text() string { return fmt.Sprintf("%s:%d->%d", p.Kind, p.From, p.To) }

// TakenBack names the commit that an undo or a repair took back.
type TakenBack struct{ Commit gitstore.ID }

func (p TakenBack) text() string { return p.Commit.String() }

// Perspectives lists those that a plan was submitted to.
type Perspectives []string

func (p Perspectives) text() string { return strings.Join(p, ",") }

// A Name is that of an agent, a plan, a perspective or a setting, as the kind implies.
type Name string

func (p Name) text() string { return string(p) }

// A Reason is what a person gave for amending a plan.
type Reason string

func (p Reason) text() string { return string(p) }
