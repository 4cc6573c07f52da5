package state

import (
	"maps"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/digraph"
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/parallel"
	"github.com/stint/stint/workflow/record"
)

// Check lists everything that is wrong with the store: a faulty record, a
// missing parent, dependency or relation, a cycle, a repeated slug, a skipped plan review.
// The place of each fault is a path in the store.
func (v *View) Check() (record.Faults, error) {
	nothing, err := v.store.files.At("")
	if err != nil {
		return nil, err
	}
	return (&checker{View: v}).since(nothing)
}

// CheckChanges is [View.Check] for what the transaction has changed so far. The
// rules keep the invariants by themselves; it is for code that writes records wholesale.
func (tx *Writer) CheckChanges() record.Faults {
	a := checker{View: tx.View}
	for _, path := range slices.Sorted(maps.Keys(tx.Changed)) {
		a.change(path, nil, tx.records[path])
	}
	return a.finish()
}

// since is [View.Check] for what differs from a snapshot that passed it.
// Its cost follows the size of the difference.
func (a *checker) since(sound *gitstore.Snapshot) (record.Faults, error) {
	changes, err := a.snapshot.Since(sound)
	if err != nil {
		return nil, record.Unavailable.Wrap(err)
	}
	var unread []gitstore.Change
	for _, change := range changes {
		if added, ok := a.indexed[change.Path]; ok && change.Old == "" {
			a.change(change.Path, nil, added)
		} else {
			unread = append(unread, change)
		}
	}
	err = EachChange(a.store.files, unread, a.change)
	return a.finish(), record.Unavailable.Wrap(err)
}

// EachChange decodes both versions of each file. An absent one is nil.
func EachChange(
	store *gitstore.Store, changes []gitstore.Change, visit func(path string, old, next record.Record),
) error {
	type versions struct{ old, next record.Record }
	for batch := range slices.Chunk(changes, 4096) { // to bound the memory
		decoded, err := parallel.Map(batch, func(change gitstore.Change) (r versions, err error) {
			r.old, err = ReadRecord(store, change.Path, change.Old)
			if err == nil {
				r.next, err = ReadRecord(store, change.Path, change.New)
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

// A checker checks changed records against the catalog, which has the changes.
type checker struct {
	*View
	faults record.Faults
	// cycleStarts lists the nodes through which a new cycle would pass.
	cycleStarts  []Node
	plansChanged bool
	// children lists the tasks through which a new cycle of parents would pass.
	children []record.TaskID
	// skipRelations lets a broken parent, related task or original pass.
	skipRelations bool
}

func (a *checker) change(path string, old, next record.Record) {
	if next == nil {
		a.removal(path)
		return
	}
	for _, fault := range next.Faults() {
		a.faults.Add(path, "%s", fault)
	}
	if parent := record.ParentOf(next); !a.Has(parent) {
		a.faults.Add(path, "it belongs to %s, which does not exist", record.NameAt(parent.StorePath()))
	}
	switch r := next.(type) {
	case *record.Task:
		was, _ := old.(*record.Task)
		a.task(path, was, r)
		a.relations(path, r)
	case *record.Phase:
		was, _ := old.(*record.Phase)
		a.phase(path, was, r)
	case *record.Plan:
		a.plansChanged = true
		if r.Status == record.PlanApproved && r.GateStatus() != record.PlanApproved {
			a.faults.Add(path, "it is approved without the approval of each perspective")
		}
	}
}

func (a *checker) task(path string, was, t *record.Task) {
	if phase, ok := a.LookupPhase(t.PhaseID); ok && phase.PlanID != t.PlanID || t.PhaseID == 0 {
		a.faults.Add(path, "its phase %d is not in its plan %d", t.PhaseID, t.PlanID)
	}
	for _, dep := range t.DependsOn {
		if _, ok := a.LookupTask(dep); !ok {
			a.faults.Add(path, "it depends on task %d, which does not exist", dep)
		}
	}
	if was == nil || was.PhaseID != t.PhaseID || !slices.Equal(was.DependsOn, t.DependsOn) {
		a.cycleStarts = append(a.cycleStarts, Node{Task: t.ID})
	}
}

func (a *checker) phase(path string, was, p *record.Phase) {
	if p.PlanID == 0 {
		a.faults.Add(path, "it belongs to no plan")
	}
	for _, dep := range p.DependsOn {
		if _, ok := a.LookupPhase(dep); !ok {
			a.faults.Add(path, "it depends on phase %d, which does not exist", dep)
		}
	}
	if len(p.DependsOn) > 0 && (was == nil || !slices.Equal(was.DependsOn, p.DependsOn)) {
		a.cycleStarts = append(a.cycleStarts, Node{Phase: p.ID})
	}
}

// removal checks that nothing still belongs to a deleted record, or waits for it.
func (a *checker) removal(path string) {
	owner := record.OwnerAt(path)
	var prefixes []string
	switch {
	case path == record.ProjectPath:
		a.faults.Add(path, "it is missing")
	case owner.Task != 0:
		prefixes = []string{
			ownerKey(owner),
			index.Key(taskNotes, int64(owner.Task)),
			index.Key(dependents, int64(owner.Task)),
		}
		if !a.skipRelations {
			prefixes = append(prefixes, index.Key(relatives, int64(owner.Task)))
		}
	case owner.Phase != 0:
		prefixes = []string{
			ownerKey(owner),
			index.Key(phaseTasks, int64(owner.Phase)),
			index.Key(phaseWaiters, int64(owner.Phase)),
		}
	case owner.Plan != 0:
		prefixes = []string{
			ownerKey(owner),
			index.Key(planPhases, int64(owner.Plan)),
			index.Key(planRuns, int64(owner.Plan)),
		}
	}
	for _, prefix := range prefixes {
		for range a.catalog.Scan(prefix) {
			a.faults.Add(path, "it is missing, and other records still refer to it")
			return
		}
	}
}

func (a *checker) finish() record.Faults {
	starts := slices.DeleteFunc(a.cycleStarts, func(n Node) bool { return n.Task != 0 && !a.Awaited(n.Task) })
	for _, cycle := range digraph.Cycles(starts, a.WaitsFor, 20) {
		a.faults.Add(cycle[0].Owner().StorePath(), "it is on a dependency cycle: %s", digraph.Show(cycle))
	}
	a.parentCycles()
	if !a.plansChanged {
		return a.faults
	}
	for plan := range a.Plans() {
		if owner, _ := a.LookupSlug(plan.Slug); owner != plan.ID {
			a.faults.Add(record.NumberedPath(record.PlansDir, plan.ID), "another plan has its slug %q", plan.Slug)
		}
	}
	return a.faults
}
