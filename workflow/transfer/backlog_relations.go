package transfer

import (
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// findRelations finds the related items and the originals. Only a finished item can be a
// duplicate, and is then abandoned; an open one is related to its original.
func (im *backlogImport) findRelations() {
	for _, a := range im.arrivals {
		if a.Skip != "" {
			continue
		}
		for _, key := range a.Related {
			a.relateTo(im.relative(a, "related task", key))
		}
		if a.DuplicateOf == "" {
			continue
		}
		if original := im.relative(a, "original", a.DuplicateOf); original != nil && a.isNew() && a.Status.Finished() {
			a.original = original
			a.Status = record.Abandoned
		} else {
			a.relateTo(original)
		}
	}
}

// relative returns the other arrival that an item names. If there is none, a comment keeps the key.
func (im *backlogImport) relative(from *arrival, relation, key string) *arrival {
	other := im.lookUp(from, relation, key)
	if other == nil && from.isNew() {
		from.Comments = append(from.Comments, Comment{Body: "Its " + relation + " was not imported: " + key})
	}
	if other == from {
		return nil
	}
	return other
}

// relateTo stores a pair with a task that is new. Two tasks of earlier imports stay as they are.
func (a *arrival) relateTo(other *arrival) {
	switch {
	case other == nil:
	case a.isNew():
		a.related = append(a.related, other)
	case other.isNew():
		other.related = append(other.related, a)
	}
}

// setRelations replaces the source's keys in a spec with those that have a task.
func (a *arrival) setRelations(spec *TaskSpec) {
	spec.Parent = a.parent.keyOrNone()
	spec.DuplicateOf = a.original.keyOrNone()
	spec.Related = lists.Map(a.related, (*arrival).keyOrNone)
}

func (a *arrival) keyOrNone() string {
	if a == nil {
		return ""
	}
	return a.Key
}

// addNewParent gives a task of an earlier import the parent that has just come, unless it has one.
func (im *backlogImport) addNewParent(t *record.Task, a *arrival) error {
	if a.parent == nil || !a.parent.isNew() || t.Parent != 0 {
		return nil
	}
	seen := map[record.TaskID]bool{}
	for id := a.parent.id; id != 0 && !seen[id]; {
		if id == t.ID {
			a.Warn("it would be its own ancestor, so its parent %s was left out", a.Parent)
			return nil
		}
		seen[id] = true
		row, _ := im.LookupTask(id)
		id = row.Parent
	}
	t.Parent = a.parent.id
	return im.SaveTask(t, event.Updated, event.Edited("parent"))
}
