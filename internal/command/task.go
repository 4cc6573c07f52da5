package command

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/stint/stint/internal/render/brief"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

func taskCommands() []*Command {
	return []*Command{
		query(Spec{Path: "task list", Summary: "List tasks", Example: "stint task list --plan mvp --status todo,blocked\nstint task list --fields id,title,scope"}, listTasks),
		query(Spec{Path: "task show", Summary: "Show a task with its context", Example: "stint task show 1\nstint task show 1 --bare"}, showTask),
		query(Spec{
			Path: "context", Summary: "Show all that an agent needs around a task", Example: "stint context 2",
			Help: "That is its project, plan and phase, its siblings, what it waits for and what waits for it, its last 20 notes, and its skills and docs.",
		}, func(c *Call, v *workflow.View, in *taskArg) (*insight.Context, error) { return c.context(v, in.ID) }),
		query(Spec{
			Path: "task brief", Summary: "Print a prompt that hands a task to an agent",
			Help:    "It stays under 16,000 characters, unless the task's own text is longer, and says what it left out. --actor names the agent.",
			Example: "stint task brief 2 --role reviewer --actor rev-1",
		}, briefTask),
		query(Spec{
			Path: "ready", Summary: "List the tasks that can be claimed now", Help: "The most urgent come first, then by plan, phase and seq.",
			Example: "stint ready --role developer --limit 20",
		}, listReady),
		Define(Spec{
			Path: "task watch", Effect: Stream, Summary: "Wait until a task has a status", Help: "When the time runs out the code is conflict.",
			Example: "stint task watch 1 --until review,done --timeout 30m",
		}, watchTask),
	}
}

type taskArg struct {
	ID record.TaskID `in:"id,arg,required" help:"the task"`
}

// workFilter picks the work to give out.
type workFilter struct {
	Role record.Role `in:"role" help:"only tasks for this role"`
	planFlag
	Labels []string `in:"label" help:"only tasks with all of these labels"`
}

func (c *Call) filter(v *workflow.View, in workFilter) (record.TaskFilter, error) {
	plan, err := c.plan(v, in.Plan)
	return record.TaskFilter{Plan: plan, Role: in.Role, Labels: in.Labels}, err
}

type taskListInput struct {
	workFilter
	Phase    record.PhaseID      `in:"phase" help:"only tasks of this phase"`
	Statuses []record.TaskStatus `in:"status" help:"only tasks with one of these statuses"`
	Holder   string              `in:"holder" help:"only tasks that this agent holds"`
	Assignee string              `in:"assignee" help:"only tasks assigned to this agent"`
	limitFlag
}

func listTasks(c *Call, v *workflow.View, in *taskListInput) (taskList, error) {
	if in.Phase != 0 {
		if _, err := v.PhaseRow(in.Phase); err != nil {
			return nil, err
		}
		in.Plan = cmp.Or(in.Plan, everyPlan)
	}
	f, err := c.filter(v, in.workFilter)
	if err != nil {
		return nil, err
	}
	f.Phase = in.Phase
	f.Statuses = in.Statuses
	f.Holder = in.Holder
	f.Assignee = in.Assignee
	return c.listTasks(v, in.Limit, v.Tasks(f))
}

type readyInput struct {
	workFilter
	limitFlag
}

func listReady(c *Call, v *workflow.View, in *readyInput) (taskList, error) {
	f, err := c.filter(v, in.workFilter)
	if err != nil {
		return nil, err
	}
	return c.listTasks(v, in.Limit, schedule.Ready(v, f))
}

type taskShowInput struct {
	taskArg
	Bare bool `in:"bare" help:"show only the task"`
}

// showTask returns a context, or the task alone if --bare or --fields asks for that.
func showTask(c *Call, v *workflow.View, in *taskShowInput) (any, error) {
	if !in.Bare && c.checkFields(reflect.TypeFor[insight.Context]()) == nil {
		return c.context(v, in.ID)
	}
	t, err := v.Task(in.ID)
	return detail(v, t, err)
}

// context returns a task's context, with its skills and documents found in the work tree.
func (c *Call) context(v *workflow.View, id record.TaskID) (*insight.Context, error) {
	context, err := insight.ContextOf(v, id)
	if err != nil {
		return nil, err
	}
	c.locateBindings(context)
	return context, nil
}

type taskBriefInput struct {
	taskArg
	Role record.Role `in:"role" help:"the hat to wear; the default is the task's role"`
}

func briefTask(c *Call, v *workflow.View, in *taskBriefInput) (Text, error) {
	context, err := c.context(v, in.ID)
	if err != nil {
		return "", err
	}
	prompt := brief.Brief{Context: context, Role: in.Role, Actor: c.Actor, Worktree: c.worktreeOf(context.Task.Task)}
	return Text(prompt.Render()), nil
}

type taskWatchInput struct {
	taskArg
	Until    []record.TaskStatus `in:"until,required" help:"the statuses to wait for"`
	Timeout  time.Duration       `in:"timeout" default:"30m" help:"how long to wait"`
	Interval time.Duration       `in:"interval" default:"1s" help:"how often to look"`
}

func watchTask(c *Call, in *taskWatchInput) (task record.TaskDetail, err error) {
	if len(in.Until) == 0 {
		return task, errRequired("--until")
	}
	if c.At != "" {
		return task, record.Usage.Errorf("the past does not change, so there is nothing to watch under --at").WithHint("drop --at")
	}
	reached, err := c.poll(in.Interval, in.Timeout, func() (bool, error) {
		task, err = view(c, func(v *workflow.View) (record.TaskDetail, error) {
			t, err := v.Task(in.ID)
			return detail(v, t, err)
		})
		return err == nil && slices.Contains(in.Until, task.Status), err
	})
	if err == nil && !reached {
		err = record.Conflict.Errorf("timed out: task %d is still %s, not %s", in.ID, task.Status, record.List(in.Until)).WithData(task.Row())
	}
	return task, err
}
