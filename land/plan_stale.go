package land

import (
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// Staleness compares the work tree with the commit that a plan was written
// against, and tells which of its reads and unfinished tasks the changes touch.
func (w *Workspace) Staleness(plan *record.Plan) (*insight.Staleness, error) {
	if plan.Stamp == "" {
		w.notify("plan %s has no stamp, so nothing is known to be stale; %s", plan.Slug, remedy.StampPlan(plan.Slug))
		return &insight.Staleness{Plan: plan.Row()}, nil
	}
	changes, err := w.compareWorkTree(plan.Stamp, "plan stale")
	if err != nil {
		return nil, err
	}
	return read(w, func(v *workflow.View) (*insight.Staleness, error) {
		return insight.StalenessOf(v, plan.ID, changes)
	})
}
