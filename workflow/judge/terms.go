package judge

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// CheckPolicyChange keeps the terms of a review fixed once the review has begun.
func CheckPolicyChange(before, p *record.Plan) error {
	if p.Status.Ended() && p.Strict() && !before.Strict() {
		return record.Invalid.Errorf("plan %s is %s, and cannot be made strict after the fact", p.Slug, p.Status)
	}
	loosened := p.Review == record.ReviewNone && before.Review != record.ReviewNone || before.Strict() && !p.Strict()
	if p.Status == record.PlanDraft || !loosened && slices.Equal(before.ReviewPerspectives, p.ReviewPerspectives) {
		return nil
	}
	return record.Invalid.Errorf(
		"plan %s is %s; its review perspectives can change, "+
			"and its review or evidence be relaxed, only while it is a draft", p.Slug, p.Status)
}

// CheckPlanChange keeps a move between plans from being a way round a gate.
func CheckPlanChange(v *state.View, t *record.Task, to record.PlanID) error {
	if to == t.PlanID {
		return nil
	}
	plans, err := lists.MapErr([]record.PlanID{t.PlanID, to}, v.Plan)
	if err != nil {
		return err
	}
	switch source, target := plans[0], plans[1]; {
	case t.Status != record.Todo && (t.Status != record.Blocked || t.Held()):
		return record.Invalid.Errorf("task %d is %s; only an unfinished task that nobody holds moves to another plan", t.ID, t.Status)
	case source.ApprovedAt == nil && target.ApprovedAt != nil:
		return record.Invalid.Errorf("plan %s is not approved, so its tasks cannot move to one that is", source.Slug).
			WithRemedy(remedy.SubmitPlan(source.Slug))
	case source.Strict() && !target.Strict() ||
		source.Review != record.ReviewNone && target.Review == record.ReviewNone:
		return record.Invalid.Errorf("plan %s asks for less review than plan %s, so task %d cannot move there",
			target.Slug, source.Slug, t.ID)
	}
	return nil
}

// CheckTermsKept keeps an edit from being a silent way round a task's review or its gates.
func CheckTermsKept(v *state.View, before, t *record.Task, reason string) error {
	terms := record.ChangedTerms(before, t)
	dropped := func(g record.Gate) bool { return !slices.Contains(t.AllGates(), g) }
	if before.Role != t.Role || slices.ContainsFunc(before.AllGates(), dropped) {
		if err := CheckNoAgentAtWork(v, before); err != nil {
			return err
		}
	}
	if len(terms) == 0 || strings.TrimSpace(reason) != "" {
		return nil
	}
	if before.EverClaimed() {
		return record.Invalid.Errorf(
			"task %d has been claimed, so changing its %s needs a reason, and voids its approval and evidence",
			t.ID, record.List(terms)).
			WithHint("add --reason TEXT")
	}
	plan, err := v.Plan(before.PlanID)
	if err == nil && plan.Strict() && before.AcceptanceCheck != "" && before.AcceptanceCheck != t.AcceptanceCheck {
		return record.ErrGateNeedsReason(before.AllGates()[0])
	}
	return err
}
