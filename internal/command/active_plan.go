package command

import (
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// ActivePlanFile holds a plan's id, in the git directory of one worktree.
const ActivePlanFile = "stint-plan"

// EveryPlan as --plan lifts the active plan for one command.
const EveryPlan = "*"

// Plan returns the plan that ref names, else the active plan, else zero.
func (c *Call) Plan(v *workflow.View, ref string) (record.PlanID, error) {
	if ref == EveryPlan {
		return 0, nil
	}
	if ref != "" {
		return v.FindPlan(ref)
	}
	id, err := c.activePlanID(v)
	if err != nil || id == 0 {
		return 0, err
	}
	row, err := v.PlanRow(id)
	c.Meta.Plan = row.Slug
	return id, err
}

// activePlanID returns the plan of STINT_PLAN, else the worktree's, else zero.
func (c *Call) activePlanID(v *workflow.View) (record.PlanID, error) {
	if ref := c.Env("STINT_PLAN"); ref != "" {
		id, err := v.FindPlan(ref)
		if err != nil {
			return 0, record.NotFound.Errorf("STINT_PLAN: %w", err).WithRemedy(remedy.ListPlans())
		}
		return id, nil
	}
	var id record.PlanID
	if dir, err := c.WorktreeDir(); err == nil {
		if data, _ := dir.Read(ActivePlanFile); data != nil {
			id, _ = v.FindPlan(string(data)) // a plan that was deleted is no longer active
		}
	}
	return id, nil
}

// RequirePlan is [Call.Plan] for a command that needs one. The project's sole backlog stands in for an active plan.
func (c *Call) RequirePlan(v *workflow.View, ref string) (record.PlanID, error) {
	id, err := c.Plan(v, ref)
	if id == 0 && ref == "" && err == nil {
		id, err = workflow.SoleBacklog(v)
		if row, found := v.LookupPlan(id); found {
			c.Meta.Plan = row.Slug
		}
	}
	if id == 0 && err == nil {
		err = record.Usage.Errorf("--plan is required, since no plan is active").
			WithHint("add --plan SLUG, or run %s", remedy.UsePlan())
	}
	return id, err
}

// WorktreeDir returns the git directory of the caller's worktree.
func (c *Call) WorktreeDir() (disk.Dir, error) {
	repo, err := c.CodeRepo()
	if err != nil {
		return disk.Dir{}, err
	}
	return disk.Dir{Path: repo.GitDir}, nil
}
