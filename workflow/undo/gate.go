package undo

import (
	"slices"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// checkNoGateSkipped refuses what the rules allow only after a review, or not at all.
func checkNoGateSkipped(tx *state.Writer, r *reversal) error {
	if r.now == nil || r.next == nil {
		return nil
	}
	switch now := r.now.(type) {
	case *record.Task:
		return checkTaskReversal(tx, now, r.next.(*record.Task))
	case *record.Phase:
		return checkPhaseReversal(tx, now, r.next.(*record.Phase))
	case *record.Plan:
		return checkPlanReversal(tx, now, r.next.(*record.Plan))
	}
	return nil
}

func checkTaskReversal(tx *state.Writer, now, next *record.Task) error {
	if next.Status == record.Done && now.Status != record.Done {
		return record.Invalid.Errorf("task %d would be done without a new approval", now.ID).
			WithRemedy(record.VerbFor(now, record.Done))
	}
	if !record.SameJSON(now.Landings(), next.Landings()) {
		return record.Invalid.Errorf(
			"the record of task %d's landing follows the branch, which an undo does not change",
			now.ID).
			WithRemedy(remedy.ListLinks(now.ID))
	}
	if next.Held() && next.ClaimToken != now.ClaimToken {
		if err := judge.CheckStartable(tx.View, next); err != nil {
			return err
		}
	}
	what := record.Ref{Kind: record.TaskRecord, ID: int64(now.ID)}
	if err := checkVerdictsKept(tx, what, now.Reviews, next.Reviews); err != nil {
		return err
	}
	if err := checkEvidenceKept(what, now.Evidence, next.Evidence); err != nil {
		return err
	}
	if err := checkGatesKept(what, now.Gates, next.Gates); err != nil {
		return err
	}
	if err := judge.CheckTermsKept(tx.View, now, next, ""); record.CodeOf(err) == record.Invalid {
		return record.Invalid.Errorf("%w; change it back by hand", err).WithRemedy(remedy.ChangeTaskTerms(now.ID))
	} else if err != nil {
		return err
	}
	return judge.CheckPlanChange(tx.View, now, next.PlanID)
}

func checkPhaseReversal(tx *state.Writer, now, next *record.Phase) error {
	switch {
	case now.NeedsReview() && !next.NeedsReview() && now.Status != record.PhaseTodo:
		return record.Invalid.Errorf("work on phase %d has begun, so its review cannot be dropped", now.ID).
			WithRemedy(remedy.ApprovePhase(now.ID))
	case next.NeedsReview() && next.Status == record.PhaseDone && now.Status != record.PhaseDone:
		return record.Invalid.Errorf("phase %d would be done without a new approval", now.ID).
			WithRemedy(remedy.SubmitPhase(now.ID))
	}
	what := record.Ref{Kind: record.PhaseRecord, ID: int64(now.ID)}
	if err := checkVerdictsKept(tx, what, now.Reviews, next.Reviews); err != nil {
		return err
	}
	if err := checkEvidenceKept(what, now.Evidence, next.Evidence); err != nil {
		return err
	}
	return checkGatesKept(what, now.Gates, next.Gates)
}

func checkPlanReversal(tx *state.Writer, now, next *record.Plan) error {
	counts := tx.PlanCounts(now.ID, "")
	switch {
	case next.ApprovedAt != nil && now.ApprovedAt == nil:
		return record.Invalid.Errorf("plan %s would be approved without a new review", now.Slug).
			WithRemedy(remedy.ListPlanReviews(now.Slug))
	case (next.Strict() || next.Closure != nil) && next.Outcome == record.Completed && now.Outcome != record.Completed:
		return record.Invalid.Errorf("plan %s would be completed without being closed again", now.Slug).
			WithRemedy(remedy.ClosePlan(now.Slug))
	case next.ApprovedAt == nil && now.ApprovedAt != nil &&
		counts.Done+counts.Review+counts.InProgress+heldAndBlocked(tx.View, now.ID) > 0:
		return record.Conflict.Errorf("work on plan %s has begun, so its approval stands", now.Slug).
			WithRemedy(remedy.ArchivePlan(now.Slug))
	}
	what := record.Ref{Kind: record.PlanRecord, ID: int64(now.ID)}
	if err := checkVerdictsKept(tx, what, now.Reviews, next.Reviews); err != nil {
		return err
	}
	return judge.CheckPolicyChange(now, next)
}

func heldAndBlocked(v *workflow.View, plan record.PlanID) (n int) {
	for row := range v.Tasks(record.TaskFilter{Plan: plan, Statuses: []record.TaskStatus{record.Blocked}}) {
		if row.Held() {
			n++
		}
	}
	return n
}

// checkVerdictsKept lets no approval come back, and only its reviewer take back a rejection.
func checkVerdictsKept(tx *state.Writer, what record.Ref, now, next []record.Review) error {
	shared := min(len(now), len(next)) // verdicts are only ever appended
	for _, r := range now[shared:] {
		if r.Verdict == record.Rejected && r.By != tx.Actor() {
			return record.Invalid.Errorf("%s rejected %s, and nobody else can take that back", r.By, what)
		}
	}
	if slices.ContainsFunc(next[shared:], func(r record.Review) bool { return r.Verdict == record.Approved }) {
		return record.Invalid.Errorf("%s would have an approval that was taken back", what)
	}
	return nil
}

// checkEvidenceKept lets no failed run go, and no pass come back.
func checkEvidenceKept(what record.Ref, now, next []record.Evidence) error {
	for _, e := range slices.Concat(now, next) {
		if standingOf(record.Latest(next, e.Gate)) > standingOf(record.Latest(now, e.Gate)) {
			return record.Invalid.Errorf("the gate %q of %s would count as better than its last run",
				e.Gate.Spec, what).
				WithRemedy(what.VerifyStep())
		}
	}
	return nil
}

// standingOf ranks a failure below no run, and that below a pass.
func standingOf(e *record.Evidence) int {
	switch {
	case e == nil:
		return 0
	case e.Passed:
		return 1
	}
	return -1
}

func checkGatesKept(what record.Ref, now, next []record.Gate) error {
	for _, g := range now {
		if !slices.Contains(next, g) {
			step := remedy.ReplaceTaskGates(what.ID)
			if what.Kind == record.PhaseRecord {
				step = remedy.ReplacePhaseGates(what.ID)
			}
			return record.Invalid.Errorf("%s would lose its gate %q, which needs a reason", what, g).WithRemedy(step)
		}
	}
	return nil
}
