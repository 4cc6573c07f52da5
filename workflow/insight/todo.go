package insight

import (
	"cmp"
	"slices"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/attention"
	"github.com/stint/stint/workflow/query"
	"github.com/stint/stint/workflow/record"
)

// A Todo is what needs one person. Each list has its first few, and each total counts them all.
type Todo struct {
	Actor string `json:"actor"`
	// Overdue and Assigned divide the unfinished tasks that the actor holds or is assigned.
	Overdue       []record.TaskLine `json:"overdue"`
	OverdueTotal  int               `json:"overdue_total"`
	Assigned      []record.TaskLine `json:"assigned"`
	AssignedTotal int               `json:"assigned_total"`
	// Waiting is what will not move until some person acts.
	Waiting      []Waiting `json:"waiting"`
	WaitingTotal int       `json:"waiting_total"`
	// OpenTasks counts everybody's unfinished tasks.
	OpenTasks int `json:"open_tasks"`
}

// Waiting is a concern with its kind.
type Waiting struct {
	Kind attention.Kind `json:"kind"`
	attention.Concern
}

// TodoOf lists what needs an actor, with at most limit in each list unless that is zero.
// It leaves out the plans that have ended.
func TodoOf(v *workflow.View, actor string, today record.Date, limit int) (Todo, error) {
	todo := Todo{Actor: actor}
	live := map[record.PlanID]bool{}
	for plan := range v.Plans() {
		if !plan.Status.Ended() {
			live[plan.ID] = true
			todo.OpenTasks += v.PlanCounts(plan.ID, "").Unfinished()
		}
	}
	for _, terms := range []string{"is:open assignee:@me", "is:open holder:@me -assignee:@me"} {
		q, err := query.Compile(v, terms, func() string { return actor })
		if err != nil {
			return todo, err
		}
		for row := range q.Rows(0) {
			switch {
			case !live[row.PlanID]:
			case row.Overdue(today):
				todo.Overdue = append(todo.Overdue, row.TaskLine)
			default:
				todo.Assigned = append(todo.Assigned, row.TaskLine)
			}
		}
	}
	slices.SortStableFunc(todo.Overdue, byUrgency)
	slices.SortStableFunc(todo.Assigned, byUrgency)
	todo.OverdueTotal = len(todo.Overdue)
	todo.AssignedTotal = len(todo.Assigned)
	todo.Overdue = firstFew(todo.Overdue, limit)
	todo.Assigned = firstFew(todo.Assigned, limit)

	groups, err := attention.List(v, actor, limit)
	for _, group := range groups {
		todo.WaitingTotal += group.Total
		for _, concern := range group.Concerns {
			todo.Waiting = append(todo.Waiting, Waiting{group.Kind, concern})
		}
	}
	todo.Waiting = firstFew(todo.Waiting, limit)
	return todo, err
}

// byUrgency puts the earliest due day first, and then the highest priority.
func byUrgency(a, b record.TaskLine) int {
	const never = "9999-99-99"
	return cmp.Or(cmp.Compare(cmp.Or(a.Due, never), cmp.Or(b.Due, never)), cmp.Compare(b.Priority, a.Priority))
}

// firstFew never returns nil, so that an empty list is [] in JSON.
func firstFew[T any](items []T, limit int) []T {
	if limit > 0 {
		items = items[:min(len(items), limit)]
	}
	return append([]T{}, items...)
}
