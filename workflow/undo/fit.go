package undo

import (
	"cmp"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// checkStillFits compares a reversed record with those that the commit did not touch.
func checkStillFits(tx *state.Writer, r *reversal) error {
	what := record.RefOf(r.file.Path)
	if r.next == nil {
		if user, used := tx.UserOf(r.now); used {
			return record.Conflict.Errorf("%s would be deleted, and %s needs it", what, user)
		}
		return nil
	}
	if err := checkReferences(tx.View, r.next); err != nil {
		return record.Conflict.Errorf("%s would come back, but %s", what, err)
	}
	return nil
}

// checkReferences refuses a record that cannot be settled, since what it is part of has gone.
func checkReferences(v *workflow.View, r record.Record) error {
	switch r := r.(type) {
	case *record.Task:
		if err := v.CheckOwner(record.ParentOf(r)); err != nil {
			return err
		}
		return v.CheckOwner(record.Owner{Phase: r.Follows})
	case *record.Plan:
		for other := range v.Plans() {
			if other.Slug == r.Slug && other.ID != r.ID {
				return record.Conflict.Errorf("plan %d has its slug now", other.ID)
			}
		}
	}
	return v.CheckOwner(record.ParentOf(r))
}

// settleReversal does to the phases and plans what the rules do after such a
// change. They may have moved on since the commit, for other tasks' sake.
func settleReversal(tx *state.Writer, r *reversal) error {
	switch changed := cmp.Or(r.next, r.now).(type) {
	case *record.Task:
		now, _ := r.now.(*record.Task)
		next, _ := r.next.(*record.Task)
		return settleTask(tx, now, next)
	case *record.Phase:
		if now, exists := r.now.(*record.Phase); exists && r.next != nil && now.Status != record.PhaseTodo &&
			begun(tx.View, changed.ID) {
			return rollup.StartPhase(tx, changed.ID)
		}
	case *record.Note:
		if now, exists := r.now.(*record.Note); exists && now.ResolvedAt == nil {
			return rollup.AfterIssue(tx, now)
		}
	}
	return nil
}

func begun(v *workflow.View, id record.PhaseID) bool {
	return slices.ContainsFunc(lists.Collect(v.TasksIn(id)), func(row record.TaskRow) bool { return row.ClaimedBy != "" })
}

func settleTask(tx *state.Writer, now, next *record.Task) error {
	if now != nil && (next == nil || next.PhaseID != now.PhaseID) &&
		!tx.Changed[record.NumberedPath(record.PhasesDir, now.PhaseID)] {
		if err := rollup.Phase(tx, now.PhaseID, 0); err != nil {
			return err
		}
	}
	if next == nil {
		return nil
	}
	if next.ClaimedBy != "" && (now == nil || now.ClaimedBy == "") {
		if err := rollup.StartPhase(tx, next.PhaseID); err != nil {
			return err
		}
	}
	plan, _ := tx.LookupPlan(next.PlanID)
	arrives := now == nil || now.Status.Finished() || now.PhaseID != next.PhaseID
	if givenUp := plan.Status.Ended() && plan.Outcome != record.Completed; !arrives || next.Status.Finished() || givenUp {
		return nil
	}
	return rollup.Resume(tx, next, true)
}

// checkStanding refuses to put back a status that later work has made untrue.
func checkStanding(tx *state.Writer, r *reversal) error {
	switch next := r.next.(type) {
	case *record.Task:
		if r.now != nil && next.Status == record.Done && next.Unlanded() {
			return judge.CheckNoNewObstacle(tx.View, r.now.(*record.Task), next)
		}
		if r.now == nil && next.ClaimToken != "" && !tx.Changed[record.NumberedPath(record.PlansDir, next.PlanID)] {
			plan, err := tx.Plan(next.PlanID)
			if err != nil {
				return err
			}
			if plan.ApprovedAt == nil {
				return judge.ErrPlanNotApproved(plan.Row())
			}
		}
	case *record.Phase:
		now, exists := r.now.(*record.Phase)
		switch {
		case !exists || now.Status == next.Status:
		case next.Status == record.PhaseInReview && next.NeedsReview():
			return judge.Refuse(judge.UnfinishedObstacles(tx.View, next))
		case next.Status == record.PhaseDone && tx.PhaseCounts(next.ID).Unfinished() > 0:
			return record.Conflict.Errorf("phase %d would be done, but it has unfinished tasks", next.ID)
		case next.Status == record.PhaseDone:
			return judge.Refuse(judge.BlockerObstacles(tx.View, next))
		}
	case *record.Plan:
		if now, exists := r.now.(*record.Plan); exists && next.Outcome == record.Completed &&
			now.Outcome != record.Completed && !complete(tx.View, next.ID) {
			return record.Conflict.Errorf("plan %s would be completed, but it has unfinished work or open blockers", next.Slug)
		}
	}
	return nil
}

func complete(v *workflow.View, id record.PlanID) bool {
	return v.PlanCounts(id, "").Unfinished() == 0 && len(v.Blockers(id, 0)) == 0 &&
		!slices.ContainsFunc(lists.Collect(v.Phases(id)), func(p record.PhaseRow) bool { return p.Status != record.PhaseDone })
}
