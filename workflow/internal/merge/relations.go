package merge

import (
	"slices"

	"github.com/stint/stint/internal/lib/digraph"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// repairRelations drops each parent, related task and original that is gone, and then breaks their cycles.
func (m *merger) repairRelations() error {
	var ids []record.TaskID
	for _, path := range m.suspects() {
		switch id := record.OwnerAt(path).Task; {
		case id == 0:
		case m.TaskExists(id):
			ids = append(ids, id)
		default:
			ids = append(ids, m.TasksNaming(id)...)
		}
	}
	ids = lists.SortedSet(ids)
	for _, id := range ids {
		if err := m.repairRelationsOf(id); err != nil {
			return err
		}
	}
	for _, cycle := range m.ParentCycles(ids) {
		if err := m.openRelationCycle(cycle, "parent", func(t *record.Task) *record.TaskID { return &t.Parent }); err != nil {
			return err
		}
	}
	for _, cycle := range m.DuplicateCycles(ids) {
		if err := m.openRelationCycle(cycle, "duplicate_of", func(t *record.Task) *record.TaskID { return &t.DuplicateOf }); err != nil {
			return err
		}
	}
	return nil
}

func (m *merger) repairRelationsOf(id record.TaskID) error {
	t, err := m.Task(id)
	if err != nil {
		return err
	}
	broken := state.DropBrokenRelations(t, m.TaskExists)
	for _, b := range broken {
		clash := clashf(record.DeletedClash, "%s, so that was dropped", b)
		clash.Field = b.Field
		m.clash(t.StorePath(), clash)
	}
	published, err := state.Load[*record.Task](m.theirs, t.StorePath())
	if err != nil {
		return err
	}
	// If each clone stored a pair with another of its two tasks, the published one is enough.
	related := slices.DeleteFunc(lists.SortedSet(t.Related), func(other record.TaskID) bool {
		row, _ := m.LookupTask(other)
		return slices.Contains(row.Related, id) && !slices.Contains(orZero[record.Task](published).Related, other)
	})
	if broken != nil || !slices.Equal(related, t.Related) {
		t.Related = related
		m.PutChecked(t)
	}
	return nil
}

// openRelationCycle gives way on one unpublished edge of a relation. That task is left without
// any, since its published one might close another cycle.
func (m *merger) openRelationCycle(cycle []record.TaskID, field string, edge func(*record.Task) *record.TaskID) error {
	tasks, err := lists.MapErr(cycle, m.Task)
	if err != nil {
		return err
	}
	yielding := tasks[0]
	for _, t := range tasks {
		published, err := state.Load[*record.Task](m.theirs, t.StorePath())
		if err != nil {
			return err
		}
		if published == nil || *edge(published) != *edge(t) {
			yielding = t
			break
		}
	}
	clash := clashf(record.CycleClash,
		"its %s, task %d, was dropped, since with another clone's changes it closed the cycle %s; its status is still %s",
		field, *edge(yielding), digraph.Show(cycle), yielding.Status)
	clash.Field = field
	m.clash(yielding.StorePath(), clash)
	*edge(yielding) = 0
	return m.SaveTask(yielding, event.Updated, event.Edited(field))
}
