package tasks

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

func orchestrateCommands() []*command.Command {
	return []*command.Command{
		command.Query(command.Spec{
			Path: "orchestrate next", Summary: "Show the best task to dispatch",
			Help:    "It claims nothing, and skips what collides with a held task by scope or lock.",
			Example: "stint orchestrate next",
		}, func(c *command.Call, v *workflow.View, in *input.WorkFilter) (record.TaskDetail, error) {
			f, err := in.Resolve(c, v)
			if err != nil {
				return record.TaskDetail{}, err
			}
			t, err := schedule.NextToDispatch(v, f)
			return command.Detail(v, t, err)
		}),
		command.Query(command.Spec{
			Path: "orchestrate next-batch", Summary: "Show ready tasks that can all run at once",
			Help:    "Their scopes and locks are disjoint. A task with no scope collides with every other.",
			Example: "stint orchestrate next-batch --role developer --max 4",
		}, nextBatch),
		command.Query(command.Spec{
			Path: "orchestrate overlap-check", Summary: "Find the pairs of tasks that must not run at once",
			Example: "stint orchestrate overlap-check --tasks 1,2",
		}, func(_ *command.Call, v *workflow.View, in *overlapInput) (overlaps, error) {
			pairs, err := schedule.Overlaps(v, in.Tasks)
			return overlaps{len(pairs) == 0, pairs}, err
		}),
	}
}

type batchInput struct {
	input.WorkFilter
	Max int `in:"max" default:"8" help:"the most tasks, from 1 to 200"`
}

func nextBatch(c *command.Call, v *workflow.View, in *batchInput) ([]record.TaskDetail, error) {
	f, err := in.Resolve(c, v)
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
