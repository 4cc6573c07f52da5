package input

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/query"
	"github.com/stint/stint/workflow/record"
)

// QueryFlag is --query, which picks and orders tasks.
type QueryFlag struct {
	Query *string `in:"query" short:"q" help:"only tasks that match a query, such as 'label:api assignee:@me is:open'"`
}

// Text returns the query, or "" if none was given.
func (f QueryFlag) Text() string {
	if f.Query == nil {
		return ""
	}
	return strings.TrimSpace(*f.Query)
}

// Rows returns the tasks that `task list` gives for the query, in that order, up to a limit unless that is zero.
// It is for a command that changes them, so it refuses a query without a condition: a script's unset variable must not pick every task.
func (f QueryFlag) Rows(c *command.Call, v *workflow.View, limit int) ([]record.TaskRow, error) {
	q, err := f.Select(c, v, "", record.TaskFilter{})
	if err != nil {
		return nil, err
	}
	if !q.Filters() {
		return nil, record.Usage.Errorf("--query has no condition, so it would pick every task").
			WithHint("give it one, such as is:open")
	}
	return slices.Collect(q.Rows(limit)), nil
}

// Select compiles the query within what the other flags pick. plan is the value of --plan. Without that the
// active plan applies, unless the query or the filter says where to look.
func (f QueryFlag) Select(
	c *command.Call, v *workflow.View, plan string, within record.TaskFilter,
) (*query.Query, error) {
	var source string
	if f.Query != nil {
		source = *f.Query // untrimmed, since an error counts its columns
	}
	q, err := query.Compile(v, source, c.ActorName)
	if err != nil {
		return nil, err
	}
	if plan == "" && (q.NamesPlace() || within.Phase != 0) {
		plan = command.EveryPlan
	}
	within.Plan, err = c.Plan(v, plan)
	if err != nil {
		return nil, err
	}
	q.Within(within)
	for _, notice := range q.Notices {
		c.Notice("%s", notice)
	}
	return q, nil
}

// QueryFilter is [WorkFilter] and [QueryFlag] together.
type QueryFilter struct {
	WorkFilter
	QueryFlag
}

// Compile returns the query that the flags stand for, within a command's other filters.
func (f QueryFilter) Compile(c *command.Call, v *workflow.View, within record.TaskFilter) (*query.Query, error) {
	within.Role = f.Role
	within.Labels = f.Labels
	return f.Select(c, v, f.Plan, within)
}
