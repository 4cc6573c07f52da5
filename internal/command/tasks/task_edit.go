package tasks

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func taskEditCommands() []*command.Command {
	return []*command.Command{
		command.ChangeTask(command.Spec{
			Path: "task create", Effect: command.Write, Summary: "Add a task",
			Help: "Without --phase it goes beside the task of --from, to the last phase of the plan, " +
				"or else to the inbox, a plan that needs no review.",
			Example: `stint task create "Fix the flaky test"` + "\n" +
				`stint task create --phase 2 --title "Build handlers" --scope internal/api --deps 1`,
			ForAgents: []string{"title", "description", "acceptance", "role", "priority", "scope", "labels", "from", "plan"},
		}, createTask),
		command.Define(command.Spec{
			Path: "task update", Effect: command.Decide, Summary: "Change a task, or hand it off",
			Help: "--status moves a task to review, to blocked or abandoned, and back from blocked. " +
				"Every other change of status has its own command. " +
				"A list flag replaces the list, and an empty value clears it. " +
				"Once a task has been claimed, changing its acceptance, gates or role takes --reason, " +
				"and voids its approval and evidence.",
			Example:   "stint task update 1 --status review\nstint task update 1 --priority 2 --labels api,auth",
			ForAgents: []string{"id", "changelog"},
		}, updateTask),
		command.ChangeTask(command.Spec{
			Path: "task amend", Effect: command.Decide, Summary: "Correct a task, with the reason in the audit log",
			Example: `stint task amend 1 --reason "missed a table" --description "users, sessions, audit_log"`,
		}, func(c *command.Call, tx *workflow.Tx, in *taskAmendInput) (*record.Task, error) {
			t, err := tx.AmendTask(in.ID,
				in.edit(in.Title, record.GateEdit{Add: in.GateFlag.Gates, Replace: in.ReplaceGates}), in.Reason)
			tellStale(c, tx.Stale())
			return t, err
		}),
		command.ChangeTask(command.Spec{
			Path: "task abandon", Effect: command.Decide, Summary: "Give a task up",
			Help: "That neither satisfies a dependency nor rolls its phase up, " +
				"so meta.waiting names what now waits and how to free it.",
			Example: `stint task abandon 2 --reason "the API went away"`,
		}, func(c *command.Call, tx *workflow.Tx, in *taskAbandonInput) (*record.Task, error) {
			t, err := tx.Abandon(in.ID, in.Reason)
			if err != nil {
				return nil, err
			}
			c.Meta.Waiting, err = insight.LeftWaiting(tx.View, t)
			return t, err
		}),
		command.ChangeTask(command.Spec{
			Path:        "task delete",
			Effect:      command.Write,
			Destructive: true,
			Summary:     "Delete a task with its edges, notes and links",
			Example:     "stint task delete 2",
		}, func(_ *command.Call, tx *workflow.Tx, in *input.TaskArg) (*record.Task, error) {
			return tx.DeleteTask(in.ID)
		}),
	}
}

// taskFields are the flags that are declared on [record.Task], and --gate.
type taskFields struct {
	record.TaskEdit
	input.GateFlag
}

func (f *taskFields) edit(title *string, gates record.GateEdit) record.TaskEdit {
	edit := f.TaskEdit
	edit.Title = title
	edit.Gates = gates
	return edit
}

type taskCreateInput struct {
	Title string         `in:"title,arg,flag,required" help:"the task's title"`
	Phase record.PhaseID `in:"phase" help:"its phase"`
	input.PlanFlag
	taskFields
	Deps          []record.TaskID `in:"deps" help:"the tasks that it waits for"`
	PhaseDeps     bool            `in:"phase-deps" help:"wait for every task now in the previous phase"`
	PhaseDepsAuto bool            `in:"phase-deps-auto" help:"also wait for tasks that are added there later"`
	From          record.TaskID   `in:"from" help:"the task during which you found it"`
}

func createTask(c *command.Call, tx *workflow.Tx, in *taskCreateInput) (t *record.Task, err error) {
	task := workflow.NewTask{
		TaskEdit: in.edit(&in.Title, record.GateEdit{Add: in.GateFlag.Gates}), Phase: in.Phase, FoundIn: in.From,
		DependsOn: in.Deps, PhaseDeps: in.PhaseDeps, FollowPhase: in.PhaseDepsAuto,
	}
	task.Inbox = in.Plan == workflow.InboxSlug && in.Phase == 0
	if c.InRun() { // in the run's plan, it would be work that no plan reviewer has seen
		task.Inbox = true
		if in.Plan != "" && in.Plan != workflow.InboxSlug {
			c.Notice("the work that an agent of stint run reports goes to the inbox")
		}
	}
	if !task.Inbox && (in.Plan != "" || in.Phase == 0 && in.From == 0) {
		task.Plan, err = c.Plan(tx.View, in.Plan)
		if err != nil {
			return nil, err
		}
	}
	return tx.CreateTask(task)
}

type taskUpdateInput struct {
	input.TaskArg
	Title  *string           `in:"title" help:"the task's title"`
	Status record.TaskStatus `in:"status" help:"its new status"`
	Phase  record.PhaseID    `in:"phase" help:"the phase to move it to"`
	taskFields
	input.ReplaceGatesFlags
}

func updateTask(c *command.Call, in *taskUpdateInput) (record.TaskDetail, error) {
	edit := func(tx *workflow.Tx) error {
		err := tx.MoveAndUpdateTask(in.ID, in.Phase, in.edit(in.Title, in.GateEdit(in.GateFlag.Gates)))
		tellStale(c, tx.Stale())
		return err
	}
	if in.Status == record.InReview {
		ws, err := c.Workspace()
		if err != nil {
			return record.TaskDetail{}, err
		}
		return ws.HandOff(in.ID, edit)
	}
	return command.Update(c, func(tx *workflow.Tx) (record.TaskDetail, error) {
		if err := edit(tx); err != nil {
			return record.TaskDetail{}, err
		}
		t, err := tx.Task(in.ID)
		if err != nil || in.Status == "" {
			return command.Detail(tx.View, t, err)
		}
		t, err = tx.SetStatus(in.ID, in.Status)
		if err != nil {
			return record.TaskDetail{}, err
		}
		if t.Status == record.Abandoned {
			c.Meta.Waiting, err = insight.LeftWaiting(tx.View, t)
		}
		return command.Detail(tx.View, t, err)
	})
}

func tellStale(c *command.Call, stale workflow.Stale) {
	if len(stale.Tasks) > 0 {
		c.Meta.Stale = &stale
		c.Notice("the testers' work is stale, and they are back at it: tasks %s", record.List(stale.Tasks))
	}
	if len(stale.PhaseReviews) > 0 {
		c.Meta.Stale = &stale
		c.Notice("the review of phase %s is stale, and must be done again", record.List(stale.PhaseReviews))
	}
}

type taskAmendInput struct {
	input.TaskArg
	input.ReasonFlag
	Title *string `in:"title" help:"the task's title"`
	taskFields
	ReplaceGates bool `in:"replace-gates" help:"drop the gates that --gate does not repeat"`
}

type taskAbandonInput struct {
	input.TaskArg
	input.ReasonFlag
}
