package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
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
		UID: record.NewToken(), TaskID: clash.TaskID, Author: tx.Actor(), Kind: record.ReviewNote,
		Severity: record.Minor, Conflict: &clash, CreatedAt: tx.Now(),
		Body: fmt.Sprintf("Merge conflict on %s: %s.", clash.Record, clash.Message),
	}
	n.ID, err = state.NextID[record.NoteID](tx, "note")
	if err != nil {
		return conflict, err
	}
	if clash.Lost != "" {
		n.Body += " The other version:\n\n" + text.Cut(clash.Lost, 4000) + wayBack(n)
	}
	tx.Emit(event.New(event.Conflicted, record.Owner{Task: n.TaskID}, event.NoteChange{Action: event.IssueOpened, Note: n.ID}))
	return record.MergeConflict{IssueID: n.ID, Clash: clash}, tx.Put(n)
}

// wayBack says how to restore a text that gave way, if one command does that. The issue's body may have
// only the start of it.
func wayBack(n *record.Note) string {
	kind, id, _ := strings.Cut(n.Conflict.Record, " ")
	restorable := map[string][]string{
		"task": {"description", "acceptance"}, "phase": {"description"},
	}
	if !slices.Contains(restorable[kind], n.Conflict.Field) {
		return ""
	}
	return fmt.Sprintf("\n\nTo have it back, in place of the published one:\n\n"+
		"    stint note show %d --format json | jq -j .data.conflict.lost | stint %s update %s --%s-file -",
		n.ID, kind, id, n.Conflict.Field)
}

func (m *merger) clash(path string, clash record.Clash) {
	clash.Record = record.NameAt(path)
	clash.TaskID = record.OwnerAt(path).Task
	for _, side := range []*state.View{m.ours, m.theirs} {
		if r := state.Records(side)[path]; r != nil {
			clash.TaskID = cmp.Or(clash.TaskID, record.ParentOf(r).Task)
		}
	}
	m.clashes = append(m.clashes, clash)
}

// openConflicts turns the clashes into issues.
func (m *merger) openConflicts() ([]record.MergeConflict, error) {
	return lists.MapErr(m.clashes, func(clash record.Clash) (record.MergeConflict, error) {
		stored := clash
		if m.adopting {
			stored.Lost = ""
		}
		conflict, err := openConflict(m.Writer, stored)
		conflict.Lost = clash.Lost
		return conflict, err
	})
}

func clashf(kind record.ClashKind, format string, args ...any) record.Clash {
	return record.Clash{Kind: kind, Message: fmt.Sprintf(format, args...)}
}
