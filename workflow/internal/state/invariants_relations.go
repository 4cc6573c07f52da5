package state

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/digraph"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// A BrokenRelation is a parent, a related task or an original that a task cannot have.
type BrokenRelation struct {
	// Field is parent, related or duplicate_of.
	Field   string
	Other   record.TaskID
	Problem string
}

func (b BrokenRelation) String() string {
	return fmt.Sprintf("its %s field names task %d, %s", b.Field, b.Other, b.Problem)
}

// BrokenRelations lists all that is wrong with a task's relations, but for a cycle of parents.
func BrokenRelations(t *record.Task, exists func(record.TaskID) bool) (broken []BrokenRelation) {
	check := func(field string, other record.TaskID) {
		switch {
		case other == t.ID:
			broken = append(broken, BrokenRelation{field, other, "which is itself"})
		case !exists(other):
			broken = append(broken, BrokenRelation{field, other, "which does not exist"})
		case field == "duplicate_of" && t.Status != record.Abandoned:
			broken = append(broken, BrokenRelation{field, other, "but it is not abandoned"})
		}
	}
	if t.Parent != 0 {
		check("parent", t.Parent)
	}
	for _, other := range t.Related {
		check("related", other)
	}
	if t.DuplicateOf != 0 {
		check("duplicate_of", t.DuplicateOf)
	}
	return broken
}

// DropBrokenRelations takes its [BrokenRelations] off a task, and returns them. It stores nothing.
func DropBrokenRelations(t *record.Task, exists func(record.TaskID) bool) []BrokenRelation {
	broken := BrokenRelations(t, exists)
	for _, b := range broken {
		switch b.Field {
		case "parent":
			t.Parent = 0
		case "related":
			t.Related = lists.Without(t.Related, b.Other)
		default:
			t.DuplicateOf = 0
		}
	}
	return broken
}

// TaskExists reports whether there is a task with an id.
func (v *View) TaskExists(id record.TaskID) bool {
	_, found := v.LookupTask(id)
	return found
}

// TasksNaming lists the tasks that have this one as their parent, as related, or as their original.
func (v *View) TasksNaming(id record.TaskID) []record.TaskID {
	return lists.SortedSet(slices.Concat(v.Children(id), v.RelatedFrom(id), v.Duplicates(id)))
}

// ParentCycles finds the cycles among some tasks and their ancestors. In each, a task's parent follows it.
func (v *View) ParentCycles(starts []record.TaskID) [][]record.TaskID {
	return v.cyclesBy(starts, func(row record.TaskRow) record.TaskID { return row.Parent })
}

// DuplicateCycles is [View.ParentCycles] for tasks that are duplicates of each other.
func (v *View) DuplicateCycles(starts []record.TaskID) [][]record.TaskID {
	return v.cyclesBy(starts, func(row record.TaskRow) record.TaskID { return row.DuplicateOf })
}

func (v *View) cyclesBy(starts []record.TaskID, next func(record.TaskRow) record.TaskID) [][]record.TaskID {
	edges := func(id record.TaskID) []record.TaskID {
		row, _ := v.LookupTask(id)
		return lists.Without([]record.TaskID{next(row)}, 0)
	}
	return digraph.Cycles(starts, edges, len(starts))
}

func (a *checker) relations(path string, t *record.Task) {
	if a.skipRelations {
		return
	}
	for _, broken := range BrokenRelations(t, a.TaskExists) {
		a.faults.Add(path, "%s", broken)
	}
	if t.Parent != 0 && t.Parent != t.ID {
		a.children = append(a.children, t.ID)
	}
}

func (a *checker) parentCycles() {
	for _, cycle := range a.ParentCycles(a.children) {
		a.faults.Add(record.Owner{Task: cycle[0]}.StorePath(), "it is its own ancestor: %s", digraph.Show(cycle))
	}
}
