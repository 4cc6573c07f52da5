package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// CreatePlan adds a draft plan, written by the actor unless by names another.
func (tx *Tx) CreatePlan(edit record.PlanEdit, by string) (*record.Plan, error) {
	p := tx.raw.DraftPlan(edit, by)
	if err := tx.raw.AddPlan(p); err != nil {
		return nil, err
	}
	err := tx.setPlanStatus(p, edit.Status)
	tx.raw.Describe("create plan %s: %s", p.Slug, p.Title)
	return p, err
}

// UpdatePlan changes a plan. It cannot take a plan round its review.
func (tx *Tx) UpdatePlan(id record.PlanID, edit record.PlanEdit) (*record.Plan, error) {
	p, err := tx.Plan(id)
	if err != nil {
		return nil, err
	}
	before := *p
	edit.Apply(p)
	if !record.SameJSON(&before, p) {
		if err := judge.CheckPolicyChange(&before, p); err != nil {
			return nil, err
		}
		if err := tx.CheckSlugFree(p); err != nil {
			return nil, err
		}
		if err := tx.raw.SavePlan(p, event.PlanUpdated, event.Edited(record.ChangedFields(&before, p)...)); err != nil {
			return nil, err
		}
	}
	err = tx.setPlanStatus(p, edit.Status)
	if p.Status == record.PlanApproved && before.Status != record.PlanApproved && len(before.ReviewPerspectives) > 0 {
		return nil, errNeedsReview(&before) // the same edit dropped its perspectives
	}
	tx.raw.Describe("update plan %s: %s", p.Slug, p.Title)
	return p, err
}

func (tx *Tx) setPlanStatus(p *record.Plan, status *record.PlanStatus) error {
	if status == nil || *status == p.Status {
		return nil
	}
	var f record.Faults
	record.OneOf(&f, "status", *status)
	switch to := *status; {
	case f != nil:
		return f.Err()
	case p.Status.Ended():
		return record.Invalid.Errorf("plan %s is %s, which is final", p.Slug, p.Status).
			WithRemedy(remedy.CreatePlan())
	case to == record.PlanArchived:
		return tx.archivePlan(p, "")
	case to == record.PlanAbandoned:
		return tx.raw.MovePlan(p, to)
	case to == record.PlanApproved && len(p.ReviewPerspectives) > 0:
		return errNeedsReview(p)
	case to == record.PlanApproved || to == record.PlanInReview:
		return tx.submitPlan(p)
	case to == record.PlanRejected:
		return record.Invalid.Errorf("only a reviewer's verdict rejects a plan").WithHint("stint plan reject --help")
	}
	return record.Invalid.Errorf("plan %s is %s; a plan returns to draft only by amending it after a rejection",
		p.Slug, p.Status).
		WithRemedy(p.Row().Step())
}

func errNeedsReview(p *record.Plan) error {
	return record.Invalid.Errorf("plan %s is approved only when each of its perspectives (%s) has approved it", p.Slug,
		record.List(p.ReviewPerspectives)).
		WithRemedy(p.Row().Step())
}

// ArchivePlan ends a plan that was not completed, and records why.
func (tx *Tx) ArchivePlan(id record.PlanID, reason string) (*record.Plan, error) {
	p, err := tx.Plan(id)
	if err != nil {
		return nil, err
	}
	if err := record.RequireText("reason", reason); err != nil {
		return nil, err
	}
	if p.Status.Ended() {
		return nil, record.Invalid.Errorf("plan %s is already %s", p.Slug, p.Status)
	}
	tx.raw.Describe("archive plan %s: %s", p.Slug, p.Title)
	return p, tx.archivePlan(p, reason)
}

func (tx *Tx) archivePlan(p *record.Plan, reason string) error {
	if p.Strict() && reason == "" {
		return record.Invalid.Errorf(
			"plan %s is strict, so it ends by being closed, or by being archived with a reason (plan archive --reason)",
			p.Slug).
			WithRemedy(remedy.ClosePlan(p.Slug))
	}
	p.Outcome = record.OnlyArchived
	p.OutcomeReason = reason
	return tx.raw.MovePlan(p, record.PlanArchived)
}

// DeletePlan removes a plan and all that it holds. A plan with phases needs force.
func (tx *Tx) DeletePlan(id record.PlanID, force bool) (*record.Plan, error) {
	p, err := tx.Plan(id)
	if err != nil {
		return nil, err
	}
	phases := lists.Collect(tx.Phases(id))
	if len(phases) > 0 && !force {
		return nil, record.Invalid.Errorf("plan %s holds %d phases and %d tasks", p.Slug, len(phases),
			tx.PlanCounts(id, "").Total()).
			WithRemedy(remedy.ForceDeletePlan(p.Slug))
	}
	if err := tx.removePhases(phases); err != nil {
		return nil, err
	}
	notes, err := lists.MapErr(slices.AppendSeq(tx.NoteIDs(0), tx.RunIDs(id)), tx.Note)
	if err != nil {
		return nil, err
	}
	for _, n := range notes {
		if n.PlanID == id {
			tx.raw.Remove(n)
		}
	}
	tx.raw.Remove(p)
	tx.raw.Emit(event.New(event.PlanDeleted, record.Owner{Plan: id}, event.Name(p.Slug)))
	tx.raw.Describe("delete plan %s: %s", p.Slug, p.Title)
	return p, tx.removeArtifacts(record.Owner{Plan: id})
}
