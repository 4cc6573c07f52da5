package command

import (
	"fmt"
	"strings"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/query"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// isName tells a key or a title, such as bd-8r9k9, from an id, such as 12 or #12. A number is always an id.
func isName(value string) bool {
	number := strings.TrimLeft(strings.TrimSpace(value), "#+-")
	return strings.Trim(number, "0123456789") != ""
}

// taskKeyed returns the task that has a key. If several plans have that key, it is the active plan's.
func (c *Call) taskKeyed(key string) (record.TaskID, error) {
	return View(c, func(v *workflow.View) (record.TaskID, error) {
		ids := v.TasksKeyed(key)
		switch len(ids) {
		case 0:
			return 0, record.NotFound.Errorf("no task has the id or key %.80q", key).WithRemedy(remedy.ListTasks())
		case 1:
			return ids[0], nil
		}
		active, err := c.activePlanID(v)
		if err != nil {
			return 0, err
		}
		var candidates []string
		for _, row := range v.TaskRows(ids) {
			if row.PlanID == active {
				return row.ID, nil
			}
			plan, _ := v.LookupPlan(row.PlanID)
			candidates = append(candidates, fmt.Sprintf("%d in plan %s", row.ID, plan.Slug))
		}
		return 0, record.Invalid.Errorf("several tasks have the key %.80q: %s", key, record.List(candidates)).
			WithHint("give the id, or run %s", remedy.UsePlan())
	})
}

// phaseCalled returns the phase that has a title, or for @current the sprint that is under way.
// If there are several, it is the active plan's.
func (c *Call) phaseCalled(name string) (record.PhaseID, error) {
	return View(c, func(v *workflow.View) (record.PhaseID, error) {
		active, err := c.activePlanID(v)
		if err != nil {
			return 0, err
		}
		ids := query.PhasesCalled(v, 0, name)
		if len(ids) > 1 && active != 0 {
			ids = query.PhasesCalled(v, active, name)
		}
		switch len(ids) {
		case 0:
			return 0, record.Usage.Errorf("%.80q names no phase; give an id, a title, or @current while a sprint is under way", name).
				WithHint("stint phase list")
		case 1:
			return ids[0], nil
		}
		return 0, record.Invalid.Errorf("several phases are %.80q: %s", name, record.List(ids)).WithHint("give the id")
	})
}
