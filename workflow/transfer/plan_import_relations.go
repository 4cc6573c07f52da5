package transfer

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/digraph"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// relateTask gives a new task its parent, its related tasks and its original. A duplicate is abandoned.
func (im *planImport) relateTask(entry importedTask) {
	parent := im.otherTask(entry, "parent", entry.spec.Parent)
	related := im.otherTasks(entry, "related", entry.spec.Related)
	original := im.otherTask(entry, "duplicate_of", entry.spec.DuplicateOf)
	t := entry.task
	if t == nil {
		return
	}
	t.Parent = parent
	t.Related = related
	t.DuplicateOf = original
	if original != 0 {
		t.Status = record.Abandoned
		t.ClosedAt = new(im.Now())
	}
}

// otherTasks is [planImport.tasksKeyed] for a field that must not name the task itself.
func (im *planImport) otherTasks(entry importedTask, field string, keys []string) []record.TaskID {
	ids := im.tasksKeyed(entry, field, keys)
	if !slices.Contains(ids, entry.id) {
		return ids
	}
	im.faults.Add(entry.place()+"."+field, "names the task itself")
	return nil
}

// otherTask returns zero for a blank key.
func (im *planImport) otherTask(entry importedTask, field, key string) record.TaskID {
	if strings.TrimSpace(key) == "" {
		return 0
	}
	return lists.Last(slices.Values(im.otherTasks(entry, field, []string{key})))
}

// checkRelations stores once each pair of which both tasks name the other, and finds the cycles of parents.
func (im *planImport) checkRelations(byID map[record.TaskID]*importedTask) {
	added := func(id record.TaskID) *record.Task {
		if entry := byID[id]; entry != nil {
			return entry.task
		}
		return nil
	}
	var children []record.TaskID
	for _, entry := range slices.Backward(im.tasks) {
		t := entry.task
		if t == nil {
			continue
		}
		t.Related = slices.DeleteFunc(t.Related, func(id record.TaskID) bool {
			other := added(id)
			return other != nil && lists.HasSorted(other.Related, t.ID)
		})
		if t.Parent != 0 {
			children = append(children, t.ID)
		}
	}
	parentOf := func(id record.TaskID) []record.TaskID {
		if t := added(id); t != nil && t.Parent != 0 {
			return []record.TaskID{t.Parent}
		}
		return nil
	}
	for _, cycle := range digraph.Cycles(children, parentOf, mostCycles) {
		keys := lists.Map(cycle, func(id record.TaskID) string { return added(id).Key })
		im.faults.Add(byID[cycle[0]].place()+".parent", "makes the task its own ancestor: %s", digraph.Show(keys))
	}
}
