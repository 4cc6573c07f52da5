package merge

import (
	"maps"
	"slices"

	"github.com/stint/stint/internal/lib/digraph"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// breakCycles drops unpublished edges until no cycle is left.
func (m *merger) breakCycles() error {
	var starts []state.Node
	for _, path := range slices.Sorted(maps.Keys(m.Changed)) {
		if o := record.OwnerAt(path); state.Records(m.View)[path] != nil && (o.Phase != 0 || o.Task != 0) {
			n := state.Node{Task: o.Task, Phase: o.Phase}
			if rewired, err := m.rewired(n); err != nil {
				return err
			} else if rewired && (n.Task == 0 || m.Awaited(n.Task)) {
				starts = append(starts, n)
			}
		}
	}
	for {
		found := digraph.Cycles(starts, m.WaitsFor, 1)
		if len(found) == 0 {
			return nil
		}
		if err := m.breakCycle(found[0]); err != nil {
			return err
		}
	}
}

// rewired reports whether a node has other edges than the published one.
func (m *merger) rewired(n state.Node) (bool, error) {
	published, err := state.Load[record.Record](m.theirs, n.Owner().StorePath())
	if err != nil {
		return false, err
	}
	merged := state.Records(m.View)[n.Owner().StorePath()]
	if t, isTask := merged.(*record.Task); isTask {
		was := orZero[record.Task](published)
		return was.PhaseID != t.PhaseID || !slices.Equal(was.DependsOn, t.DependsOn), nil
	}
	return !slices.Equal(orZero[record.Phase](published).DependsOn, merged.(*record.Phase).DependsOn), nil
}

// breakCycle prefers dropping a dependency to undoing a move.
func (m *merger) breakCycle(cycle []state.Node) error {
	for _, undo := range []func(from, to state.Node) (record.Clash, string, error){m.dropNewEdge, m.undoMove} {
		for i, from := range cycle {
			clash, path, err := undo(from, cycle[(i+1)%len(cycle)])
			if path != "" {
				clash.Message += ", since with another clone's changes it closed the cycle " + digraph.Show(cycle)
				m.clash(path, clash)
			}
			if path != "" || err != nil {
				return err
			}
		}
	}
	return record.Invalid.Errorf("the published state has a dependency cycle: %s", digraph.Show(cycle))
}

// dropNewEdge returns the path of the record that it changed, if the edge was an unpublished dependency.
func (m *merger) dropNewEdge(from, to state.Node) (_ record.Clash, path string, _ error) {
	if to.Task == 0 && from.Task != 0 { // a task waits for a phase because its own phase does
		row, _ := m.LookupTask(from.Task)
		from = state.Node{Phase: row.PhaseID}
	}
	path = from.Owner().StorePath()
	published, err := state.Load[record.Record](m.theirs, path)
	if err != nil {
		return record.Clash{}, "", err
	}
	now, err := state.Load[record.Record](m.View, path)
	if err != nil {
		return record.Clash{}, "", err
	}
	clash := clashf(record.CycleClash, "its dependency on %s was dropped", to)
	clash.Field = "depends_on"
	switch t, p := orZero[record.Task](now), orZero[record.Phase](now); {
	case from.Task != 0 && !slices.Contains(orZero[record.Task](published).DependsOn, to.Task):
		return clash, path, m.RemoveEdge(t, to.Task)
	case to.Task == 0 && !slices.Contains(orZero[record.Phase](published).DependsOn, to.Phase):
		p.DependsOn = lists.Without(p.DependsOn, to.Phase)
		return clash, path, m.SavePhase(p, event.PhaseUpdated, event.Edited("depends_on"))
	}
	return record.Clash{}, "", nil
}

// undoMove returns a task to its published phase.
func (m *merger) undoMove(from, _ state.Node) (_ record.Clash, path string, _ error) {
	if from.Task == 0 {
		return record.Clash{}, "", nil
	}
	t, err := m.Task(from.Task)
	if err != nil {
		return record.Clash{}, "", err
	}
	published, err := state.Load[*record.Task](m.theirs, from.Owner().StorePath())
	if err != nil || published == nil || published.PhaseID == t.PhaseID {
		return record.Clash{}, "", err
	}
	clash := clashf(record.CycleClash, "its move to phase %d was undone", t.PhaseID)
	clash.Field = "phase_id"
	t.PlanID = published.PlanID
	t.PhaseID = published.PhaseID
	t.Seq = published.Seq
	if err := m.restoreParent(t); err != nil {
		return record.Clash{}, "", err
	}
	if err := m.SaveTask(t, event.Updated, event.Edited("phase_id")); err != nil {
		return record.Clash{}, "", err
	}
	return clash, t.StorePath(), m.repairEdges()
}
