package workflow

import (
	"fmt"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/text"
)

// ClashKind says what two clones disagreed about.
type ClashKind string

// The kinds of conflict.
const (
	FieldClash   ClashKind = "field"   // both changed one field
	ClaimClash   ClashKind = "claim"   // both claimed one task
	StatusClash  ClashKind = "status"  // both changed a status or gave a verdict
	DeletedClash ClashKind = "deleted" // one deleted what the other changed or built on
	CycleClash   ClashKind = "cycle"   // their edges together closed a cycle
	SlugClash    ClashKind = "slug"    // both gave one slug to different plans
)

// A Clash is a change that a merge could not keep as it was made.
type Clash struct {
	Kind ClashKind `json:"kind"`
	// Record names what it is about, such as "task 12".
	Record  string `json:"record"`
	TaskID  TaskID `json:"task_id,omitempty"`
	Field   string `json:"field,omitempty"`
	Message string `json:"message"`
	// Lost is the value that gave way, in full.
	Lost string `json:"lost,omitempty"`
}

// A MergeConflict is a clash, and the issue that keeps it visible until someone resolves it.
type MergeConflict struct {
	IssueID NoteID `json:"issue_id"`
	Clash
}

func (n *Note) clashKey() string { return index.Key(openClashes, int64(n.ID)) }

func (n *Note) indexClash(c catalog) {
	if n.Conflict != nil && n.ResolvedAt == nil {
		c.Set(n.clashKey(), "")
	} else if n.Conflict != nil {
		c.Delete(n.clashKey())
	}
}

// Conflicts lists the conflicts that nobody has resolved, oldest first. It
// leaves out the lost values, which their issues hold.
func (v *View) Conflicts() ([]MergeConflict, error) {
	return loadEach(collect(ids[NoteID](v.catalog, index.Key(openClashes))), func(id NoteID) (MergeConflict, error) {
		n, err := v.Note(id)
		if err != nil {
			return MergeConflict{}, err
		}
		conflict := MergeConflict{id, *n.Conflict}
		conflict.Lost = ""
		return conflict, nil
	})
}

// openConflict records a clash as a minor issue, which holds nothing up.
func (tx *Tx) openConflict(clash Clash) (conflict MergeConflict, err error) {
	if _, exists := tx.catalog.task(clash.TaskID); !exists {
		clash.TaskID = 0
	}
	n := &Note{
		UID: newToken(), TaskID: clash.TaskID, Author: tx.actor, Kind: ReviewNote, Severity: Minor, Conflict: &clash, CreatedAt: tx.now,
		Body: fmt.Sprintf("Merge conflict on %s: %s.", clash.Record, clash.Message),
	}
	if clash.Lost != "" {
		n.Body += " The other version:\n\n" + text.Cut(clash.Lost, 4000)
	}
	if n.ID, err = nextID[NoteID](tx, "note"); err != nil {
		return conflict, err
	}
	tx.emit(storedEvent{Kind: Conflicted, Task: n.TaskID, Payload: fmt.Sprintf("issue:%d", n.ID)})
	return MergeConflict{n.ID, clash}, tx.put(n)
}
