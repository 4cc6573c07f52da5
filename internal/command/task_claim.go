package command

import (
	"reflect"
	"time"

	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

func claimCommands() []*Command {
	return []*Command{
		operation(Spec{
			Path: "task claim", Effect: Decide, Summary: "Take a task", Help: "Of any number of racing claims one wins. The others get conflict.",
			Example: "stint task claim 1 --agent dev-7",
		}, claimTask),
		Define(Spec{
			Path: "task next", Effect: Decide, Summary: "Take the best ready task",
			Help: "Tasks assigned to the agent come first, then the most urgent, then by phase and seq. One that shares a lock with a held task is skipped. " +
				"With nothing to take, the code is plan_not_approved, or not_found with data.reason no_tasks_for_role, all_blocked, all_claimed or all_done.",
			Example: "stint task next --role developer --agent dev-7 --with-context\nstint task next --agents dev-a,dev-b --wait 10m",
		}, nextTask),
		changeTask(Spec{Path: "task release", Effect: Decide, Summary: "Give a task back", Example: "stint task release 1 --agent dev-7"},
			func(_ *Call, tx *workflow.Tx, in *releaseInput) (*record.Task, error) {
				return tx.Release(in.ID, in.Agent, in.Admin)
			}),
		changeTask(Spec{
			Path: "task heartbeat", Effect: Write, Summary: "Tell that a task's holder is alive", Help: "Any other change by the holder does so too.",
			Example: "stint task heartbeat 1 --agent dev-7",
		}, func(_ *Call, tx *workflow.Tx, in *holderInput) (*record.Task, error) {
			return tx.Heartbeat(in.ID, in.Agent)
		}),
		change(Spec{
			Path: "task reclaim", Effect: Decide, Summary: "Free the claims of silent agents", Help: "A task in review is never reclaimed.",
			Example: "stint task reclaim --ttl 10m",
		}, reclaim),
	}
}

type agentFlag struct {
	Agent string `in:"agent,actor" help:"the holder; the default is the actor"`
}

type holderInput struct {
	taskArg
	agentFlag
}

func claimTask(c *Call, ws *land.Workspace, in *holderInput) (task record.TaskDetail, err error) {
	err = ws.Claim(func(tx *workflow.Tx) error {
		t, err := tx.Claim(in.ID, in.Agent)
		task, err = detail(tx.View, t, err)
		return err
	})
	if err != nil {
		return task, err
	}
	c.Claims.Add(task.Task)
	return task, nil
}

type releaseInput struct {
	holderInput
	Admin bool `in:"admin" help:"release it whoever holds it"`
}

type reclaimInput struct {
	TTL time.Duration `in:"ttl" default:"10m" help:"how long a holder may be silent"`
}

func reclaim(_ *Call, tx *workflow.Tx, in *reclaimInput) (freed []record.TaskDetail, _ error) {
	tasks, err := tx.Reclaim(in.TTL)
	for _, t := range tasks {
		freed = append(freed, tx.Detail(t))
	}
	return freed, err
}

type taskNextInput struct {
	workFilter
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
func nextTask(c *Call, in *taskNextInput) (any, error) {
	if in.Agent != "" && in.Agents != nil {
		return nil, record.Usage.Errorf("give --agent or --agents, not both")
	}
	if in.Agents != nil && len(in.Agents) == 0 {
		return nil, errRequired("a name in --agents")
	}
	if err := c.checkFields(reflect.TypeFor[claimedTask]()); err != nil {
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
func (in *taskNextInput) await(c *Call, refusal error) (claimed []claimedTask, _ error) {
	_, err := c.poll(waitInterval, in.Wait, func() (bool, error) {
		_, refusal = view(c, func(v *workflow.View) (record.TaskID, error) {
			f, err := c.filter(v, in.workFilter)
			if err != nil {
				return 0, err
			}
			return schedule.NextFor(v, f, "")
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

func (in *taskNextInput) claim(c *Call) (claimed []claimedTask, _ error) {
	agents := in.Agents
	if agents == nil {
		agents = []string{in.Agent}
	}
	ws, err := c.workspace()
	if err != nil {
		return nil, err
	}
	err = ws.Claim(func(tx *workflow.Tx) error {
		f, err := c.filter(tx.View, in.workFilter)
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
			claimed[i].Context, err = c.context(tx.View, t.ID)
			if err != nil {
				return err
			}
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
