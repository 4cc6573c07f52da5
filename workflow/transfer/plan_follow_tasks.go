package transfer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// wordingOf is a digest of what another tool's file says of a task.
func wordingOf(t *record.Task) string {
	return Digest(strings.Join(append([]string{t.Title, t.Description}, t.Scope...), "\x00"))
}

// isUnbegun reports a task that nobody has worked on.
func isUnbegun(t *record.Task) bool {
	return t.Status == record.Todo && !t.EverClaimed() && t.Work == nil && len(t.Reviews) == 0
}

// isOnlyTheFiles reports a task that has nothing which its file did not give it, and so can follow the file.
func (im *planImport) isOnlyTheFiles(t *record.Task) bool {
	return (isUnbegun(t) || t.Ticked) && t.Origin.Said == wordingOf(t) && len(im.NoteIDs(t.ID)) == 0
}

// tick makes a task done on the word of its file.
func (im *planImport) tick(t *record.Task) {
	t.Status = record.Done
	t.Ticked = true
	t.ClosedAt = new(im.Now())
}

func (im *planImport) tell(t *record.Task, what string) {
	im.result.Followed = append(im.result.Followed, fmt.Sprintf("task %d, %.60q, %s", t.ID, t.Title, what))
}

// followTasks brings the tasks that the plan had up to their file, and returns those that got dependencies.
func (im *planImport) followTasks() (relinked []state.Node, err error) {
	// A task has moved if its place in the file's order is new.
	moved := map[record.TaskID]bool{}
	for _, entry := range im.tasks {
		moved[entry.id] = entry.task != nil
		if entry.task == nil {
			if moved[entry.id], err = im.followTask(entry); err != nil {
				return nil, err
			}
		}
	}
	if err := im.dropMissing(moved); err != nil {
		return nil, err
	}
	for _, entry := range im.tasks {
		for _, key := range entry.spec.Deps {
			on := im.result.IDs[key]
			if entry.task != nil || !moved[entry.id] && !moved[on] {
				continue
			}
			t, err := im.Task(entry.id)
			if err == nil && isUnbegun(t) && !slices.Contains(t.DependsOn, on) {
				relinked = append(relinked, state.Node{Task: t.ID})
				err = im.AddEdge(t, on)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return relinked, nil
}

// followTask gives a task its file's number, words and tick. It reports whether that reopened it.
func (im *planImport) followTask(entry importedTask) (reopened bool, err error) {
	t, err := im.Task(entry.id)
	if err != nil {
		return false, err
	}
	if t.Key != entry.spec.Key {
		t.Key = entry.spec.Key
		if err := im.SaveTask(t, event.Updated, event.Edited("key")); err != nil {
			return false, err
		}
	}
	if err := im.followWording(t, entry.spec); err != nil {
		return false, err
	}
	switch ticked := im.spec.Ticked[t.Key]; {
	case ticked && isUnbegun(t) && len(t.AllGates()) == 0:
		im.tick(t)
		if err := im.SaveTask(t, event.StatusChanged, event.Moved(record.Todo, record.Done)); err != nil {
			return false, err
		}
		return false, rollup.Phase(im.Writer, t.PhaseID, t.ID)
	case !ticked && t.Ticked:
		t.Status = record.Todo
		t.Ticked = false
		t.ClosedAt = nil
		im.tell(t, "is to do again, since its tick is gone")
		if err := im.SaveTask(t, event.StatusChanged, event.Moved(record.Done, record.Todo)); err != nil {
			return false, err
		}
		return true, rollup.Resume(im.Writer, t, false)
	}
	return false, nil
}

func (im *planImport) followWording(t *record.Task, spec *TaskSpec) error {
	if t.Origin.Source != record.PlanFileSource {
		return nil
	}
	phase, _ := im.LookupPhase(t.PhaseID)
	written, err := im.DraftTask(phase, t.Seq, spec.Edit())
	if err != nil || wordingOf(written) == t.Origin.Said || wordingOf(written) == wordingOf(t) {
		return err
	}
	if !im.isOnlyTheFiles(t) {
		im.tell(t, "differs from the file, but was begun or edited here; new work needs a new id there")
		return nil
	}
	t.Title = written.Title
	t.Description = written.Description
	t.Scope = written.Scope
	t.Origin.Said = wordingOf(t)
	im.tell(t, "takes the file's new words")
	return im.SaveTask(t, event.Updated, event.Edited("title", "description", "scope"))
}

// dropMissing deletes the tasks that are gone from the file, and the phases that this empties.
// Whatever waited for one has moved.
func (im *planImport) dropMissing(moved map[record.TaskID]bool) error {
	for _, row := range im.existing.tasks {
		if im.existing.taken[state.Node{Task: row.ID}] {
			continue
		}
		t, err := im.Task(row.ID)
		if err != nil {
			return err
		}
		if t.Origin.Source != record.PlanFileSource || t.Status.Finished() {
			continue
		}
		if !im.isOnlyTheFiles(t) {
			im.tell(t, "is gone from the file, but stays, since it was begun or edited here")
			continue
		}
		im.tell(t, "is deleted, since it is gone from the file")
		for _, waiting := range im.Dependents(t.ID) {
			moved[waiting] = true
		}
		if len(lists.Collect(im.TaskIDsIn(t.PhaseID))) == 1 && !im.existing.taken[state.Node{Phase: t.PhaseID}] {
			_, err = im.rules.DeletePhase(t.PhaseID)
		} else {
			_, err = im.rules.DeleteTask(t.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
