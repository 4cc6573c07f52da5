package workflow

import (
	"cmp"
	"iter"
	"slices"

	"github.com/stint/stint/internal/lib/index"
)

// A scheduler decides which tasks can start. It remembers what it learns about
// plans, phases and held tasks, so it must not outlive a change.
type scheduler struct {
	*View
	filter   TaskFilter
	unlocked map[PhaseID]bool
	held     []TaskRow // read on first need
}

func (v *View) scheduler(f TaskFilter) *scheduler {
	return &scheduler{View: v, filter: f, unlocked: map[PhaseID]bool{}}
}

// ready reports whether a task in todo matches the filter and waits for nothing.
func (s *scheduler) ready(row *TaskRow) bool {
	if !s.filter.matches(row) || row.deferUntil > s.now.UnixMilli() {
		return false
	}
	for _, id := range row.DependsOn {
		if dep, exists := s.catalog.task(id); exists && !satisfies(&dep, row) {
			return false
		}
	}
	unlocked, known := s.unlocked[row.PhaseID]
	if !known {
		unlocked = s.phaseOpen(row.PhaseID)
		s.unlocked[row.PhaseID] = unlocked
	}
	return unlocked
}

// readyIn yields the ready tasks of the plans with a status, in their turn.
func (s *scheduler) readyIn(want func(PlanStatus) bool) iter.Seq[TaskRow] {
	return func(yield func(TaskRow) bool) {
		plans := slices.DeleteFunc(collect(s.plansIn(s.filter.Plan)), func(p PlanRow) bool { return !want(p.Status) })
		for rank := range int64(highestPriority - lowestPriority + 1) {
			for _, plan := range plans {
				for turn, role := range s.catalog.Scan(index.Key(queue, rank, int64(plan.ID))) {
					if s.filter.Role != "" && Role(role) != s.filter.Role {
						continue
					}
					if row, _ := s.catalog.task(TaskID(index.Last(turn))); s.ready(&row) && !yield(row) {
						return
					}
				}
			}
		}
	}
}

func isApproved(s PlanStatus) bool { return s == PlanApproved }
func awaitsGate(s PlanStatus) bool { return s != PlanApproved && !s.Ended() }

// Ready yields the tasks that could be claimed now: the most urgent first, then
// by plan, phase and seq.
func (v *View) Ready(f TaskFilter) iter.Seq[TaskRow] { return v.scheduler(f).readyIn(isApproved) }

// rival returns a held task that a row collides with. Its own dependencies never count.
func (s *scheduler) rival(row *TaskRow, against func(held *TaskRow) bool) (TaskRow, bool) {
	if s.held == nil {
		s.held = slices.DeleteFunc(collect(s.ActiveTasks()), func(r TaskRow) bool {
			plan, _ := s.catalog.plan(r.PlanID)
			return !r.Held() || plan.Status.Ended()
		})
	}
	for i := range s.held {
		if held := &s.held[i]; against(held) && !slices.Contains(row.DependsOn, held.ID) {
			return *held, true
		}
	}
	return TaskRow{}, false
}

// LockHolder returns a held task that keeps this one from being given out, by a lock that they share.
func (v *View) LockHolder(row TaskRow) (TaskRow, bool) {
	return v.scheduler(TaskFilter{}).lockHolder(&row)
}

func (s *scheduler) lockHolder(row *TaskRow) (TaskRow, bool) {
	if len(row.Locks) == 0 {
		return TaskRow{}, false
	}
	return s.rival(row, func(held *TaskRow) bool { return len(sharedLocks(row, held)) > 0 })
}

func (s *scheduler) lockFree(row *TaskRow) bool {
	_, taken := s.lockHolder(row)
	return !taken
}

// nextFor picks an agent's task. Those assigned to it come first.
func (s *scheduler) nextFor(agent string) (TaskID, bool) {
	for row := range s.catalog.tasks(values(s.catalog, assignedPrefix(agent), unpackInt[TaskID])) {
		if plan, _ := s.catalog.plan(row.PlanID); plan.Status == PlanApproved && s.ready(&row) && s.lockFree(&row) {
			return row.ID, true
		}
	}
	for row := range s.readyIn(isApproved) {
		if s.lockFree(&row) {
			return row.ID, true
		}
	}
	return 0, false
}

// NextFor returns the task that [Tx.ClaimNext] would give to an agent.
func (v *View) NextFor(f TaskFilter, agent string) (TaskID, error) {
	s := v.scheduler(f)
	if id, ok := s.nextFor(agent); ok {
		return id, nil
	}
	return 0, s.whyNone()
}

// ClaimNext gives each agent its best ready task, until there are none left. It
// fails only if it gives out nothing.
func (tx *Tx) ClaimNext(f TaskFilter, agents ...string) ([]*Task, error) {
	var tasks []*Task
	var claimed []TaskID
	for _, agent := range agents {
		id, err := tx.NextFor(f, cmp.Or(agent, tx.actor))
		if err != nil && len(tasks) > 0 {
			break
		}
		if err != nil {
			return nil, err
		}
		t, err := tx.Claim(id, agent)
		if err != nil {
			return nil, err
		}
		tasks, claimed = append(tasks, t), append(claimed, id)
	}
	if len(tasks) > 1 {
		tx.describe("claim tasks %s", List(claimed))
	}
	return tasks, nil
}
