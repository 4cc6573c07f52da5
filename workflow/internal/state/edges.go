package state

import (
	"slices"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// AddEdge makes a task depend on another, and saves it. The caller checks for cycles.
func (tx *Writer) AddEdge(t *record.Task, on record.TaskID) error {
	t.DependsOn = lists.SortedSet(append(t.DependsOn, on))
	return tx.SaveTask(t, event.DepAdded, event.Dependency{On: on})
}

// RemoveEdge removes one of a task's dependencies, and saves the task.
func (tx *Writer) RemoveEdge(t *record.Task, on record.TaskID) error {
	t.DependsOn = lists.Without(t.DependsOn, on)
	t.PhaseDeps = lists.Without(t.PhaseDeps, on)
	return tx.SaveTask(t, event.DepRemoved, event.Dependency{On: on})
}

// FollowersOf returns the tasks that depend on every task of a phase, even one that is added later.
func (v *View) FollowersOf(phase record.PhaseID) ([]*record.Task, error) {
	return lists.MapErr(lists.Collect(IDs[record.TaskID](v.catalog, index.Key(followers, int64(phase)))), v.Task)
}

// UserOf finds a record that belongs to r, waits for it or names it, and reports whether there is one.
func (v *View) UserOf(r record.Record) (record.Ref, bool) {
	type use struct {
		by     record.Kind
		prefix string
	}
	var uses []use
	switch r := r.(type) {
	case *record.Task:
		id := int64(r.ID)
		uses = []use{
			{by: record.TaskRecord, prefix: index.Key(dependents, id)},
			{by: record.TaskRecord, prefix: index.Key(relatives, id)},
			{by: record.NoteRecord, prefix: index.Key(taskNotes, id)},
			{by: record.ArtifactRecord, prefix: ownerKey(record.Owner{Task: r.ID})},
		}
	case *record.Phase:
		id := int64(r.ID)
		uses = []use{
			{by: record.TaskRecord, prefix: index.Key(phaseTasks, id)},
			{by: record.TaskRecord, prefix: index.Key(followers, id)},
			{by: record.PhaseRecord, prefix: index.Key(phaseWaiters, id)},
			{by: record.ArtifactRecord, prefix: ownerKey(record.Owner{Phase: r.ID})},
		}
	case *record.Plan:
		uses = []use{
			{by: record.PhaseRecord, prefix: index.Key(planPhases, int64(r.ID))},
			{by: record.ArtifactRecord, prefix: ownerKey(record.Owner{Plan: r.ID})},
			{by: record.NoteRecord, prefix: index.Key(planRuns, int64(r.ID))},
		}
		decisions, _ := v.Decisions(r.ID) // one that cannot be read is for the doctor
		if at := slices.IndexFunc(decisions, func(n *record.Note) bool { return n.PlanID == r.ID }); at >= 0 {
			return record.Ref{Kind: record.NoteRecord, ID: int64(decisions[at].ID)}, true
		}
	}
	for _, u := range uses {
		for id := range IDs[int64](v.catalog, u.prefix) {
			return record.Ref{Kind: u.by, ID: id}, true
		}
	}
	return record.Ref{}, false
}
