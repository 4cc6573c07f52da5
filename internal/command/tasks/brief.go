package tasks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/render/brief"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func briefCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path: "task brief", Effect: command.Read, Summary: "Print a prompt that hands a task to an agent",
			Help: "It stays under 16,000 characters, unless the task's own text is longer, " +
				"and says what it left out. --actor names the agent.",
			Example: "stint task brief 2 --role reviewer --actor rev-1",
		}, briefTask),
		command.Define(command.Spec{
			Path: "phase brief", Effect: command.Read, Summary: "Print a prompt for a phase's reviewer",
			Help:    "It has the phase's criteria and its combined diff. --actor names the agent.",
			Example: "stint phase brief 1 --actor rev-1",
		}, briefPhase),
		command.Define(command.Spec{
			Path: "plan brief", Effect: command.Read, Summary: "Print a prompt for a planner or a plan reviewer",
			Help:    "It has the goal, the plan, and the reasons for its last rejection. --actor names the agent.",
			Example: "stint plan brief mvp --role planner\nstint plan brief mvp --role plan-reviewer",
		}, briefPlan),
	}
}

type taskBriefInput struct {
	input.TaskArg
	Role record.Role `in:"role" help:"the hat to wear; the default is the task's role"`
}

func briefTask(c *command.Call, in *taskBriefInput) (command.Text, error) {
	t, err := command.View(c, func(v *workflow.View) (*record.Task, error) { return v.Task(in.ID) })
	if err != nil {
		return "", err
	}
	role := cmp.Or(in.Role, t.Role)
	judges := role == record.Reviewer && (t.Role != record.Reviewer || t.Frozen())
	o := brief.Order{Role: record.AgentRole(role), Subject: record.Owner{Task: t.ID}, Holder: !judges, Actor: c.Actor}
	if o.Holder {
		o.Worktree = worktreeOf(c, t)
	}
	if o.Holder && role == t.Role {
		o.Actor = cmp.Or(o.Actor, t.ClaimedBy, t.Assignee)
	}
	o.Actor = cmp.Or(o.Actor, fmt.Sprintf("%s-%d", role, t.ID))
	if !o.Holder && c.Actor == "" && t.WroteIt(o.Actor) {
		o.Actor = "second-" + o.Actor
	}
	return writeBrief(c, o)
}

func briefPhase(c *command.Call, in *input.PhaseArg) (command.Text, error) {
	return writeBrief(c, brief.Order{
		Role:    record.ReviewerAgent,
		Subject: record.Owner{Phase: in.ID},
		Actor:   cmp.Or(c.Actor, fmt.Sprintf("reviewer-phase-%d", in.ID)),
	})
}

// A planRole is the role of an agent that works on a plan as a whole.
type planRole record.AgentRole

// Choices lists the values.
func (planRole) Choices() []string {
	return []string{string(record.PlannerAgent), string(record.PlanReviewerAgent)}
}

type planBriefInput struct {
	input.OptionalPlanArg
	Role        planRole `in:"role,required" help:"the hat to wear"`
	Perspective string   `in:"perspective" help:"a plan reviewer's; the default is the first with no verdict"`
}

func briefPlan(c *command.Call, in *planBriefInput) (command.Text, error) {
	plan, err := command.View(c, func(v *workflow.View) (*record.Plan, error) {
		id, err := c.RequirePlan(v, in.Plan)
		if err != nil {
			return nil, err
		}
		return v.Plan(id)
	})
	if err != nil {
		return "", err
	}
	o := brief.Order{Role: record.AgentRole(in.Role), Subject: record.Owner{Plan: plan.ID}}
	if o.Role == record.PlannerAgent {
		if in.Perspective != "" {
			return "", record.Usage.Errorf("only a plan reviewer has a perspective")
		}
		o.Actor = cmp.Or(c.Actor, "planner")
		return writeBrief(c, o)
	}
	o.Perspective, err = perspectiveOf(plan, in.Perspective)
	if err != nil {
		return "", err
	}
	o.Actor = cmp.Or(c.Actor, "plan-"+cmp.Or(o.Perspective, "reviewer"))
	return writeBrief(c, o)
}

// perspectiveOf returns the perspective of that name, or without one the first that has given no verdict.
func perspectiveOf(plan *record.Plan, name string) (string, error) {
	for _, row := range plan.Matrix() {
		if strings.EqualFold(row.Perspective, name) || name == "" && row.Verdict == record.Pending {
			return row.Perspective, nil
		}
	}
	if name == "" && len(plan.ReviewPerspectives) == 0 {
		return "", nil
	}
	return "", record.Invalid.Errorf("give --perspective one of those of plan %s: %s",
		plan.Slug, cmp.Or(record.List(plan.ReviewPerspectives), "it has none"))
}

func writeBrief(c *command.Call, o brief.Order) (command.Text, error) {
	source := brief.Source{View: func(read func(*workflow.View) error) error {
		_, err := command.View(c, func(v *workflow.View) (struct{}, error) { return struct{}{}, read(v) })
		return err
	}}
	// Outside a repository, a brief does without diffs and paths.
	source.Code, _ = c.Workspace()
	source.Root, _ = c.WorkTree()
	prompt, err := source.Write(o)
	return command.Text(prompt), err
}
