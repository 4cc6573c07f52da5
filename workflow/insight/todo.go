package insight

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/workflow"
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
	Kind ConcernKind `json:"kind"`
	Concern
}

// TodoOf lists what needs an actor, with at most limit in each list unless that is zero.
// It leaves out the plans that have ended.
func TodoOf(v *workflow.View, actor string, today record.Date, limit int) (Todo, error) {
	todo := Todo{Actor: actor}
	isActor := sameAs(v, actor)
	unfinished := []record.TaskStatus{record.Todo, record.InProgress, record.InReview, record.Blocked}
	for row := range v.Tasks(record.TaskFilter{Statuses: unfinished}) {
		if plan, _ := v.LookupPlan(row.PlanID); plan.Status.Ended() {
			continue
		}
		todo.OpenTasks++
		switch {
		case !isActor(row.Assignee) && !isActor(row.ClaimedBy):
		case row.Overdue(today):
			todo.Overdue = append(todo.Overdue, row.TaskLine)
		default:
			todo.Assigned = append(todo.Assigned, row.TaskLine)
		}
	}
	slices.SortStableFunc(todo.Overdue, byUrgency)
	slices.SortStableFunc(todo.Assigned, byUrgency)
	todo.OverdueTotal = len(todo.Overdue)
	todo.AssignedTotal = len(todo.Assigned)
	todo.Overdue = firstFew(todo.Overdue, limit)
	todo.Assigned = firstFew(todo.Assigned, limit)

	groups, err := Attention(v, limit)
	for _, group := range groups {
		todo.WaitingTotal += group.Total
		for _, concern := range group.Concerns {
			todo.Waiting = append(todo.Waiting, Waiting{group.Kind, concern})
		}
	}
	todo.Waiting = firstFew(todo.Waiting, limit)
	return todo, err
}

// sameAs returns a test for an actor's name, and for the other names that the roster has for that person.
func sameAs(v *workflow.View, actor string) func(name string) bool {
	person, isPerson := v.Person(actor)
	return func(name string) bool {
		if !isPerson {
			return strings.EqualFold(name, actor)
		}
		other, _ := v.Person(name)
		return other == person
	}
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
