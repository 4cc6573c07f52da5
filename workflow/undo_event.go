package workflow

import (
	"cmp"
	"fmt"
)

// undoPayload marks an event of an undo that has nothing else to tell.
const undoPayload = "undo"

// logReversal emits the event that a follower of the record expects for such a change.
func (tx *Tx) logReversal(r *reversal) {
	pick := func(added, removed, changed EventKind) EventKind {
		if r.now == nil {
			return added
		} else if r.next == nil {
			return removed
		}
		return changed
	}
	e := storedEvent{Payload: undoPayload}
	switch record := cmp.Or(r.next, r.now).(type) {
	case *Task:
		if e.Kind, e.Task = pick(Created, Deleted, Updated), record.ID; e.Kind == Updated {
			e.Kind, e.Payload = taskReversal(r.now.(*Task), record)
		}
	case *Phase:
		e.Kind, e.Phase = pick(PhaseCreated, PhaseDeleted, PhaseUpdated), record.ID
		if now, exists := r.now.(*Phase); exists && now.Status != record.Status {
			e.Kind, e.Payload = PhaseStatusChanged, edge(now.Status, record.Status)
		}
	case *Plan:
		e.Kind, e.Plan = pick(PlanCreated, PlanDeleted, PlanUpdated), record.ID
		if now, exists := r.now.(*Plan); exists && now.Status != record.Status {
			e.Kind, e.Payload = PlanStatusChanged, edge(now.Status, record.Status)
		}
	case *Note:
		e = storedEvent{Kind: Updated, Task: record.TaskID, Payload: fmt.Sprintf("%s:%d", pick("note", "note_deleted", "note_updated"), record.ID)}
		if record.TaskID == 0 {
			e.Kind, e.Plan = MemoryChanged, record.PlanID
		}
	case *Artifact:
		e = storedEvent{Kind: pick(ArtifactAdded, ArtifactRemoved, ArtifactUpdated), Plan: record.PlanID, Phase: record.PhaseID, Task: record.TaskID, Payload: fmt.Sprint(record.ID)}
	case *Project:
		e.Kind = ConfigChanged
	default:
		return
	}
	tx.emit(e)
}

func taskReversal(now, next *Task) (kind EventKind, payload string) {
	switch {
	case now.Held() && next.ClaimedBy == "":
		return Released, now.ClaimedBy
	case next.Held() && now.ClaimedBy == "":
		return Claimed, next.ClaimedBy
	case now.Status != next.Status:
		return StatusChanged, edge(now.Status, next.Status)
	}
	return Updated, undoPayload
}
