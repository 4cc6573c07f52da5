package command

import (
	"errors"
	"io/fs"
	"os"
	"strconv"

	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// activePlanFile holds a plan's id, in the git directory of one worktree.
const activePlanFile = "stint-plan"

// everyPlan as --plan lifts the active plan for one command.
const everyPlan = "*"

type planFlag struct {
	Plan string `in:"plan" help:"a plan's id or slug, or * for any; the default is the active plan"`
}

// plan returns the plan that ref names, else the active plan, else zero.
func (c *Call) plan(v *workflow.View, ref string) (record.PlanID, error) {
	if ref == everyPlan {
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
	if ref := c.env("STINT_PLAN"); ref != "" {
		id, err := v.FindPlan(ref)
		if err != nil {
			return 0, record.NotFound.Errorf("STINT_PLAN: %w", err).WithHint("stint plan list")
		}
		return id, nil
	}
	var id record.PlanID
	if dir, err := c.worktreeDir(); err == nil {
		if data, _ := dir.Read(activePlanFile); data != nil {
			id, _ = v.FindPlan(string(data)) // a plan that was deleted is no longer active
		}
	}
	return id, nil
}

// requirePlan is [Call.Plan] for a command that needs one.
func (c *Call) requirePlan(v *workflow.View, ref string) (record.PlanID, error) {
	id, err := c.plan(v, ref)
	if id == 0 && err == nil {
		err = record.Usage.Errorf("--plan is required, since no plan is active").WithHint("add --plan SLUG, or run stint plan use SLUG")
	}
	return id, err
}

// worktreeDir returns the git directory of the caller's worktree.
func (c *Call) worktreeDir() (disk.Dir, error) {
	repo, err := c.codeRepo()
	if err != nil {
		return disk.Dir{}, err
	}
	return disk.Dir{Path: repo.GitDir}, nil
}

type planUseInput struct {
	Plan  string `in:"plan,arg" help:"a plan's id or slug"`
	Clear bool   `in:"clear" help:"leave no plan active"`
}

type activePlan struct {
	Plan *record.PlanRow `json:"plan"`
}

func usePlan(c *Call, in *planUseInput) (activePlan, error) {
	dir, err := c.worktreeDir()
	switch {
	case err != nil:
		return activePlan{}, err
	case in.Clear == (in.Plan != ""):
		return activePlan{}, record.Usage.Errorf("give either a plan or --clear")
	case in.Clear:
		if err := os.Remove(dir.Join(activePlanFile)); !errors.Is(err, fs.ErrNotExist) {
			return activePlan{}, record.Unavailable.Wrap(err)
		}
		return activePlan{}, nil
	}
	row, err := view(c, func(v *workflow.View) (record.PlanRow, error) {
		return onPlan(v, in.Plan, v.PlanRow)
	})
	if err != nil {
		return activePlan{}, err
	}
	err = dir.Replace(activePlanFile, strconv.AppendInt(nil, int64(row.ID), 10))
	return activePlan{&row}, record.Unavailable.Wrap(err)
}

// onPlan calls fn with the plan that ref names.
func onPlan[Out any](v *workflow.View, ref string, fn func(record.PlanID) (Out, error)) (none Out, _ error) {
	id, err := v.FindPlan(ref)
	if err != nil {
		return none, err
	}
	return fn(id)
}
