package workflow

import (
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
)

// dropped is what someone took out of a plan, which another import must not put back.
type dropped struct {
	tasks map[string]TaskID   // by key
	notes map[TaskID][]string // the bodies that were deleted or replaced
}

// droppedFrom reads the history back to a plan's creation.
func (v *View) droppedFrom(plan PlanID) (dropped, error) {
	d := dropped{map[string]TaskID{}, map[TaskID][]string{}}
	seen := map[gitstore.ID]bool{}
	for pending := []gitstore.ID{v.Commit()}; len(pending) > 0; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		commit, err := v.tracker.store.Commit(pending[0])
		if err != nil {
			return d, err
		}
		events := eventsOf(commit)
		if slices.ContainsFunc(events, func(e storedEvent) bool { return e.Kind == PlanCreated && e.Plan == plan }) {
			continue
		}
		if pending = append(pending, commit.Parents...); len(commit.Parents) == 1 && mayDrop(events) {
			if err := d.add(v.tracker, commit, plan); err != nil {
				return d, err
			}
		}
	}
	return d, nil
}

// mayDrop is false for an undo, since an import that was undone may be made again.
func mayDrop(events []storedEvent) bool {
	return len(events) > 0 && events[0].Kind != Undone && slices.ContainsFunc(events, func(e storedEvent) bool {
		return e.Kind == Deleted || e.Kind == Updated && (strings.HasPrefix(e.Payload, "note_") || strings.Contains(e.Payload, "phase"))
	})
}

func (d dropped) add(t *Tracker, commit *gitstore.Commit, plan PlanID) error {
	files, err := t.changedRecords(commit.Parents[0], commit.ID)
	if err != nil {
		return err
	}
	return eachChange(t.store, files, func(_ string, old, next record) {
		switch old := old.(type) {
		case *Task:
			if old.PlanID == plan && planOf(next) != plan {
				d.tasks[old.Key] = old.ID
			}
		case *Note:
			if now, exists := next.(*Note); !exists || now.Body != old.Body {
				d.notes[old.TaskID] = append(d.notes[old.TaskID], old.Body)
			}
		}
	})
}
