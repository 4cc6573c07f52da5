package command

import (
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

func orchestrateCommands() []*Command {
	return []*Command{
		query(Spec{
			Path: "orchestrate next", Summary: "Show the best task to dispatch",
			Help:    "It claims nothing, and skips what collides with a held task by scope or lock.",
			Example: "stint orchestrate next",
		}, func(c *Call, v *workflow.View, in *workFilter) (record.TaskDetail, error) {
			f, err := c.filter(v, *in)
			if err != nil {
				return record.TaskDetail{}, err
			}
			t, err := schedule.NextToDispatch(v, f)
			return detail(v, t, err)
		}),
		query(Spec{
			Path: "orchestrate next-batch", Summary: "Show ready tasks that can all run at once",
			Help:    "Their scopes and locks are disjoint. A task with no scope collides with every other.",
			Example: "stint orchestrate next-batch --role developer --max 4",
		}, nextBatch),
		query(Spec{
			Path: "orchestrate overlap-check", Summary: "Find the pairs of tasks that must not run at once",
			Example: "stint orchestrate overlap-check --tasks 1,2",
		}, func(_ *Call, v *workflow.View, in *overlapInput) (overlaps, error) {
			pairs, err := schedule.Overlaps(v, in.Tasks)
			return overlaps{len(pairs) == 0, pairs}, err
		}),
	}
}

type batchInput struct {
	workFilter
	Max int `in:"max" default:"8" help:"the most tasks, from 1 to 200"`
}

func nextBatch(c *Call, v *workflow.View, in *batchInput) ([]record.TaskDetail, error) {
	f, err := c.filter(v, in.workFilter)
	if err != nil {
		return nil, err
	}
	return details(v, schedule.NextBatch(v, f, in.Max))
}

type overlapInput struct {
	Tasks []record.TaskID `in:"tasks,required" help:"the wave, of at most 100 tasks"`
}

type overlaps struct {
	Safe  bool               `json:"safe"`
	Pairs []schedule.Overlap `json:"pairs"`
}
