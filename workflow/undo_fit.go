package workflow

import (
	"cmp"
	"slices"

	"github.com/stint/stint/internal/lib/index"
)

// checkStillFits compares a reversed record with those that the commit did not touch.
func (tx *Tx) checkStillFits(r *reversal) error {
	what := refOf(r.file.Path)
	if r.next == nil {
		if user, used := tx.userOf(r.now); used {
			return Conflict.Errorf("%s would be deleted, and %s needs it", what, user)
		}
		return nil
	}
	if err := tx.checkReferences(r.next); err != nil {
		return Conflict.Errorf("%s would come back, but %s", what, err)
	}
	return nil
}

// userOf finds a record that belongs to one, or waits for it.
func (v *View) userOf(r record) (RecordRef, bool) {
	type use struct {
		by     RecordKind
		prefix string
	}
	var uses []use
	switch r := r.(type) {
	case *Task:
		id := int64(r.ID)
		uses = []use{{TaskRecord, index.Key(dependents, id)}, {NoteRecord, index.Key(taskNotes, id)}, {ArtifactRecord, Owner{Task: r.ID}.key()}}
	case *Phase:
		id := int64(r.ID)
		uses = []use{{TaskRecord, index.Key(phaseTasks, id)}, {TaskRecord, index.Key(followers, id)}, {PhaseRecord, index.Key(phaseWaiters, id)}, {ArtifactRecord, Owner{Phase: r.ID}.key()}}
	case *Plan:
		uses = []use{{PhaseRecord, index.Key(planPhases, int64(r.ID))}, {ArtifactRecord, Owner{Plan: r.ID}.key()}, {NoteRecord, index.Key(planRuns, int64(r.ID))}}
		decisions, _ := v.Decisions(r.ID) // one that cannot be read is for the doctor
		if at := slices.IndexFunc(decisions, func(n *Note) bool { return n.PlanID == r.ID }); at >= 0 {
			return RecordRef{NoteRecord, int64(decisions[at].ID)}, true
		}
	}
	for _, u := range uses {
		for id := range ids[int64](v.catalog, u.prefix) {
			return RecordRef{u.by, id}, true
		}
	}
	return RecordRef{}, false
}

// checkReferences refuses a record that cannot be settled, since what it is part of has gone.
func (v *View) checkReferences(r record) error {
	switch r := r.(type) {
	case *Task:
		return cmp.Or(v.checkOwner(parentOf(r)), v.checkOwner(Owner{Phase: r.Follows}))
	case *Plan:
		for other := range v.Plans() {
			if other.Slug == r.Slug && other.ID != r.ID {
				return Conflict.Errorf("plan %d has its slug now", other.ID)
			}
		}
	}
	return v.checkOwner(parentOf(r))
}

// settleReversal does to the phases and plans what the rules do after such a
// change. They may have moved on since the commit, for other tasks' sake.
func (tx *Tx) settleReversal(r *reversal) error {
	switch record := cmp.Or(r.next, r.now).(type) {
	case *Task:
		now, _ := r.now.(*Task)
		next, _ := r.next.(*Task)
		return tx.settleTask(now, next)
	case *Phase:
		if now, exists := r.now.(*Phase); exists && r.next != nil && now.Status != PhaseTodo && tx.begun(record.ID) {
			return tx.startPhase(record.ID)
		}
	case *Note:
		if now, exists := r.now.(*Note); exists && now.ResolvedAt == nil {
			return tx.afterIssue(now)
		}
	}
	return nil
}

func (v *View) begun(id PhaseID) bool {
	return slices.ContainsFunc(collect(v.catalog.tasksOf(id)), func(row TaskRow) bool { return row.ClaimedBy != "" })
}

func (tx *Tx) settleTask(now, next *Task) error {
	if now != nil && (next == nil || next.PhaseID != now.PhaseID) && !tx.changed[numberedPath(phasesDir, now.PhaseID)] {
		if err := tx.rollUp(now.PhaseID, 0); err != nil {
			return err
		}
	}
	if next == nil {
		return nil
	}
	if next.ClaimedBy != "" && (now == nil || now.ClaimedBy == "") {
		if err := tx.startPhase(next.PhaseID); err != nil {
			return err
		}
	}
	plan, _ := tx.catalog.plan(next.PlanID)
	arrives := now == nil || now.Status.Finished() || now.PhaseID != next.PhaseID
	if givenUp := plan.Status.Ended() && plan.Outcome != Completed; !arrives || next.Status.Finished() || givenUp {
		return nil
	}
	return tx.resume(next, true)
}

// checkStanding refuses to put back a status that later work has made untrue.
func (tx *Tx) checkStanding(r *reversal) error {
	switch next := r.next.(type) {
	case *Task:
		if r.now != nil && next.Status == Done && next.Unlanded() {
			return tx.checkNoNewObstacle(r.now.(*Task), next)
		}
		if r.now == nil && next.ClaimToken != "" && !tx.changed[numberedPath(plansDir, next.PlanID)] {
			if plan, err := tx.Plan(next.PlanID); err != nil || plan.ApprovedAt == nil {
				return cmp.Or(err, errPlanNotApproved(plan.Row()))
			}
		}
	case *Phase:
		now, exists := r.now.(*Phase)
		switch {
		case !exists || now.Status == next.Status:
		case next.Status == PhaseInReview && next.NeedsReview():
			return refuse(tx.unfinishedObstacles(next))
		case next.Status == PhaseDone && tx.PhaseCounts(next.ID).Unfinished() > 0:
			return Conflict.Errorf("phase %d would be done, but it has unfinished tasks", next.ID)
		case next.Status == PhaseDone:
			return refuse(tx.blockerObstacles(next))
		}
	case *Plan:
		if now, exists := r.now.(*Plan); exists && next.Outcome == Completed && now.Outcome != Completed && !tx.complete(next.ID) {
			return Conflict.Errorf("plan %s would be completed, but it has unfinished work or open blockers", next.Slug)
		}
	}
	return nil
}

func (v *View) complete(id PlanID) bool {
	return v.PlanCounts(id, "").Unfinished() == 0 && len(v.Blockers(id, 0)) == 0 &&
		!slices.ContainsFunc(collect(v.Phases(id)), func(p PhaseRow) bool { return p.Status != PhaseDone })
}
