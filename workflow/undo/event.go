package undo

import (
	"cmp"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// logReversal emits the event that a follower of the record expects for such a change.
func logReversal(tx *state.Writer, r *reversal) {
	switch changed := cmp.Or(r.next, r.now).(type) {
	case *record.Task:
		kind, payload := taskReversal(r, changed)
		tx.Emit(event.New(kind, record.Owner{Task: changed.ID}, payload))
	case *record.Phase:
		about := record.Owner{Phase: changed.ID}
		if now, exists := r.now.(*record.Phase); exists && now.Status != changed.Status {
			tx.Emit(event.New(event.PhaseStatusChanged, about, event.Moved(now.Status, changed.Status)))
			return
		}
		tx.Emit(event.New(pick(r, event.PhaseCreated, event.PhaseDeleted, event.PhaseUpdated), about, event.Reversal{}))
	case *record.Plan:
		about := record.Owner{Plan: changed.ID}
		if now, exists := r.now.(*record.Plan); exists && now.Status != changed.Status {
			tx.Emit(event.New(event.PlanStatusChanged, about, event.Moved(now.Status, changed.Status)))
			return
		}
		tx.Emit(event.New(pick(r, event.PlanCreated, event.PlanDeleted, event.PlanUpdated), about, event.Reversal{}))
	case *record.Note:
		payload := event.NoteChange{Action: pick(r, event.NoteAdded, event.NoteDeleted, event.NoteUpdated), Note: changed.ID}
		if changed.TaskID == 0 {
			tx.Emit(event.New(event.MemoryChanged, record.Owner{Plan: changed.PlanID}, payload))
			return
		}
		tx.Emit(event.New(event.Updated, record.Owner{Task: changed.TaskID}, payload))
	case *record.Artifact:
		kind := pick(r, event.ArtifactAdded, event.ArtifactRemoved, event.ArtifactUpdated)
		about := record.Owner{Plan: changed.PlanID, Phase: changed.PhaseID, Task: changed.TaskID}
		tx.Emit(event.New(kind, about, event.Artifact{ID: changed.ID}))
	case *record.Project:
		tx.Emit(event.New(event.ConfigChanged, record.Owner{}, event.Reversal{}))
	}
}

// pick chooses by what the undo does to the record.
func pick[T any](r *reversal, added, removed, changed T) T {
	switch {
	case r.now == nil:
		return added
	case r.next == nil:
		return removed
	}
	return changed
}

func taskReversal(r *reversal, next *record.Task) (event.Kind, event.Payload) {
	if kind := pick(r, event.Created, event.Deleted, event.Updated); kind != event.Updated {
		return kind, event.Reversal{}
	}
	switch now := r.now.(*record.Task); {
	case now.Held() && next.ClaimedBy == "":
		return event.Released, event.Name(now.ClaimedBy)
	case next.Held() && now.ClaimedBy == "":
		return event.Claimed, event.Name(next.ClaimedBy)
	case now.Status != next.Status:
		return event.StatusChanged, event.Moved(now.Status, next.Status)
	}
	return event.Updated, event.Reversal{}
}
