package workflow

import (
	"maps"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/parallel"
)

// Check lists everything that is wrong with the store: a faulty record, a
// missing parent or dependency, a cycle, a repeated slug, a skipped plan review.
// The place of each fault is a path in the store.
func (v *View) Check() (Faults, error) {
	nothing, err := v.tracker.store.At("")
	if err != nil {
		return nil, err
	}
	return v.checkSince(nothing)
}

// CheckChanges is [View.Check] for what the transaction has changed so far. The
// rules keep the invariants by themselves; it is for code that writes records wholesale.
func (tx *Tx) CheckChanges() Faults {
	a := audit{View: tx.View}
	for _, path := range slices.Sorted(maps.Keys(tx.changed)) {
		a.change(path, nil, tx.records[path])
	}
	return a.finish()
}

// checkSince is [View.Check] for what differs from a snapshot that passed it.
// Its cost follows the size of the difference.
func (v *View) checkSince(sound *gitstore.Snapshot) (Faults, error) {
	changes, err := v.snapshot.Since(sound)
	if err != nil {
		return nil, Unavailable.Wrap(err)
	}
	a := audit{View: v}
	err = eachChange(v.tracker.store, changes, a.change)
	return a.finish(), Unavailable.Wrap(err)
}

// eachChange decodes both versions of each file. An absent one is nil.
func eachChange(store *gitstore.Store, changes []gitstore.Change, visit func(path string, old, next record)) error {
	type versions struct{ old, next record }
	for batch := range slices.Chunk(changes, 4096) { // to bound the memory
		decoded, err := parallel.Map(batch, func(change gitstore.Change) (r versions, err error) {
			if r.old, err = readRecord(store, change.Path, change.Old); err == nil {
				r.next, err = readRecord(store, change.Path, change.New)
			}
			return r, err
		})
		if err != nil {
			return err
		}
		for i, r := range decoded {
			visit(batch[i].Path, r.old, r.next)
		}
	}
	return nil
}

// An audit checks changed records against the catalog, which has the changes.
type audit struct {
	*View
	faults Faults
	// rewired lists the nodes through which a new cycle would pass.
	rewired      []node
	plansChanged bool
}

func (a *audit) change(path string, old, next record) {
	if next == nil {
		a.removal(path)
		return
	}
	for _, fault := range next.faults() {
		a.faults.Add(path, "%s", fault)
	}
	if parent := parentOf(next); !a.has(parent) {
		a.faults.Add(path, "it belongs to %s, which does not exist", nameAt(parent.path()))
	}
	switch r := next.(type) {
	case *Task:
		was, _ := old.(*Task)
		a.task(path, was, r)
	case *Phase:
		was, _ := old.(*Phase)
		a.phase(path, was, r)
	case *Plan:
		if a.plansChanged = true; r.Status == PlanApproved && r.gateStatus() != PlanApproved {
			a.faults.Add(path, "it is approved without the approval of each perspective")
		}
	}
}

func (a *audit) task(path string, was, t *Task) {
	if phase, ok := a.catalog.phase(t.PhaseID); ok && phase.PlanID != t.PlanID || t.PhaseID == 0 {
		a.faults.Add(path, "its phase %d is not in its plan %d", t.PhaseID, t.PlanID)
	}
	for _, dep := range t.DependsOn {
		if _, ok := a.catalog.task(dep); !ok {
			a.faults.Add(path, "it depends on task %d, which does not exist", dep)
		}
	}
	if was == nil || was.PhaseID != t.PhaseID || !slices.Equal(was.DependsOn, t.DependsOn) {
		a.rewired = append(a.rewired, node{task: t.ID})
	}
}

func (a *audit) phase(path string, was, p *Phase) {
	if p.PlanID == 0 {
		a.faults.Add(path, "it belongs to no plan")
	}
	for _, dep := range p.DependsOn {
		if _, ok := a.catalog.phase(dep); !ok {
			a.faults.Add(path, "it depends on phase %d, which does not exist", dep)
		}
	}
	if len(p.DependsOn) > 0 && (was == nil || !slices.Equal(was.DependsOn, p.DependsOn)) {
		a.rewired = append(a.rewired, node{phase: p.ID})
	}
}

// removal checks that nothing still belongs to a deleted record, or waits for it.
func (a *audit) removal(path string) {
	owner := ownerAt(path)
	var prefixes []string
	switch {
	case path == projectPath:
		a.faults.Add(path, "it is missing")
	case owner.Task != 0:
		prefixes = []string{owner.key(), index.Key(taskNotes, int64(owner.Task)), index.Key(dependents, int64(owner.Task))}
	case owner.Phase != 0:
		prefixes = []string{owner.key(), index.Key(phaseTasks, int64(owner.Phase)), index.Key(phaseWaiters, int64(owner.Phase))}
	case owner.Plan != 0:
		prefixes = []string{owner.key(), index.Key(planPhases, int64(owner.Plan)), index.Key(planRuns, int64(owner.Plan))}
	}
	for _, prefix := range prefixes {
		for range a.catalog.Scan(prefix) {
			a.faults.Add(path, "it is missing, and other records still refer to it")
			return
		}
	}
}

func (a *audit) finish() Faults {
	starts := slices.DeleteFunc(a.rewired, func(n node) bool { return n.task != 0 && !a.awaited(n.task) })
	for _, cycle := range cycles(starts, a.waitsFor, 20) {
		a.faults.Add(cycle[0].owner().path(), "it is on a dependency cycle: %s", showCycle(cycle))
	}
	if !a.plansChanged {
		return a.faults
	}
	for plan := range a.Plans() {
		if owner, _ := a.catalog.planWithSlug(plan.Slug); owner != plan.ID {
			a.faults.Add(numberedPath(plansDir, plan.ID), "another plan has its slug %q", plan.Slug)
		}
	}
	return a.faults
}

// parentOf returns what a record belongs to. The zero owner is the project.
func parentOf(r record) Owner {
	switch r := r.(type) {
	case *Phase:
		return Owner{Plan: r.PlanID}
	case *Task:
		return Owner{Phase: r.PhaseID}
	case *Note:
		return Owner{Plan: r.PlanID, Task: r.TaskID}
	case *Artifact:
		return Owner{r.PlanID, r.PhaseID, r.TaskID}
	}
	return Owner{}
}

func (v *View) has(o Owner) bool { return v.checkOwner(o) == nil }

func (n node) owner() Owner { return Owner{Phase: n.phase, Task: n.task} }

// ownerAt returns the plan, phase or task that is stored at a path, or the zero owner.
func ownerAt(path string) Owner {
	switch dir, id := splitPath(path); dir {
	case tasksDir:
		return Owner{Task: TaskID(id)}
	case phasesDir:
		return Owner{Phase: PhaseID(id)}
	case plansDir:
		return Owner{Plan: PlanID(id)}
	}
	return Owner{}
}

func (o Owner) path() string {
	switch {
	case o.Task != 0:
		return numberedPath(tasksDir, o.Task)
	case o.Phase != 0:
		return numberedPath(phasesDir, o.Phase)
	case o.Plan != 0:
		return numberedPath(plansDir, o.Plan)
	}
	return projectPath
}
