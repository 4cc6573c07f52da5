package state

import (
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

func (c Catalog) indexConflict(n *record.Note) {
	if n.Conflict != nil && n.ResolvedAt == nil {
		c.Set(conflictKey(n), "")
	} else if n.Conflict != nil {
		c.Delete(conflictKey(n))
	}
}

func conflictKey(n *record.Note) string { return index.Key(openConflicts, int64(n.ID)) }

// Conflicts lists the conflicts that nobody has resolved, oldest first. It
// leaves out the lost values, which their issues hold.
func (v *View) Conflicts() ([]record.MergeConflict, error) {
	return lists.MapErr(lists.Collect(v.ConflictIDs()), func(id record.NoteID) (record.MergeConflict, error) {
		n, err := v.Note(id)
		if err != nil {
			return record.MergeConflict{}, err
		}
		conflict := record.MergeConflict{IssueID: id, Clash: *n.Conflict}
		conflict.Lost = ""
		return conflict, nil
	})
}
