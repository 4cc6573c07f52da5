package tasks

import (
	"cmp"
	"fmt"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/render/brief"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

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
