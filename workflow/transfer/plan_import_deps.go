package transfer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/digraph"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// mostCycles bounds how many cycles of each kind an import reports.
const mostCycles = 20

// resolveDeps turns keys into ids, and finds the cycles.
func (im *planImport) resolveDeps() error {
	byID, phases := im.nameTasks(), im.namePhases()
	for _, entry := range im.tasks {
		im.linkTask(entry, phases)
		im.relateTask(entry)
	}
	im.findTaskCycles(byID)
	im.checkRelations(byID)
	for i, entry := range im.phases {
		for _, name := range im.spec.Phases[i].Deps {
			if id := im.phaseNamed(phases, fmt.Sprintf("phases[%d].deps", i), name); id != 0 && entry.phase != nil {
				entry.phase.DependsOn = lists.SortedSet(append(entry.phase.DependsOn, id))
			}
		}
	}
	im.findPhaseCycles()
	return nil
}

// nameTasks fills in the result's ids, and returns the file's tasks by id.
func (im *planImport) nameTasks() map[record.TaskID]*importedTask {
	byID := make(map[record.TaskID]*importedTask, len(im.tasks))
	for i := range im.tasks {
		entry := &im.tasks[i]
		byID[entry.id] = entry
		key := strings.TrimSpace(entry.spec.Key)
		if first, repeated := im.result.IDs[key]; repeated {
			im.faults.Add(entry.place()+".key", "%q is already the key of %s", key, byID[first].place())
		} else if key != "" {
			im.result.IDs[key] = entry.id
		}
	}
	return byID
}

// namePhases names each phase by its key, and the first of each title by that.
func (im *planImport) namePhases() map[string]record.PhaseID {
	named, keyed := map[string]record.PhaseID{}, map[string]int{}
	for i, entry := range slices.Backward(im.phases) {
		named[strings.TrimSpace(im.spec.Phases[i].Title)] = entry.id
	}
	for i, entry := range im.phases {
		key := strings.TrimSpace(im.spec.Phases[i].Key)
		if first, repeated := keyed[key]; repeated {
			im.faults.Add(fmt.Sprintf("phases[%d].key", i), "%q is already the key of phases[%d]", key, first)
		} else if key != "" {
			named[key] = entry.id
			keyed[key] = i
		}
	}
	return named
}

func (im *planImport) phaseNamed(named map[string]record.PhaseID, place, name string) record.PhaseID {
	id, known := named[strings.TrimSpace(name)]
	if !known {
		im.faults.Add(place, "no phase has the key or title %.80q", name)
	}
	return id
}

func (im *planImport) linkTask(entry importedTask, phases map[string]record.PhaseID) {
	deps, phaseDeps := im.tasksKeyed(entry, "deps", entry.spec.Deps), im.tasksKeyed(entry, "phase_deps", entry.spec.PhaseDeps)
	var follows record.PhaseID
	if entry.spec.Follows != "" {
		follows = im.phaseNamed(phases, entry.place()+".follows_phase", entry.spec.Follows)
	}
	if follows == im.phases[entry.phase].id {
		im.faults.Add(entry.place()+".follows_phase", "names the task's own phase")
	}
	if t := entry.task; t != nil {
		t.DependsOn = lists.SortedSet(slices.Concat(deps, phaseDeps))
		t.Follows = follows
		t.PhaseDeps = slices.DeleteFunc(phaseDeps, func(id record.TaskID) bool { return slices.Contains(deps, id) })
	}
}

// tasksKeyed returns the distinct tasks that a field names, in order.
func (im *planImport) tasksKeyed(entry importedTask, field string, keys []string) (ids []record.TaskID) {
	for _, key := range keys {
		key = strings.TrimSpace(key)
		if id := cmp.Or(im.result.IDs[key], im.existing.byKey[key]); id != 0 {
			ids = append(ids, id)
		} else {
			im.faults.Add(entry.place()+"."+field, "no task has the key %.80q", key)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (im *planImport) findTaskCycles(byID map[record.TaskID]*importedTask) {
	starts := lists.Map(im.tasks, func(entry importedTask) record.TaskID { return entry.id })
	edges := func(id record.TaskID) []record.TaskID {
		if entry := byID[id]; entry != nil && entry.task != nil {
			return entry.task.DependsOn
		}
		return nil
	}
	for _, cycle := range digraph.Cycles(starts, edges, mostCycles) {
		keys := lists.Map(cycle, func(id record.TaskID) string { return byID[id].task.Key })
		im.faults.Add(byID[cycle[0]].place()+".deps", "closes a dependency cycle: %s", digraph.Show(keys))
	}
}

// findPhaseCycles finds those of phases alone. One through a task shows once the plan is stored.
func (im *planImport) findPhaseCycles() {
	starts, places := make([]record.PhaseID, len(im.phases)), map[record.PhaseID]int{}
	for i, entry := range im.phases {
		starts[i] = entry.id
		places[entry.id] = i
	}
	edges := func(id record.PhaseID) []record.PhaseID {
		if p := im.phases[places[id]].phase; p != nil {
			return p.DependsOn
		}
		return nil
	}
	for _, cycle := range digraph.Cycles(starts, edges, mostCycles) {
		titles := lists.Map(cycle, func(id record.PhaseID) string {
			return fmt.Sprintf("%.40q", im.spec.Phases[places[id]].Title)
		})
		im.faults.Add(fmt.Sprintf("phases[%d].deps", places[cycle[0]]), "closes a dependency cycle: %s", digraph.Show(titles))
	}
}
