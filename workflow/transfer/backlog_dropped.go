package transfer

import (
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// dropped is what someone took out of a plan, which another import must not put back.
type dropped struct {
	keys  []string
	notes map[record.TaskID][]string // the bodies that were deleted or replaced
}

// droppedFrom reads the history back to a plan's creation. It is needed once, for a plan
// that was imported before plans recorded what they drop.
func droppedFrom(v *workflow.View, plan record.PlanID) (dropped, error) {
	d := dropped{notes: map[record.TaskID][]string{}}
	seen := map[gitstore.ID]bool{}
	for pending := []gitstore.ID{v.Commit()}; len(pending) > 0; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		commit, err := state.StoreOf(v).Files().Commit(pending[0])
		if err != nil {
			return d, err
		}
		events := event.LinesOf(commit)
		if slices.ContainsFunc(events, func(e event.Line) bool { return e.Kind == event.PlanCreated && e.Plan == plan }) {
			continue
		}
		pending = append(pending, commit.Parents...)
		if len(commit.Parents) == 1 && mayDrop(events) {
			if err := d.add(state.StoreOf(v), commit, plan); err != nil {
				return d, err
			}
		}
	}
	return d, nil
}

// mayDrop is false for an undo, since an import that was undone may be made again.
func mayDrop(events []event.Line) bool {
	return len(events) > 0 && events[0].Kind != event.Undone && slices.ContainsFunc(events, takesAway)
}

// takesAway reports an event that deletes a task, moves it, or deletes or rewrites a note.
func takesAway(e event.Line) bool {
	switch payload := e.Payload().(type) {
	case event.NoteChange:
		return e.Kind == event.Updated && (payload.Action == event.NoteUpdated || payload.Action == event.NoteDeleted)
	case event.Edit:
		return e.Kind == event.Updated && slices.Contains(payload.Fields, "phase_id")
	default:
		return e.Kind == event.Deleted
	}
}

func (d *dropped) add(t *state.Store, commit *gitstore.Commit, plan record.PlanID) error {
	files, err := t.ChangedRecords(commit.Parents[0], commit.ID)
	if err != nil {
		return err
	}
	return state.EachChange(t.Files(), files, func(_ string, old, next record.Record) {
		switch old := old.(type) {
		case *record.Task:
			if old.Key != "" && old.PlanID == plan && record.PlanOf(next) != plan {
				d.keys = append(d.keys, old.Key)
			}
		case *record.Note:
			if now, exists := next.(*record.Note); !exists || now.Body != old.Body {
				d.notes[old.TaskID] = append(d.notes[old.TaskID], old.Body)
			}
		}
	})
}
