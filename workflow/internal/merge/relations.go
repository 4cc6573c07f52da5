package merge

import (
	"slices"

	"github.com/stint/stint/internal/lib/digraph"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// repairRelations drops each parent, related task and original that is gone, and then breaks the cycles of parents.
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
		if err := m.breakParentCycle(cycle); err != nil {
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

// breakParentCycle gives way on one unpublished parent. That task is left without
// any, since its published parent might close another cycle.
func (m *merger) breakParentCycle(cycle []record.TaskID) error {
	yielding := cycle[0]
	for _, id := range cycle {
		published, err := state.Load[*record.Task](m.theirs, record.Owner{Task: id}.StorePath())
		if err != nil {
			return err
		}
		if row, _ := m.LookupTask(id); published == nil || published.Parent != row.Parent {
			yielding = id
			break
		}
	}
	t, err := m.Task(yielding)
	if err != nil {
		return err
	}
	clash := clashf(record.CycleClash,
		"its parent, task %d, was dropped, since with another clone's changes it closed the cycle %s",
		t.Parent, digraph.Show(cycle))
	clash.Field = "parent"
	m.clash(t.StorePath(), clash)
	t.Parent = 0
	return m.SaveTask(t, event.Updated, event.Edited("parent"))
}
