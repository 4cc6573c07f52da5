package running

import (
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/run/presence"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

type stopInput struct {
	Plan *string        `in:"plan" help:"the plan whose run to stop, if the clone has several"`
	Task *record.TaskID `in:"task" help:"end only the agent on this task, and leave the task for a person"`
}

// A stopRequest says what has been asked to stop.
type stopRequest struct {
	Plan  string        `json:"plan"`
	Task  record.TaskID `json:"task_id,omitempty"`
	Agent string        `json:"agent,omitempty"`
	// token is that of the run, or of the agent's attempt.
	token string
}

func stop(c *command.Call, in *stopInput) (request stopRequest, err error) {
	plan, err := input.NonEmpty("--plan", in.Plan)
	if err != nil {
		return request, err
	}
	if plan != "" && in.Task != nil {
		return request, record.Usage.Errorf("give one of --plan and --task")
	}
	repo, err := c.StoreRepo()
	if err != nil {
		return request, err
	}
	clone := presence.In(repo)
	alive := slices.DeleteFunc(clone.Runs(), func(r presence.Run) bool { return !r.Alive })
	request, err = command.View(c, func(v *workflow.View) (stopRequest, error) {
		if in.Task != nil {
			return agentToStop(v, alive, *in.Task)
		}
		return runToStop(v, alive, plan)
	})
	if err != nil {
		return request, err
	}
	return request, clone.AskToStop(request.token, c.ActorName())
}

func runToStop(v *workflow.View, alive []presence.Run, plan string) (stopRequest, error) {
	if plan != "" {
		id, err := v.FindPlan(plan)
		if err != nil {
			return stopRequest{}, err
		}
		alive = slices.DeleteFunc(alive, func(r presence.Run) bool { return r.Plan != id })
	}
	if len(alive) == 0 {
		return stopRequest{}, record.NotFound.Errorf("no such run is under way in this clone")
	}
	row, _ := v.LookupPlan(alive[0].Plan)
	if len(alive) > 1 {
		return stopRequest{}, record.Usage.Errorf("%d runs are under way, so name a plan", len(alive)).
			WithHint("stint run stop --plan %s stops the newest", row.Slug)
	}
	return stopRequest{Plan: row.Slug, token: alive[0].Token}, nil
}

func agentToStop(v *workflow.View, alive []presence.Run, id record.TaskID) (stopRequest, error) {
	t, err := v.Task(id)
	if err != nil {
		return stopRequest{}, err
	}
	for _, a := range t.Attempts {
		if a.Running() && slices.ContainsFunc(alive, func(r presence.Run) bool { return r.Token == a.Run }) {
			row, _ := v.LookupPlan(t.PlanID)
			return stopRequest{Plan: row.Slug, Task: id, Agent: a.Actor, token: a.UID}, nil
		}
	}
	return stopRequest{}, record.NotFound.Errorf("no agent of a run in this clone is at work on task %d", id)
}
