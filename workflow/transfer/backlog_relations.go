package transfer

import (
	"github.com/stint/stint/internal/lib/lists"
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
		if original := im.relative(a, "original", a.DuplicateOf); original != nil && a.Status.Finished() {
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
	if other == nil {
		from.Comments = append(from.Comments, Comment{Body: "Its " + relation + " was not imported: " + key})
	}
	if other == from {
		return nil
	}
	return other
}

func (a *arrival) relateTo(other *arrival) {
	if other != nil {
		a.related = append(a.related, other)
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

func (a *arrival) idOrNone() record.TaskID {
	if a == nil {
		return 0
	}
	return a.id
}
