package workflow

import (
	"cmp"
	"slices"
)

// checkNoGateSkipped refuses what the rules allow only after a review, or not at all.
func (tx *Tx) checkNoGateSkipped(r *reversal) error {
	if r.now == nil || r.next == nil {
		return nil
	}
	switch now := r.now.(type) {
	case *Task:
		return tx.checkTaskReversal(now, r.next.(*Task))
	case *Phase:
		return tx.checkPhaseReversal(now, r.next.(*Phase))
	case *Plan:
		return tx.checkPlanReversal(now, r.next.(*Plan))
	}
	return nil
}

func (tx *Tx) checkTaskReversal(now, next *Task) error {
	if next.Status == Done && now.Status != Done {
		return Invalid.Errorf("task %d would be done without a new approval", now.ID).WithHint("%s", verbFor(now, Done))
	}
	if !sameJSON(now.Landings(), next.Landings()) {
		return Invalid.Errorf("the record of task %d's landing follows the branch, which an undo does not change", now.ID).WithHint("stint task link list %d", now.ID)
	}
	if next.Held() && next.ClaimToken != now.ClaimToken {
		if err := tx.checkStartable(next); err != nil {
			return err
		}
	}
	what := RecordRef{TaskRecord, int64(now.ID)}
	return cmp.Or(
		tx.checkVerdictsKept(what, now.Reviews, next.Reviews), checkEvidenceKept(what, now.Evidence, next.Evidence),
		checkGatesKept(what, now.Gates, next.Gates), tx.checkTermsKept(now, next, ""), tx.checkPlanChange(now, next.PlanID),
	)
}

// checkNoNewObstacle refuses to leave a task done with less to show for it than it has now.
func (v *View) checkNoNewObstacle(now, next *Task) error {
	before, err := v.judgeDone(now)
	if err != nil {
		return err
	}
	after, err := v.judgeDone(next)
	if err != nil {
		return err
	}
	return refuse(slices.DeleteFunc(after, func(o Obstacle) bool { return slices.Contains(before, o) }))
}

func (tx *Tx) checkPhaseReversal(now, next *Phase) error {
	switch {
	case now.NeedsReview() && !next.NeedsReview() && now.Status != PhaseTodo:
		return Invalid.Errorf("work on phase %d has begun, so its review cannot be dropped", now.ID).WithHint("stint phase approve %d", now.ID)
	case next.NeedsReview() && next.Status == PhaseDone && now.Status != PhaseDone:
		return Invalid.Errorf("phase %d would be done without a new approval", now.ID).WithHint("stint phase submit %d", now.ID)
	}
	what := RecordRef{PhaseRecord, int64(now.ID)}
	return cmp.Or(tx.checkVerdictsKept(what, now.Reviews, next.Reviews), checkEvidenceKept(what, now.Evidence, next.Evidence), checkGatesKept(what, now.Gates, next.Gates))
}

func (tx *Tx) checkPlanReversal(now, next *Plan) error {
	counts := tx.PlanCounts(now.ID, "")
	switch {
	case next.ApprovedAt != nil && now.ApprovedAt == nil:
		return Invalid.Errorf("plan %s would be approved without a new review", now.Slug).WithHint("stint plan review-list %s", now.Slug)
	case (next.Strict() || next.Closure != nil) && next.Outcome == Completed && now.Outcome != Completed:
		return Invalid.Errorf("plan %s would be completed without being closed again", now.Slug).WithHint("stint plan close %s", now.Slug)
	case next.ApprovedAt == nil && now.ApprovedAt != nil && counts.Done+counts.Review+counts.InProgress+tx.heldAndBlocked(now.ID) > 0:
		return Conflict.Errorf("work on plan %s has begun, so its approval stands", now.Slug).WithHint("stint plan archive %s --reason TEXT", now.Slug)
	}
	return cmp.Or(tx.checkVerdictsKept(RecordRef{PlanRecord, int64(now.ID)}, now.Reviews, next.Reviews), checkPolicyChange(now, next))
}

func (v *View) heldAndBlocked(plan PlanID) (n int) {
	for row := range v.Tasks(TaskFilter{Plan: plan, Statuses: []TaskStatus{Blocked}}) {
		if row.Held() {
			n++
		}
	}
	return n
}

// checkVerdictsKept lets no approval come back, and only its reviewer take back a rejection.
func (tx *Tx) checkVerdictsKept(what RecordRef, now, next []Review) error {
	shared := min(len(now), len(next)) // verdicts are only ever appended
	for _, r := range now[shared:] {
		if r.Verdict == Rejected && r.By != tx.actor {
			return Invalid.Errorf("%s rejected %s, and nobody else can take that back", r.By, what)
		}
	}
	if slices.ContainsFunc(next[shared:], func(r Review) bool { return r.Verdict == Approved }) {
		return Invalid.Errorf("%s would have an approval that was taken back", what)
	}
	return nil
}

// checkEvidenceKept lets no failed run go, and no pass come back.
func checkEvidenceKept(what RecordRef, now, next []Evidence) error {
	for _, e := range slices.Concat(now, next) {
		if standingOf(latest(next, e.Gate)) > standingOf(latest(now, e.Gate)) {
			return Invalid.Errorf("the gate %q of %s would count as better than its last run", e.Gate.Spec, what).WithHint("stint %s verify %d", what.Kind, what.ID)
		}
	}
	return nil
}

// standingOf ranks a failure below no run, and that below a pass.
func standingOf(e *Evidence) int {
	switch {
	case e == nil:
		return 0
	case e.Passed:
		return 1
	}
	return -1
}

func checkGatesKept(what RecordRef, now, next []Gate) error {
	for _, g := range now {
		if !slices.Contains(next, g) {
			return Invalid.Errorf("%s would lose its gate %q, which needs a reason", what, g).
				WithHint("stint %s update %d --replace-gates --reason TEXT", what.Kind, what.ID)
		}
	}
	return nil
}
