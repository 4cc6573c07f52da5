package workflow

import (
	"cmp"
	"maps"
	"slices"
)

// breakCycles drops unpublished edges until no cycle is left.
func (m *merger) breakCycles() error {
	var starts []node
	for _, path := range slices.Sorted(maps.Keys(m.changed)) {
		if o := ownerAt(path); m.records[path] != nil && (o.Phase != 0 || o.Task != 0) {
			n := node{o.Task, o.Phase}
			if rewired, err := m.rewired(n); err != nil {
				return err
			} else if rewired && (n.task == 0 || m.awaited(n.task)) {
				starts = append(starts, n)
			}
		}
	}
	for {
		found := cycles(starts, m.waitsFor, 1)
		if len(found) == 0 {
			return nil
		}
		if err := m.breakCycle(found[0]); err != nil {
			return err
		}
	}
}

// rewired reports whether a node has other edges than the published one.
func (m *merger) rewired(n node) (bool, error) {
	published, err := load[record](m.theirs, n.owner().path())
	if t, isTask := m.records[n.owner().path()].(*Task); isTask {
		was := orZero[Task](published)
		return was.PhaseID != t.PhaseID || !slices.Equal(was.DependsOn, t.DependsOn), err
	}
	return !slices.Equal(orZero[Phase](published).DependsOn, m.records[n.owner().path()].(*Phase).DependsOn), err
}

// breakCycle prefers dropping a dependency to undoing a move.
func (m *merger) breakCycle(cycle []node) error {
	for _, undo := range []func(from, to node) (Clash, string, error){m.dropNewEdge, m.undoMove} {
		for i, from := range cycle {
			clash, path, err := undo(from, cycle[(i+1)%len(cycle)])
			if path != "" {
				clash.Message += ", since with another clone's changes it closed the cycle " + showCycle(cycle)
				m.clash(path, clash)
			}
			if path != "" || err != nil {
				return err
			}
		}
	}
	return Invalid.Errorf("the published state has a dependency cycle: %s", showCycle(cycle))
}

// dropNewEdge returns the path of the record that it changed, if the edge was an unpublished dependency.
func (m *merger) dropNewEdge(from, to node) (_ Clash, path string, _ error) {
	if to.task == 0 && from.task != 0 { // a task waits for a phase because its own phase does
		row, _ := m.catalog.task(from.task)
		from = node{phase: row.PhaseID}
	}
	path = from.owner().path()
	published, err := load[record](m.theirs, path)
	now, nowErr := load[record](m.View, path)
	clash := clashf(CycleClash, "its dependency on %s was dropped", to)
	clash.Field = "depends_on"
	switch t, p := orZero[Task](now), orZero[Phase](now); {
	case err != nil || nowErr != nil:
	case from.task != 0 && !slices.Contains(orZero[Task](published).DependsOn, to.task):
		return clash, path, m.removeEdge(t, to.task)
	case to.task == 0 && !slices.Contains(orZero[Phase](published).DependsOn, to.phase):
		p.DependsOn = without(p.DependsOn, to.phase)
		return clash, path, m.savePhase(p, PhaseUpdated, "depends_on")
	}
	return Clash{}, "", cmp.Or(err, nowErr)
}

// undoMove returns a task to its published phase.
func (m *merger) undoMove(from, _ node) (_ Clash, path string, _ error) {
	if from.task == 0 {
		return Clash{}, "", nil
	}
	t, err := m.Task(from.task)
	published, publishedErr := load[*Task](m.theirs, from.owner().path())
	if err := cmp.Or(err, publishedErr); err != nil || published == nil || published.PhaseID == t.PhaseID {
		return Clash{}, "", err
	}
	clash := clashf(CycleClash, "its move to phase %d was undone", t.PhaseID)
	clash.Field, t.PlanID, t.PhaseID, t.Seq = "phase_id", published.PlanID, published.PhaseID, published.Seq
	return clash, t.path(), cmp.Or(m.restoreParent(t), m.saveTask(t, Updated, "phase_id"), m.repairEdges())
}
