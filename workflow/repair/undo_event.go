package repair

import (
	"cmp"
	"fmt"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// undoPayload marks an event of an undo that has nothing else to tell.
const undoPayload = "undo"

// logReversal emits the event that a follower of the record expects for such a change.
func logReversal(tx *state.Writer, r *reversal) {
	pick := func(added, removed, changed event.Kind) event.Kind {
		if r.now == nil {
			return added
		} else if r.next == nil {
			return removed
		}
		return changed
	}
	e := event.Line{Payload: undoPayload}
	switch changed := cmp.Or(r.next, r.now).(type) {
	case *record.Task:
		if e.Kind, e.Task = pick(event.Created, event.Deleted, event.Updated), changed.ID; e.Kind == event.Updated {
			e.Kind, e.Payload = taskReversal(r.now.(*record.Task), changed)
		}
	case *record.Phase:
		e.Kind, e.Phase = pick(event.PhaseCreated, event.PhaseDeleted, event.PhaseUpdated), changed.ID
		if now, exists := r.now.(*record.Phase); exists && now.Status != changed.Status {
			e.Kind, e.Payload = event.PhaseStatusChanged, record.Edge(now.Status, changed.Status)
		}
	case *record.Plan:
		e.Kind, e.Plan = pick(event.PlanCreated, event.PlanDeleted, event.PlanUpdated), changed.ID
		if now, exists := r.now.(*record.Plan); exists && now.Status != changed.Status {
			e.Kind, e.Payload = event.PlanStatusChanged, record.Edge(now.Status, changed.Status)
		}
	case *record.Note:
		e = event.Line{Kind: event.Updated, Task: changed.TaskID, Payload: fmt.Sprintf("%s:%d", pick("note", "note_deleted", "note_updated"), changed.ID)}
		if changed.TaskID == 0 {
			e.Kind, e.Plan = event.MemoryChanged, changed.PlanID
		}
	case *record.Artifact:
		e = event.Line{Kind: pick(event.ArtifactAdded, event.ArtifactRemoved, event.ArtifactUpdated), Plan: changed.PlanID, Phase: changed.PhaseID, Task: changed.TaskID, Payload: fmt.Sprint(changed.ID)}
	case *record.Project:
		e.Kind = event.ConfigChanged
	default:
		return
	}
	tx.Emit(e)
}

func taskReversal(now, next *record.Task) (kind event.Kind, payload string) {
	switch {
	case now.Held() && next.ClaimedBy == "":
		return event.Released, now.ClaimedBy
	case next.Held() && now.ClaimedBy == "":
		return event.Claimed, next.ClaimedBy
	case now.Status != next.Status:
		return event.StatusChanged, record.Edge(now.Status, next.Status)
	}
	return event.Updated, undoPayload
}
