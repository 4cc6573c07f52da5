package merge

import (
	"fmt"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// openConflict records a clash as a minor issue, which holds nothing up.
func openConflict(tx *state.Writer, clash record.Clash) (conflict record.MergeConflict, err error) {
	if _, exists := tx.LookupTask(clash.TaskID); !exists {
		clash.TaskID = 0
	}
	n := &record.Note{
		UID: record.NewToken(), TaskID: clash.TaskID, Author: tx.Actor(), Kind: record.ReviewNote, Severity: record.Minor, Conflict: &clash, CreatedAt: tx.Now(),
		Body: fmt.Sprintf("Merge conflict on %s: %s.", clash.Record, clash.Message),
	}
	if clash.Lost != "" {
		n.Body += " The other version:\n\n" + text.Cut(clash.Lost, 4000)
	}
	if n.ID, err = state.NextID[record.NoteID](tx, "note"); err != nil {
		return conflict, err
	}
	tx.Emit(event.New(event.Conflicted, record.Owner{Task: n.TaskID}, event.NoteChange{Action: event.IssueOpened, Note: n.ID}))
	return record.MergeConflict{IssueID: n.ID, Clash: clash}, tx.Put(n)
}
