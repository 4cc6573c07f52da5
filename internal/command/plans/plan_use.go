package plans

import (
	"errors"
	"io/fs"
	"os"
	"strconv"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

type planUseInput struct {
	Plan  string `in:"plan,arg" help:"a plan's id or slug"`
	Clear bool   `in:"clear" help:"leave no plan active"`
}

type activePlan struct {
	Plan *record.PlanRow `json:"plan"`
}

func usePlan(c *command.Call, in *planUseInput) (activePlan, error) {
	dir, err := c.WorktreeDir()
	switch {
	case err != nil:
		return activePlan{}, err
	case in.Clear == (in.Plan != ""):
		return activePlan{}, record.Usage.Errorf("give either a plan or --clear")
	case in.Clear:
		if err := os.Remove(dir.Join(command.ActivePlanFile)); !errors.Is(err, fs.ErrNotExist) {
			return activePlan{}, record.Unavailable.Wrap(err)
		}
		return activePlan{}, nil
	}
	row, err := command.View(c, func(v *workflow.View) (record.PlanRow, error) {
		return input.OnPlan(v, in.Plan, v.PlanRow)
	})
	if err != nil {
		return activePlan{}, err
	}
	err = dir.Replace(command.ActivePlanFile, strconv.AppendInt(nil, int64(row.ID), 10))
	return activePlan{&row}, record.Unavailable.Wrap(err)
}
