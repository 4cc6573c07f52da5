package workflow

import (
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// TakeLead makes the actor the one run that plans, lands and closes a plan. Like a claim it
// has one winner among racing clones, and lapses when its holder has been silent for too long.
func (tx *Tx) TakeLead(id record.PlanID) error {
	p, err := tx.Plan(id)
	if err != nil {
		return err
	}
	if p.Lead.Excludes(tx.Actor(), tx.Now()) {
		return record.Conflict.Errorf("%s leads plan %s", p.Lead.By, p.Slug)
	}
	p.Lead = &record.Lead{By: tx.Actor(), HeartbeatAt: tx.Now()}
	if p.Slug == InboxSlug { // or the work that its agents report would keep the run going for ever
		for phase := range tx.Phases(id) {
			p.Lead.Phases = append(p.Lead.Phases, phase.ID)
		}
	}
	tx.raw.Describe("lead plan %s: %s", p.Slug, p.Title)
	return tx.raw.SavePlan(p, event.PlanClaimed, event.Name(tx.Actor()))
}

// KeepLead tells that the actor is alive, if it leads a plan.
func (tx *Tx) KeepLead(id record.PlanID) error {
	p, err := tx.Plan(id)
	if err != nil || !p.Lead.Is(tx.Actor()) {
		return err
	}
	p.Lead.HeartbeatAt = tx.Now()
	tx.raw.Describe("heartbeat plan %s: %s", p.Slug, p.Title)
	return tx.raw.SavePlan(p, event.PlanUpdated, event.Heartbeat{})
}

// ReleaseLead lets another run lead a plan, if the actor does now.
func (tx *Tx) ReleaseLead(id record.PlanID) error {
	p, err := tx.Plan(id)
	if err != nil || !p.Lead.Is(tx.Actor()) {
		return err
	}
	p.Lead = nil
	tx.raw.Describe("release plan %s: %s", p.Slug, p.Title)
	return tx.raw.SavePlan(p, event.PlanReleased, event.Name(tx.Actor()))
}
