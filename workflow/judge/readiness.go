package judge

import (
	"iter"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A Wait is one reason why a task cannot be given out. It has no words, since scheduling asks about thousands of tasks.
type Wait struct {
	Kind record.ObstacleKind
	// Task is the dependency, or the holder of the lock. Phase is the one that is capped or waited for.
	Task  record.TaskID
	Phase record.PhaseID
}

// Readiness decides which tasks can start. It remembers what it learns about
// plans, phases and held tasks, so it must not outlive a change.
type Readiness struct {
	view     *state.View
	approved map[record.PlanID]bool
	phases   map[record.PhaseID]phaseStanding
	held     []record.TaskRow // read on first need
}

// A phaseStanding holds the waits that all the tasks of a phase share.
type phaseStanding struct {
	capped bool
	unmet  []record.PhaseID
}

// NewReadiness returns the judge of readiness for one snapshot.
func NewReadiness(v *state.View) *Readiness {
	return &Readiness{view: v, approved: map[record.PlanID]bool{}, phases: map[record.PhaseID]phaseStanding{}}
}

// Waits yields all that keeps a task from being given out. It is the only place that
// knows: the ready list, the next task, a claim, the board and an explanation all ask it.
func (r *Readiness) Waits(row *record.TaskRow) iter.Seq[Wait] {
	return func(yield func(Wait) bool) {
		if !r.planApproved(row.PlanID) && !yield(Wait{Kind: record.WhyPlan}) {
			return
		}
		phase := r.phase(row.PhaseID)
		if phase.capped && !yield(Wait{Kind: record.WhyCapped, Phase: row.PhaseID}) {
			return
		}
		for _, id := range row.DependsOn {
			dep, exists := r.view.LookupTask(id)
			if exists && !Satisfies(&dep, row) && !yield(Wait{Kind: record.WhyDependency, Task: id}) {
				return
			}
		}
		for _, id := range phase.unmet {
			if !yield(Wait{Kind: record.WhyPhase, Phase: id}) {
				return
			}
		}
		if row.DeferUntilMS > r.view.Now().UnixMilli() && !yield(Wait{Kind: record.WhyDeferred}) {
			return
		}
		if holder, taken := r.lockHolder(row); taken {
			yield(Wait{Kind: record.WhyLock, Task: holder})
		}
	}
}

// Ready reports whether a task is in todo and waits for nothing.
func (r *Readiness) Ready(row *record.TaskRow) bool {
	for range r.Waits(row) {
		return false
	}
	return row.Status == record.Todo
}

// ReadyButFor reports whether a task waits for nothing of any other kind.
func (r *Readiness) ReadyButFor(kind record.ObstacleKind, row *record.TaskRow) bool {
	for wait := range r.Waits(row) {
		if wait.Kind != kind {
			return false
		}
	}
	return true
}

func (r *Readiness) planApproved(id record.PlanID) bool {
	approved, known := r.approved[id]
	if !known {
		plan, _ := r.view.LookupPlan(id)
		approved = plan.Status == record.PlanApproved
		r.approved[id] = approved
	}
	return approved
}

func (r *Readiness) phase(id record.PhaseID) phaseStanding {
	standing, known := r.phases[id]
	if !known {
		phase, _ := r.view.LookupPhase(id)
		standing = phaseStanding{capped: phase.Capped, unmet: slices.DeleteFunc(phase.DependsOn, r.phaseMet)}
		r.phases[id] = standing
	}
	return standing
}

// phaseMet also looks at the tasks, since reopening one leaves its phase done.
func (r *Readiness) phaseMet(id record.PhaseID) bool {
	phase, exists := r.view.LookupPhase(id)
	return !exists || phase.Status == record.PhaseDone && r.view.PhaseCounts(id).Unfinished() == 0
}

// Satisfies reports whether a dependency lets a task start. A tester may start
// on work that is only handed off.
func Satisfies(dep, task *record.TaskRow) bool {
	switch dep.Status {
	case record.Done:
		return true
	case record.InReview:
		return task.Role == record.Tester
	case record.Abandoned:
		return slices.Contains(task.PhaseDeps, dep.ID)
	default:
		return false
	}
}

func (r *Readiness) lockHolder(row *record.TaskRow) (record.TaskID, bool) {
	if len(row.Locks) == 0 {
		return 0, false
	}
	return r.Rival(row, func(held *record.TaskRow) bool { return len(record.SharedLocks(row, held)) > 0 })
}

// Rival returns the first held task that a row collides with. Its own dependencies never count.
func (r *Readiness) Rival(row *record.TaskRow, collides func(held *record.TaskRow) bool) (record.TaskID, bool) {
	if r.held == nil {
		r.held = slices.DeleteFunc(lists.Collect(r.view.ActiveTasks()), func(active record.TaskRow) bool {
			plan, _ := r.view.LookupPlan(active.PlanID)
			return !active.Held() || plan.Status.Ended()
		})
	}
	for i := range r.held {
		if held := &r.held[i]; collides(held) && !slices.Contains(row.DependsOn, held.ID) {
			return held.ID, true
		}
	}
	return 0, false
}
