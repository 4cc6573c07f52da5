package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// ClosePlan completes a plan, or reports every obstacle. audited is the state that the audit ran on:
// if the plan's tasks or gates differ from it by now, the plan is not closed.
func (tx *Tx) ClosePlan(audited *judge.Closing, audit judge.Audit) (*record.Plan, error) {
	c, err := judge.ClosingOf(tx.View, audited.Plan.ID)
	if err != nil {
		return nil, err
	}
	p := c.Plan
	if obstacles := slices.Concat(c.Obstacles, audit.Obstacles, c.AuditObstacles(audit)); len(obstacles) > 0 {
		return nil, record.Invalid.Errorf("plan %s cannot close: %s", p.Slug, lists.Join(obstacles, "; ", 20)).
			WithRemedy(obstacles[0].Fix).WithData(judge.ObstacleReport{Obstacles: obstacles})
	}
	if !record.SameJSON(c.Done, audited.Done) || !slices.Equal(c.Gates, audited.Gates) ||
		!slices.Equal(c.Manual, audited.Manual) || p.Evidence != audited.Plan.Evidence {
		return nil, record.Conflict.Errorf("plan %s changed while its gates ran", p.Slug).WithHint("run it again")
	}
	if err := record.RequireOptionalText("no-coverage", audit.NoCoverage); err != nil {
		return nil, err
	}
	if err := record.RequireOptionalText("evidence", audit.Statement); err != nil {
		return nil, err
	}
	p.Closure, err = tx.closure(c, audit)
	if err != nil {
		return nil, err
	}
	p.Outcome = record.Completed
	tx.raw.Describe("close plan %s: %s", p.Slug, p.Title)
	if p.Status == record.PlanArchived {
		return p, tx.raw.SavePlan(p, event.PlanUpdated, event.Edited("closure"))
	}
	return p, tx.raw.MovePlan(p, record.PlanArchived)
}

func (tx *Tx) closure(c *judge.Closing, audit judge.Audit) (*record.Closure, error) {
	closure := &record.Closure{
		Commit:     audit.Commit,
		Coverage:   audit.Coverage,
		NoCoverage: audit.NoCoverage,
		By:         tx.Actor(),
		At:         tx.Now(),
	}
	for _, r := range audit.Results {
		e, err := tx.recordRun(record.NewNote{Plan: c.Plan.ID}, r)
		if err != nil {
			return nil, err
		}
		closure.Evidence = append(closure.Evidence, e)
	}
	for _, g := range c.Manual {
		closure.Evidence = append(closure.Evidence, record.Evidence{
			Gate:      g,
			Passed:    true,
			Statement: audit.Statement,
			By:        tx.Actor(),
			At:        tx.Now(),
		})
	}
	return closure, nil
}
