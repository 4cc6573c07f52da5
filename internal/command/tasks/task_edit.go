package tasks

import (
	"cmp"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/record"
)

func taskEditCommands() []*command.Command {
	return []*command.Command{
		command.ChangeTask(command.Spec{
			Path: "task create", Effect: command.Write, Summary: "Add a task",
			Help: "Without --phase it goes beside the task of --from or --parent, to the last phase of the plan, " +
				"or else to the inbox, a plan that needs no review.",
			Example: `stint task create "Fix the flaky test"` + "\n" +
				`stint task create --phase 2 --title "Build handlers" --scope internal/api --deps 1`,
			ForAgents: []string{"title", "description", "acceptance", "role", "priority", "scope", "labels", "type", "from", "related", "plan"},
		}, createTask),
		command.Define(command.Spec{
			Path: "task update", Effect: command.Decide, Summary: "Change tasks, or hand one off",
			Help: "Several ids or --query change many tasks in one commit, all or none. --status moves a task to review, to blocked or abandoned, and back from blocked. " +
				"Every other change of status has its own command. " +
				"A list flag replaces the list, and an empty value clears it. " +
				"Once a task has been claimed, changing its acceptance, gates or role takes --reason, " +
				"and voids its approval and evidence.",
			Example: "stint task update 1 --status review\nstint task update 1 --priority urgent --due friday\n" +
				`stint task update --query "is:open no:assignee" --add-label triage --assignee @me --dry-run`,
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
	relationFlags
	Deps          []record.TaskID `in:"deps" help:"the tasks that it waits for"`
	PhaseDeps     bool            `in:"phase-deps" help:"wait for every task now in the previous phase"`
	PhaseDepsAuto bool            `in:"phase-deps-auto" help:"also wait for tasks that are added there later"`
	From          record.TaskID   `in:"from" help:"the task during which you found it"`
}

func createTask(c *command.Call, tx *workflow.Tx, in *taskCreateInput) (t *record.Task, err error) {
	task := workflow.NewTask{
		TaskEdit: in.edit(&in.Title, record.GateEdit{Add: in.GateFlag.Gates}), Phase: in.Phase, FoundIn: in.From,
		Relations: workflow.Relations{Parent: in.Parent, Related: in.Related},
		DependsOn: in.Deps, PhaseDeps: in.PhaseDeps, FollowPhase: in.PhaseDepsAuto,
	}
	task.Inbox = in.Plan == workflow.InboxSlug && in.Phase == 0
	if c.InRun() { // in the run's plan, it would be work that no plan reviewer has seen
		task.Inbox = true
		if in.Plan != "" && in.Plan != workflow.InboxSlug {
			c.Notice("the work that an agent of stint run reports goes to the inbox")
		}
	}
	if !task.Inbox && (in.Plan != "" || in.Phase == 0 && task.Beside() == 0) {
		task.Plan, err = c.Plan(tx.View, in.Plan)
		if err != nil {
			return nil, err
		}
	}
	t, err = tx.CreateTask(task)
	if err == nil {
		tellOfAssignee(c, tx.View, in.Assignee)
	}
	return t, err
}

type taskUpdateInput struct {
	selection
	Title  *string           `in:"title" help:"the task's title"`
	Status record.TaskStatus `in:"status" help:"its new status"`
	Phase  record.PhaseID    `in:"phase" help:"the phase to move it to"`
	Plan   *string           `in:"plan" help:"the plan to move it to"`
	Before record.TaskID     `in:"before" help:"put it just before this task, in that one's phase"`
	After  record.TaskID     `in:"after" help:"put it just after this task, in that one's phase"`
	Read   *string           `in:"read" help:"the store's commit that you read; refuse to overwrite a field that has changed since"`
	taskFields
	AddLabels    []string `in:"add-label" help:"labels to add"`
	RemoveLabels []string `in:"remove-label" help:"labels to take off"`
	relationFlags
	Unrelated []record.TaskID `in:"remove-related" help:"end its relation to these tasks"`
	duplicateFlag
	input.ReplaceGatesFlags
}

type relationFlags struct {
	Parent  *record.TaskID  `in:"parent" help:"the task that it is part of"`
	Related []record.TaskID `in:"related" help:"relate it to these tasks too"`
}

type duplicateFlag struct {
	DuplicateOf *record.TaskID `in:"duplicate-of" help:"abandon it as a duplicate of this task"`
}

func (in *taskUpdateInput) place() workflow.Place {
	return workflow.Place{Task: cmp.Or(in.Before, in.After), After: in.After != 0}
}

func (in *taskUpdateInput) revision(v *workflow.View) (r workflow.Revision, err error) {
	r = workflow.Revision{
		TaskEdit:  in.edit(in.Title, in.GateEdit(in.GateFlag.Gates)),
		Relations: workflow.Relations{Parent: in.Parent, Related: in.Related, Unrelated: in.Unrelated},
		AddLabels: in.AddLabels, RemoveLabels: in.RemoveLabels, Phase: in.Phase, Status: in.Status, DuplicateOf: in.DuplicateOf,
	}
	if beside := in.place().Task; beside != 0 && r.Phase == 0 {
		row, err := v.TaskRow(beside)
		if err != nil {
			return r, err
		}
		r.Phase = row.PhaseID
	}
	if in.Plan != nil {
		r.Plan, err = v.FindPlan(*in.Plan)
	}
	return r, err
}

func (in *taskUpdateInput) revise(tx *workflow.Tx, id record.TaskID) (*record.Task, error) {
	r, err := in.revision(tx.View)
	if err != nil {
		return nil, err
	}
	return tx.Revise(id, r)
}

// readCommit resolves --read. Without that the commit is zero.
func (in *taskUpdateInput) readCommit(c *command.Call) (gitstore.ID, error) {
	name, err := input.NonEmpty("--read", in.Read)
	if err != nil || name == "" {
		return "", err
	}
	tracker, err := c.Tracker()
	if err != nil {
		return "", err
	}
	return history.Resolve(tracker, name)
}

// guard runs a change, under the condition of --read if that was given.
func (in *taskUpdateInput) guard(tx *workflow.Tx, read gitstore.ID, ids []record.TaskID, change func() error) error {
	if read == "" {
		return change()
	}
	r, err := in.revision(tx.View)
	if err != nil {
		return err
	}
	tasks, err := tx.TasksAsRead(read, ids)
	if err != nil {
		return err
	}
	return tx.UnlessOvertaken(tasks, r, change)
}

// batch revises the tasks, and then puts them in their place.
func (in *taskUpdateInput) batch(read gitstore.ID) batch {
	return batch{
		verb: "update", rule: in.revise, assignee: in.Assignee, labels: in.Labels,
		ends: in.Status == record.Abandoned || in.DuplicateOf != nil && *in.DuplicateOf != 0,
		around: func(tx *workflow.Tx, ids []record.TaskID, each func() error) error {
			if err := in.guard(tx, read, ids, each); err != nil || in.place().Task == 0 {
				return err
			}
			return tx.Reorder(ids, in.place())
		},
	}
}

func updateTask(c *command.Call, in *taskUpdateInput) (changedTasks, error) {
	if in.Before != 0 && in.After != 0 || in.place().Task != 0 && in.Seq != nil {
		return nil, record.Usage.Errorf("give only one of --before, --after and --seq")
	}
	if in.AddLabels != nil && len(in.AddLabels) == 0 {
		c.Notice(`an empty --label adds none; --labels "" clears them`)
	}
	if in.DuplicateOf != nil && in.Status != "" && in.Status != record.Abandoned {
		return nil, record.Usage.Errorf("a duplicate is abandoned, and cannot be %s", in.Status)
	}
	read, err := in.readCommit(c)
	if err != nil {
		return nil, err
	}
	update := in.batch(read)
	if in.Status != record.InReview {
		return in.apply(c, update)
	}
	if err := in.check(c); err != nil {
		return nil, err
	}
	if in.isBatch() || in.DryRun {
		return nil, record.Usage.Errorf("a hand-off is of one task, and has no dry run")
	}
	ws, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	t, err := ws.HandOff(in.IDs[0], func(tx *workflow.Tx) error {
		_, err := update.run(tx, in.IDs)
		tellStale(c, tx.Stale())
		return err
	})
	return t, err
}

type taskAmendInput struct {
	input.TaskArg
	input.ReasonFlag
	Title *string `in:"title" help:"the task's title"`
	taskFields
	ReplaceGates bool `in:"replace-gates" help:"drop the gates that --gate does not repeat"`
}
