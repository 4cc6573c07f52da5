package rollup

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// ResumePlan lets a plan take new or reopened work. A finished plan returns to
// approved, or the work could never be claimed.
func ResumePlan(tx *state.Writer, id record.PlanID) error {
	if row, _ := tx.LookupPlan(id); !row.Status.Ended() {
		return nil
	}
	p, err := tx.Plan(id)
	if err != nil {
		return err
	}
	if err := p.CheckTakesWork(); err != nil {
		return err
	}
	return tx.MovePlan(p, record.PlanApproved)
}

// Resume updates the plan and the phase of a task that is new or reopened: a finished plan is approved
// again, and the phase needs a new review. A phase that has no review stays done when a task is
// reopened.
func Resume(tx *state.Writer, t *record.Task, reopened bool) error {
	if err := ResumePlan(tx, t.PlanID); err != nil {
		return err
	}
	if row, _ := tx.LookupPhase(t.PhaseID); row.Status == record.PhaseTodo {
		return nil
	}
	p, err := tx.Phase(t.PhaseID)
	if err != nil {
		return err
	}
	if p.NeedsReview() && t.Role == record.Committer || !p.NeedsReview() && reopened {
		return nil
	}
	stale := len(p.Evidence) > 0
	p.Evidence = nil
	p.ReviewedBy = ""
	if p.Status != record.PhaseInProgress {
		return tx.MovePhase(p, record.PhaseInProgress)
	}
	if stale {
		return tx.SavePhase(p, event.PhaseUpdated, event.Edited("evidence"))
	}
	return nil
}

// SettleIn runs after a task is created in a phase or moved there. It makes the phase's followers wait
// for the task, resumes the phase and the plan, and checks for cycles.
func SettleIn(tx *state.Writer, t *record.Task) error {
	if err := LeadFollowers(tx, t); err != nil {
		return err
	}
	if err := Resume(tx, t, false); err != nil {
		return err
	}
	return tx.CheckAcyclic(state.Node{Task: t.ID})
}

// LeadFollowers makes the unfinished tasks that follow t's phase depend on t.
func LeadFollowers(tx *state.Writer, t *record.Task) error {
	tasks, err := tx.FollowersOf(t.PhaseID)
	if err != nil {
		return err
	}
	for _, follower := range tasks {
		if follower.Status.Finished() || follower.ID == t.ID || slices.Contains(follower.DependsOn, t.ID) {
			continue
		}
		follower.PhaseDeps = lists.SortedSet(append(follower.PhaseDeps, t.ID))
		if err := tx.AddEdge(follower, t.ID); err != nil {
			return err
		}
	}
	return nil
}

// Leave runs before a task is deleted or moved to another plan. A backlog records
// its key, so that the next import does not bring it back.
func Leave(tx *state.Writer, t record.TaskRow) error {
	if t.Key == "" {
		return nil
	}
	p, err := tx.Plan(t.PlanID)
	if err != nil || !p.IsBacklog() {
		return err
	}
	p.Dropped = lists.SortedSet(append(p.Dropped, t.Key))
	return tx.Put(p)
}
