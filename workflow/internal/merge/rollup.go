package merge

import (
	"cmp"
	"maps"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// redoRollups looks again at each phase and plan in which both sides worked.
// Each rolled up from what it knew, and together they may have finished more, or less.
func (m *merger) redoRollups() error {
	sentBack, err := m.recheckFinishes()
	if err != nil {
		return err
	}
	ours, err := m.workOf(slices.Concat(m.ourPaths, sentBack))
	if err != nil {
		return err
	}
	theirs, err := m.workOf(slices.Concat(m.theirPaths, sentBack))
	if err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(ours.phases)) {
		if tasks, both := theirs.phases[id]; both {
			if err := m.redoPhase(id, lists.SortedSet(append(tasks, ours.phases[id]...))); err != nil {
				return err
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(ours.plans)) {
		if theirTasks, both := theirs.plans[id]; both {
			if err := m.redoPlan(id, [2]bool{ours.plans[id], theirTasks}); err != nil {
				return err
			}
		}
	}
	return m.recheckCompletions()
}

// work is where one side made changes, with the tasks concerned in each phase.
type work struct {
	phases map[record.PhaseID][]record.TaskID
	// plans says for each whether any of its tasks changed.
	plans map[record.PlanID]bool
}

func (m *merger) workOf(paths []string) (work, error) {
	w := work{map[record.PhaseID][]record.TaskID{}, map[record.PlanID]bool{}}
	for _, path := range paths {
		was, err := state.Load[record.Record](m.base, path)
		if err != nil {
			return w, err
		}
		now, err := state.Load[record.Record](m.View, path)
		if err != nil {
			return w, err
		}
		o := record.OwnerAt(path)
		if n := orZero[record.Note](cmp.Or(now, was)); n.Severity == record.Blocker {
			o.Task = n.TaskID
		}
		row, _ := m.LookupTask(o.Task)
		if _, listed := w.plans[o.Plan]; !listed {
			w.plans[o.Plan] = false
		}
		for _, id := range []record.PhaseID{o.Phase, row.PhaseID, orZero[record.Task](was).PhaseID} {
			if phase, exists := m.LookupPhase(id); exists {
				w.phases[id] = append(w.phases[id], row.ID)
				w.plans[phase.PlanID] = w.plans[phase.PlanID] || row.ID != 0
			}
		}
	}
	return w, nil
}

func (m *merger) redoPhase(id record.PhaseID, changed []record.TaskID) error {
	p, err := m.Phase(id)
	if err != nil {
		return err
	}
	was, err := state.Load[record.Record](m.base, record.Owner{Phase: id}.StorePath())
	if err != nil {
		return err
	}
	tasks := slices.DeleteFunc(m.TaskRows(changed), func(row record.TaskRow) bool { return row.PhaseID != id })
	void, err := m.finishedWithUnseenWork(p, tasks)
	if !void && err == nil && p.Status != orZero[record.Phase](was).Status {
		void, err = m.passedABlocker(p)
	}
	if void && err == nil {
		err = m.reopenPhase(p)
	}
	if err != nil || !void && !m.mayRollUp(orZero[record.Phase](was), p, tasks) {
		return err
	}
	return rollup.Phase(m.Writer, id, 0)
}

// mayRollUp keeps a merge from promoting a phase that waits for a person: one
// that was rejected, or in which work was abandoned and none has been finished since.
func (m *merger) mayRollUp(base, p *record.Phase, tasks []record.TaskRow) bool {
	if !record.LastRejected(p.Reviews) && m.PhaseCounts(p.ID).Abandoned == 0 {
		return true
	}
	return p.ReviewRound == base.ReviewRound && m.newlyDone(tasks)
}

func (m *merger) newlyDone(tasks []record.TaskRow) bool {
	return slices.ContainsFunc(tasks, func(row record.TaskRow) bool {
		return row.Status == record.Done &&
			orZero[record.Task](state.Records(m.base)[record.Owner{Task: row.ID}.StorePath()]).Status != record.Done
	})
}

// finishedWithUnseenWork reports whether the side that finished or tested a phase did not know all its work.
func (m *merger) finishedWithUnseenWork(p *record.Phase, tasks []record.TaskRow) (bool, error) {
	if p.Status != record.PhaseDone && p.Status != record.PhaseInReview && len(p.Evidence) == 0 {
		return false, nil
	}
	for _, side := range m.sides() {
		seen, err := state.Load[*record.Phase](side.View, p.StorePath())
		if err != nil {
			return false, err
		}
		if seen == nil || seen.Status != p.Status && seen.Status != record.PhaseDone {
			continue
		}
		for _, row := range tasks {
			known, err := state.Load[*record.Task](side.View, record.Owner{Task: row.ID}.StorePath())
			if err != nil || missed(p, known, row) {
				return true, err
			}
		}
	}
	return false, nil
}

// passedABlocker reports whether a side finished or submitted a phase while the other had a blocker open in it.
func (m *merger) passedABlocker(p *record.Phase) (bool, error) {
	if p.Status != record.PhaseDone && p.Status != record.PhaseInReview {
		return false, nil
	}
	for _, side := range m.sides() {
		seen, err := state.Load[*record.Phase](side.View, p.StorePath())
		if err != nil {
			return false, err
		}
		if seen != nil && seen.Status == p.Status {
			if id, err := side.unseenIssue(m.Blockers(p.PlanID, p.ID)); id != 0 || err != nil {
				return true, err
			}
		}
	}
	return false, nil
}

// unseenIssue returns the first of some open issues that a side did not have open, or zero.
func (s side) unseenIssue(open []record.NoteID) (record.NoteID, error) {
	for _, id := range open {
		n, err := state.Load[*record.Note](s.View, record.NumberedPath(record.NotesDir, id))
		if err != nil || n == nil || n.ResolvedAt != nil {
			return id, err
		}
	}
	return 0, nil
}

// missed reports whether a task, as it is now, would have kept a phase from finishing as it did.
func missed(p *record.Phase, known *record.Task, now record.TaskRow) bool {
	unknown := known == nil || known.PhaseID != p.ID
	switch {
	case p.NeedsReview() && now.Role == record.Committer:
		return false
	case now.Status.Finished():
		return unknown && p.NeedsReview()
	}
	return unknown || known.Status.Finished()
}

func (m *merger) reopenPhase(p *record.Phase) error {
	if p.Status == record.PhaseDone && p.ReviewedBy != "" {
		m.clash(p.StorePath(), clashf(record.StatusClash,
			"one clone approved it while another changed its tasks or opened a blocker, so the approval is void"))
	}
	p.Evidence = nil
	p.ReviewedBy = ""
	if p.Status == record.PhaseDone || p.Status == record.PhaseInReview {
		return m.MovePhase(p, record.PhaseInProgress)
	}
	return m.SavePhase(p, event.PhaseUpdated, event.Edited("evidence"))
}

// redoPlan rolls a plan up again, or reopens it if it was completed too early.
// changedTasks says whether ours, and theirs, changed any of its tasks.
func (m *merger) redoPlan(id record.PlanID, changedTasks [2]bool) error {
	if m.PlanCounts(id, "").Total() == 0 {
		return nil
	}
	p, err := m.Plan(id)
	if err != nil {
		return err
	}
	underWay := m.PlanCounts(id, "").Unfinished() > 0 ||
		slices.ContainsFunc(lists.Collect(m.Phases(id)), func(phase record.PhaseRow) bool {
			return phase.Status == record.PhaseInProgress || phase.Status == record.PhaseInReview
		})
	for i, side := range m.sides() { // a closure vouches only for the tasks as it saw them
		seen, err := state.Load[record.Record](side.View, p.StorePath())
		if err != nil {
			return err
		}
		if changedTasks[i] && p.Closure != nil && !record.SameJSON(p.Closure, orZero[record.Plan](seen).Closure) {
			underWay = true
		}
	}
	if p.Outcome == record.Completed && underWay {
		return m.reopenPlan(p, "changed its tasks or phases")
	}
	return rollup.Plan(m.Writer, id, 0)
}
