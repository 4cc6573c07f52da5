package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// CreatePhase adds a phase to a plan, at the end unless edit gives a seq.
func (tx *Tx) CreatePhase(plan record.PlanID, edit record.PhaseEdit) (*record.Phase, error) {
	owner, err := tx.Plan(plan)
	if err != nil {
		return nil, err
	}
	if err := owner.CheckTakesWork(); err != nil {
		return nil, err
	}
	p, err := tx.raw.DraftPhase(plan, lists.Last(tx.Phases(plan)).Seq+1, edit)
	if err != nil {
		return nil, err
	}
	p.ID, err = state.NextID[record.PhaseID](tx.raw, "phase")
	if err != nil {
		return nil, err
	}
	tx.raw.Describe("create phase %d: %s", p.ID, p.Title)
	return p, tx.raw.SavePhase(p, event.PhaseCreated, nil)
}

// UpdatePhase changes a phase, and its status if one is given. It cannot take a
// phase round its review.
func (tx *Tx) UpdatePhase(id record.PhaseID, edit record.PhaseEdit, status *record.PhaseStatus) (*record.Phase, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, err
	}
	before := *p
	if err := tx.raw.ApplyPhaseEdit(p, edit); err != nil {
		return nil, err
	}
	if !record.SameJSON(&before, p) || edit.Gates.Reason != "" { // the audit log keeps the reason
		if err := tx.savePhaseEdit(&before, p, edit.Gates.Reason); err != nil {
			return nil, err
		}
	}
	if status != nil && *status != p.Status {
		err = tx.setPhaseStatus(p, *status)
	}
	tx.raw.Describe("update phase %d: %s", p.ID, p.Title)
	return p, err
}

func (tx *Tx) savePhaseEdit(before, p *record.Phase, reason string) error {
	if before.NeedsReview() && !p.NeedsReview() && p.Status != record.PhaseTodo {
		return record.Invalid.Errorf("work on phase %d has begun, so its review cannot be dropped", p.ID).
			WithRemedy(judge.PhaseStep(tx.View, before))
	}
	payload := event.Edit{Fields: record.ChangedFields(before, p), Reason: reason}
	if err := tx.raw.SavePhase(p, event.PhaseUpdated, payload); err != nil {
		return err
	}
	if !slices.Equal(before.DependsOn, p.DependsOn) {
		if err := tx.CheckAcyclic(state.Node{Phase: p.ID}); err != nil {
			return err
		}
	}
	termsChanged := !slices.Equal(before.Acceptance, p.Acceptance) || !slices.Equal(before.Gates, p.Gates)
	if termsChanged && p.Status == record.PhaseDone { // it was never reviewed on these terms
		p.ReviewedBy = ""
		if err := rollup.ResumePlan(tx.raw, p.PlanID); err != nil {
			return err
		}
		return tx.raw.MovePhase(p, record.PhaseInReview)
	}
	return nil
}

func (tx *Tx) setPhaseStatus(p *record.Phase, to record.PhaseStatus) error {
	switch {
	case p.NeedsReview() && to == record.PhaseInReview:
		return tx.submitPhase(p)
	case p.NeedsReview() && (to == record.PhaseDone || p.Status == record.PhaseInReview):
		return record.Invalid.Errorf("phase %d has acceptance criteria or gates, so a review decides its status", p.ID).
			WithRemedy(judge.PhaseStep(tx.View, p))
	case to == record.PhaseTodo && p.NeedsReview():
		return record.Invalid.Errorf("work on phase %d has begun, and its review stands", p.ID)
	case to == record.PhaseDone:
		if err := judge.Refuse(judge.BlockerObstacles(tx.View, p)); err != nil {
			return err
		}
		if err := tx.raw.MovePhase(p, to); err != nil {
			return err
		}
		return rollup.Plan(tx.raw, p.PlanID, 0)
	}
	return tx.raw.MovePhase(p, to)
}

// DeletePhase removes a phase and its tasks. If its plan waited only for this
// phase, the plan rolls up.
func (tx *Tx) DeletePhase(id record.PhaseID) (*record.Phase, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, err
	}
	if err := checkIssuesDeletable(tx.View, record.IssueFilter{Phase: id}); err != nil {
		return nil, err
	}
	tx.raw.Describe("delete phase %d: %s", p.ID, p.Title)
	if err := tx.removePhases([]record.PhaseRow{p.Row()}); err != nil || tx.PlanCounts(p.PlanID, "").Done == 0 {
		return p, err
	}
	return p, rollup.Plan(tx.raw, p.PlanID, 0)
}

func (tx *Tx) removePhases(rows []record.PhaseRow) error {
	var tasks []record.TaskID
	gone := map[record.PhaseID]bool{}
	for _, row := range rows {
		gone[row.ID] = true
		tasks = slices.AppendSeq(tasks, tx.TaskIDsIn(row.ID))
	}
	if err := tx.removeTasks(tasks); err != nil {
		return err
	}
	for _, row := range rows {
		p, err := tx.Phase(row.ID)
		if err != nil {
			return err
		}
		if err := tx.removeArtifacts(record.Owner{Phase: row.ID}); err != nil {
			return err
		}
		if err := tx.dropFollowers(row.ID); err != nil {
			return err
		}
		tx.raw.Remove(p)
		tx.raw.Emit(event.New(event.PhaseDeleted, record.Owner{Phase: p.ID}, nil))
	}
	return tx.dropPhaseDeps(func(id record.PhaseID) bool { return gone[id] })
}

func (tx *Tx) dropPhaseDeps(gone func(record.PhaseID) bool) error {
	for _, row := range lists.Collect(tx.Phases(0)) {
		if !slices.ContainsFunc(row.DependsOn, gone) {
			continue
		}
		p, err := tx.Phase(row.ID)
		if err != nil {
			return err
		}
		p.DependsOn = slices.DeleteFunc(p.DependsOn, gone)
		if err := tx.raw.SavePhase(p, event.PhaseUpdated, event.Edited("depends_on")); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) dropFollowers(phase record.PhaseID) error {
	tasks, err := tx.FollowersOf(phase)
	if err != nil {
		return err
	}
	for _, t := range tasks {
		t.Follows = 0
		if err := tx.raw.SaveTask(t, event.Updated, event.Edited("follows_phase")); err != nil {
			return err
		}
	}
	return nil
}
