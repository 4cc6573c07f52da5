package tasks

import (
	"cmp"
	"reflect"
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

func claimCommands() []*command.Command {
	return []*command.Command{
		command.Operation(command.Spec{
			Path:    "task claim",
			Effect:  command.Decide,
			Summary: "Take a task",
			Help:    "Of any number of racing claims one wins. The others get conflict.",
			Example: "stint task claim 1 --agent dev-7",
		}, claimTask),
		command.Define(command.Spec{
			Path: "task next", Effect: command.Decide, Summary: "Take the best ready task",
			Help: "Tasks assigned to the agent come first, then the most urgent, then by phase and seq. " +
				"One that is assigned to a person, or that shares a lock with a held task, is skipped. " +
				"With nothing to take, the code is plan_not_approved, or not_found with data.reason no_tasks_for_role, " +
				"all_blocked, all_claimed or all_done.",
			Example: "stint task next --role developer --agent dev-7 --with-context\n" +
				"stint task next --agents dev-a,dev-b --wait 10m",
		}, nextTask),
		command.ChangeTask(command.Spec{
			Path:    "task release",
			Effect:  command.Decide,
			Summary: "Give a task back",
			Example: "stint task release 1 --agent dev-7",
		}, func(_ *command.Call, tx *workflow.Tx, in *releaseInput) (*record.Task, error) {
			return tx.Release(in.ID, in.Agent, in.Admin)
		}),
		command.ChangeTask(command.Spec{
			Path:      "task heartbeat",
			Effect:    command.Write,
			Summary:   "Tell that a task's holder is alive",
			Help:      "So does a change to that task by its holder, or a note on it. Other writes do not.",
			Example:   "stint task heartbeat 1 --agent dev-7",
			ForAgents: []string{"id", "agent"},
		}, func(_ *command.Call, tx *workflow.Tx, in *holderInput) (*record.Task, error) {
			return tx.Heartbeat(in.ID, in.Agent)
		}),
		command.Define(command.Spec{
			Path:    "task reclaim",
			Effect:  command.Decide,
			Summary: "Free the claims of silent agents",
			Help:    "A task in review is never reclaimed, and nor is a person's. Each task of the reply says who lost it.",
			Example: "stint task reclaim --ttl 10m",
		}, reclaim),
	}
}

type agentFlag struct {
	Agent string `in:"agent,actor" help:"the holder; the default is the actor"`
}

type holderInput struct {
	input.TaskArg
	agentFlag
}

func claimTask(c *command.Call, ws *land.Workspace, in *holderInput) (task record.TaskDetail, err error) {
	err = ws.Claim(func(tx *workflow.Tx) error {
		t, err := tx.Claim(in.ID, in.Agent)
		task, err = command.Detail(tx.View, t, err)
		return err
	})
	if err != nil {
		return task, err
	}
	c.Claims.Add(task.Task)
	return task, nil
}

type releaseInput struct {
	input.TaskArg
	standingFlags
}

type reclaimInput struct {
	TTL    time.Duration `in:"ttl" default:"10m" help:"how long a holder may be silent"`
	DryRun bool          `in:"dry-run" help:"show who would lose what, and change nothing"`
}

func (in *reclaimInput) OnlyReads() bool { return in.DryRun }

func reclaim(c *command.Call, in *reclaimInput) ([]workflow.Loss, error) {
	return command.UpdateOrPreview(c, in.DryRun, func(tx *workflow.Tx) ([]workflow.Loss, error) {
		losses, err := tx.Reclaim(in.TTL)
		for row := range tx.ActiveTasks() {
			if schedule.IsSilent(tx.View, &row, in.TTL) {
				c.Notice("%s is a person, and keeps their claims; for an agent, stint agent register gives it another role", row.ClaimedBy)
			}
		}
		return losses, err
	})
}

type taskNextInput struct {
	input.WorkFilter
	agentFlag
	Agents      []string      `in:"agents" help:"take one task for each of these agents"`
	WithContext bool          `in:"with-context" help:"put each task's context inside it"`
	Wait        time.Duration `in:"wait" help:"wait this long for a task to become ready"`
}

type claimedTask struct {
	record.TaskDetail
	Context *insight.Context `json:"context,omitempty"`
}

// waitInterval is how often task next --wait looks for work.
const waitInterval = 100 * time.Millisecond

// nextTask returns one task, or with --agents a list.
func nextTask(c *command.Call, in *taskNextInput) (any, error) {
	if in.Agent != "" && in.Agents != nil {
		return nil, record.Usage.Errorf("give --agent or --agents, not both")
	}
	if in.Agents != nil && len(in.Agents) == 0 {
		return nil, command.MissingParam("a name in --agents")
	}
	if err := c.CheckFields(reflect.TypeFor[claimedTask]()); err != nil {
		return nil, err
	}
	claimed, err := in.claim(c)
	if schedule.IsIdle(err) && in.Wait != 0 {
		claimed, err = in.await(c, err)
	}
	if err != nil || in.Agents != nil {
		return claimed, err
	}
	return claimed[0], nil
}

// await looks without the write lock, and claims only once there is something to take.
func (in *taskNextInput) await(c *command.Call, refusal error) (claimed []claimedTask, _ error) {
	_, err := c.Poll(waitInterval, in.Wait, func() (bool, error) {
		_, refusal = command.View(c, func(v *workflow.View) (record.TaskID, error) {
			f, err := in.Resolve(c, v)
			if err != nil {
				return 0, err
			}
			return schedule.NextFor(v, f, cmp.Or(in.Agent, c.ActorName()))
		})
		if refusal == nil {
			claimed, refusal = in.claim(c)
		}
		return !schedule.IsIdle(refusal), nil
	})
	if err != nil {
		return nil, err
	}
	return claimed, refusal
}

func (in *taskNextInput) claim(c *command.Call) (claimed []claimedTask, _ error) {
	agents := in.Agents
	if agents == nil {
		agents = []string{in.Agent}
	}
	ws, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	err = ws.Claim(func(tx *workflow.Tx) error {
		f, err := in.Resolve(c, tx.View)
		if err != nil {
			return err
		}
		tasks, err := tx.ClaimNext(f, agents...)
		if err != nil {
			return err
		}
		claimed = make([]claimedTask, len(tasks))
		for i, t := range tasks {
			claimed[i].TaskDetail = tx.Detail(t)
			if !in.WithContext {
				continue
			}
			claimed[i].Context, err = contextOf(c, tx.View, t.ID)
			if err != nil {
				return err
			}
			claimed[i].TaskDetail = claimed[i].Context.Task // which is bounded
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, task := range claimed {
		c.Claims.Add(task.Task)
	}
	return claimed, nil
}
