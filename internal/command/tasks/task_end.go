package tasks

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func taskEndCommands() []*command.Command {
	return []*command.Command{
		command.Operation(command.Spec{
			Path: "task done", Effect: command.Decide, Summary: "Finish tasks in one step",
			Help: "Only in a plan whose review is none, such as the inbox. " +
				"Their gates must have passed; `task verify --transition done` runs them and finishes one. " +
				"With --commit it takes one task in any plan, and runs its gates on that commit's files; " +
				"a task that needs a review is then handed off.",
			Example: "stint task done 3\n" + `stint task done 3 --commit HEAD --changelog "fixed: the login"`,
		}, finishTasks),
		command.Define(command.Spec{
			Path: "task abandon", Effect: command.Decide, Summary: "Give tasks up",
			Help: "That neither satisfies a dependency nor rolls its phase up, " +
				"so meta.waiting names what now waits and how to free it.",
			Example: `stint task abandon 2 --reason "the API went away"` + "\nstint task abandon 2 --duplicate-of 1",
		}, abandonTasks),
		command.Define(command.Spec{
			Path: "task delete", Effect: command.Write, Destructive: true,
			Summary: "Delete tasks with their edges, notes and links",
			Example: "stint task delete 2",
		}, deleteTasks),
	}
}

// standingFlags say whose tasks a call may end.
type standingFlags struct {
	Agent string `in:"agent,actor" help:"the holder; the default is the actor"`
	Admin bool   `in:"admin" help:"do it whoever holds the task"`
}

type taskDoneInput struct {
	selection
	standingFlags
	Reason string `in:"reason,file" help:"a note to leave on each"`

	Commit    *string `in:"commit" help:"the commit, or the range A..B, that is the task's work"`
	Changelog *string `in:"changelog" needs:"commit" help:"its line in the changelog, as SECTION: TEXT"`
	input.RunFlags
}

func finishCommitted(c *command.Call, ws *land.Workspace, in *taskDoneInput) (changedTasks, error) {
	if in.isBatch() {
		return nil, record.Usage.Errorf("--commit takes one task")
	}
	revision, err := input.NonEmpty("--commit", in.Commit)
	if err != nil {
		return nil, err
	}
	id := in.IDs[0]
	c.Meta.DryRun = in.DryRun
	return ws.FinishCommitted(land.CommittedFinishing{
		Task: id, Revision: revision, Standing: workflow.Standing(in.standingFlags), DryRun: in.DryRun,
		Limits: in.Limits(),
		Edit: func(tx *workflow.Tx) error {
			if _, err := tx.UpdateTask(id, record.TaskEdit{Changelog: in.Changelog}); err != nil {
				return err
			}
			return tx.Explain(id, record.Done, in.Reason)
		},
	})
}

func finishTasks(c *command.Call, ws *land.Workspace, in *taskDoneInput) (changedTasks, error) {
	if err := in.check(c); err != nil {
		return nil, err
	}
	if in.Commit != nil {
		return finishCommitted(c, ws, in)
	}
	order := land.Finishing{Tasks: in.IDs, Standing: workflow.Standing(in.standingFlags), Reason: in.Reason, DryRun: in.DryRun}
	if in.isBatch() {
		ids, err := command.View(c, func(v *workflow.View) ([]record.TaskID, error) { return in.unfinished(c, v) })
		if err != nil {
			return nil, err
		}
		order.Tasks = ids
	}
	c.Meta.DryRun = in.DryRun
	done, err := ws.Finish(order)
	switch {
	case err != nil:
		return nil, err
	case in.isBatch():
		return linesOf(lists.Map(done, func(t record.TaskDetail) *record.Task { return t.Task })), nil
	}
	return done[0], nil
}

type taskAbandonInput struct {
	selection
	Reason *string `in:"reason,file" help:"why; it is required, except for a duplicate"`
	duplicateFlag
}

func abandonTasks(c *command.Call, in *taskAbandonInput) (changedTasks, error) {
	duplicate := in.DuplicateOf != nil && *in.DuplicateOf != 0
	if in.Reason == nil && !duplicate {
		return nil, command.MissingParam("--reason")
	}
	var reason string
	record.Assign(&reason, in.Reason)
	return in.apply(c, batch{verb: "abandon", ends: true, rule: func(tx *workflow.Tx, id record.TaskID) (*record.Task, error) {
		if duplicate {
			return tx.MarkDuplicate(id, *in.DuplicateOf, reason)
		}
		return tx.Abandon(id, reason)
	}})
}

type taskDeleteInput struct {
	selection
	standingFlags
}

func deleteTasks(c *command.Call, in *taskDeleteInput) (changedTasks, error) {
	return in.apply(c, batch{verb: "delete", rule: func(tx *workflow.Tx, id record.TaskID) (*record.Task, error) {
		tx.ActFor(workflow.Standing(in.standingFlags))
		return tx.DeleteTask(id)
	}})
}
