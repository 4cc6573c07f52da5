package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

func (tx *Writer) editGates(gates []record.Gate, edit record.GateEdit) ([]record.Gate, error) {
	next := slices.Clone(gates)
	if edit.Replace {
		next = nil
	}
	for _, g := range edit.Add {
		g.Kind = record.Normalize(g.Kind)
		if !slices.Contains(next, g) {
			next = append(next, g)
		}
		tx.TrustOnCommit(g)
	}
	for _, g := range gates {
		if !slices.Contains(next, g) && strings.TrimSpace(edit.Reason) == "" {
			return nil, record.ErrGateNeedsReason(g)
		}
	}
	return next, nil
}

// ApplyPhaseEdit sets the fields that an edit gives. It stores nothing.
func (tx *Writer) ApplyPhaseEdit(p *record.Phase, e record.PhaseEdit) (err error) {
	record.Assign(&p.Title, e.Title)
	record.Assign(&p.Description, e.Description)
	record.Assign(&p.Seq, e.Seq)
	record.Assign(&p.Start, e.Start)
	record.Assign(&p.End, e.End)
	record.AssignTokens(&p.Acceptance, e.Acceptance)
	record.Assign(&p.MaxReviewRounds, e.MaxReviewRounds)
	if e.DependsOn != nil {
		p.DependsOn = lists.SortedSet(*e.DependsOn)
		if _, err := lists.MapErr(p.DependsOn, tx.PhaseRow); err != nil {
			return err
		}
	}
	p.Gates, err = tx.editGates(p.Gates, e.Gates)
	return err
}

// DraftPhase builds a phase that has no id yet.
func (tx *Writer) DraftPhase(plan record.PlanID, seq int, edit record.PhaseEdit) (*record.Phase, error) {
	p := &record.Phase{
		UID:             record.NewToken(),
		PlanID:          plan,
		Seq:             seq,
		Status:          record.PhaseTodo,
		DependsOn:       []record.PhaseID{},
		Acceptance:      []string{},
		MaxReviewRounds: record.DefaultPhaseRounds,
		CreatedAt:       tx.now,
	}
	return p, tx.ApplyPhaseEdit(p, edit)
}

// DraftPlan builds a plan that has no id yet.
func (tx *Writer) DraftPlan(edit record.PlanEdit, by string) *record.Plan {
	p := &record.Plan{
		UID:                record.NewToken(),
		Status:             record.PlanDraft,
		ReviewPerspectives: []string{},
		Review:             record.ReviewRequired,
		Evidence:           record.EvidenceStandard,
		CreatedBy:          cmp.Or(by, tx.By),
		CreatedAt:          tx.now,
	}
	edit.Apply(p)
	if p.Slug == "" {
		p.Slug = tx.FreeSlug(p.Title)
	}
	return p
}

// DraftTask builds a task that has no id yet.
func (tx *Writer) DraftTask(phase record.PhaseRow, seq int, edit record.TaskEdit) (*record.Task, error) {
	none := []string{}
	t := &record.Task{
		UID:       record.NewToken(),
		PlanID:    phase.PlanID,
		PhaseID:   phase.ID,
		Seq:       seq,
		Role:      record.Developer,
		Status:    record.Todo,
		Scope:     none,
		Locks:     none,
		Labels:    none,
		Skills:    none,
		Docs:      none,
		DependsOn: []record.TaskID{},
		Creator:   tx.By,
		CreatedAt: tx.now,
	}
	return t, tx.ApplyTaskEdit(t, edit)
}

// ApplyTaskEdit sets the fields that an edit gives. It stores nothing.
func (tx *Writer) ApplyTaskEdit(t *record.Task, e record.TaskEdit) (err error) {
	t.SetFields(&e)
	t.Role = record.Normalize(t.Role)
	t.Type = record.Normalize(t.Type)
	t.Estimate = record.Normalize(t.Estimate)
	if e.Assignee != nil {
		if t.Assignee, err = tx.Identify(strings.TrimSpace(t.Assignee)); err != nil {
			return err
		}
	}
	if e.AcceptanceCheck != nil {
		t.AcceptanceCheck = strings.TrimSpace(t.AcceptanceCheck)
		tx.TrustOnCommit(record.Gate{Kind: record.CommandGate, Spec: t.AcceptanceCheck})
	}
	t.Gates, err = tx.editGates(t.Gates, e.Gates)
	return err
}
