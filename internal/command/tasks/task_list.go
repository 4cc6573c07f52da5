package tasks

import (
	"iter"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

func listCommands() []*command.Command {
	return []*command.Command{
		command.Query(command.Spec{
			Path:    "task list",
			Summary: "List tasks",
			Help: "A query is terms that must all match: label:, assignee:, holder:, creator:, status:, type:, role:, " +
				"priority:, estimate:, due:, created:, updated:, closed:, plan:, phase:, parent:, key:, id:, is:, has:, no:, " +
				"sort:, a saved @NAME, or a word of the title. A - negates a term, and commas mean any of. " +
				"Priorities, estimates and dates take >, >=, <, <= and A..B.",
			Example: "stint task list assignee:@me is:overdue sort:due\n" +
				"stint task list -q 'label:api -label:wontfix priority:>=high closed:>-7d login'\n" +
				"stint task list --plan mvp --status todo,blocked\nstint task list --fields id,title,scope",
		}, listTasks),
		command.Query(command.Spec{
			Path:    "ready",
			Summary: "List the tasks that can be claimed now",
			Help:    "The most urgent come first, then by plan, phase and seq.",
			Example: "stint ready --role developer --limit 20",
		}, listReady),
	}
}

type taskListInput struct {
	Terms []string `in:"terms,arg,whole" help:"a query, as with --query"`
	input.QueryFilter
	Phase    record.PhaseID      `in:"phase" help:"only tasks of this phase"`
	Statuses []record.TaskStatus `in:"status" help:"only tasks with one of these statuses"`
	Holder   string              `in:"holder" help:"only tasks that this agent or person holds, or @me"`
	record.FieldFilter
	input.LimitFlag
}

func listTasks(c *command.Call, v *workflow.View, in *taskListInput) (taskList, error) {
	if in.Phase != 0 {
		if _, err := v.PhaseRow(in.Phase); err != nil {
			return nil, err
		}
	}
	if len(in.Terms) > 0 {
		in.Terms = lists.Map(in.Terms, strings.TrimSpace)
		if in.Query != nil {
			in.Terms = slices.Insert(in.Terms, 0, *in.Query)
		}
		in.Query = new(strings.Join(in.Terms, " "))
	}
	if c.ForPerson && in.Query == nil && in.Statuses == nil && in.Holder == "" && in.Phase == 0 && anyFinished(v) {
		in.Query = new("is:open")
		c.Notice("--status all lists the finished tasks too")
	}
	q, err := in.Compile(c, v, record.TaskFilter{
		Phase: in.Phase, Statuses: in.Statuses, Holder: in.Holder, FieldFilter: in.FieldFilter,
	})
	if err != nil {
		return nil, err
	}
	return limitedTasks(c, v, in.Limit, q.Rows(rowsNeeded(in.Limit)))
}

func anyFinished(v *workflow.View) bool {
	counts := v.TaskCounts()
	return counts.Unfinished() < counts.Total()
}

// rowsNeeded is one more than a limit, which tells whether the list goes on.
func rowsNeeded(limit command.Limit) int {
	if limit == 0 || limit == math.MaxInt {
		return 0
	}
	return int(limit) + 1
}

type readyInput struct {
	input.QueryFilter
	input.LimitFlag
}

func listReady(c *command.Call, v *workflow.View, in *readyInput) (taskList, error) {
	q, err := in.Compile(c, v, record.TaskFilter{})
	if err != nil {
		return nil, err
	}
	if in.Text() == "" { // the queue is in this order already
		f := record.TaskFilter{Plan: q.Plan(), Role: in.Role, Labels: in.Labels}
		return limitedTasks(c, v, in.Limit, schedule.Ready(v, f))
	}
	q.OnlyReady()
	return limitedTasks(c, v, in.Limit, q.Rows(rowsNeeded(in.Limit)))
}

// A taskList is compact rows, or whole tasks if --fields asks for more than a row has.
type taskList any

func limitedTasks(
	c *command.Call, v *workflow.View, limit command.Limit, tasks iter.Seq[record.TaskRow],
) (taskList, error) {
	if c.CheckFields(reflect.TypeFor[record.TaskLine]()) != nil {
		if err := c.CheckFields(reflect.TypeFor[record.TaskDetail]()); err != nil {
			return nil, err
		}
		return details(v, command.Take(c, limit, tasks))
	}
	// Growing a long list costs more than the rest of the command, and room that stays unused costs nothing.
	room := v.TaskCounts().Total()
	if limit > 0 {
		room = min(room, int(limit))
	}
	return command.TakeInto(make([]record.TaskLine, 0, room), c, limit, func(yield func(record.TaskLine) bool) {
		tasks(func(row record.TaskRow) bool { return yield(row.TaskLine) })
	}), nil
}

func details(v *workflow.View, rows []record.TaskRow) ([]record.TaskDetail, error) {
	tasks := make([]record.TaskDetail, len(rows))
	for i, row := range rows {
		t, err := v.Task(row.ID)
		if err != nil {
			return nil, err
		}
		tasks[i] = v.Detail(t)
	}
	return tasks, nil
}
