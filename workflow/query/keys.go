package query

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A key is what stands before a colon.
type key struct {
	names []string // its own name first
	// read returns the condition for one of its values.
	read func(*Query, value) (condition, error)
}

func keys() []key {
	return []key{
		{[]string{"is", "state"}, (*Query).is},
		{[]string{"has"}, (*Query).has},
		{[]string{"no"}, (*Query).no},
		{[]string{"label", "labels"}, (*Query).label},
		{[]string{"assignee"}, nameKey(state.AssigneeColumn)},
		{[]string{"holder"}, nameKey(state.HolderColumn)},
		{[]string{"creator", "author"}, nameKey(state.CreatorColumn)},
		{[]string{"status"}, (*Query).status},
		{[]string{"type"}, (*Query).taskType},
		{[]string{"role"}, (*Query).role},
		{[]string{"priority"}, rangeKey(state.PriorityColumn, (*Query).prioritySpan)},
		{[]string{"estimate"}, rangeKey(state.EstimateColumn, (*Query).estimateSpan)},
		{[]string{"due"}, rangeKey(state.DueColumn, (*Query).daySpan)},
		{[]string{"created"}, rangeKey(state.CreatedColumn, (*Query).pastSpan)},
		{[]string{"updated"}, rangeKey(state.UpdatedColumn, (*Query).pastSpan)},
		{[]string{"closed"}, rangeKey(state.ClosedColumn, (*Query).pastSpan)},
		{[]string{"plan"}, (*Query).inPlan},
		{[]string{"phase", "sprint"}, (*Query).inPhase},
		{[]string{"parent"}, (*Query).parent},
		{[]string{"key"}, (*Query).keyed},
		{[]string{"id"}, (*Query).numbered},
		{[]string{"title"}, (*Query).titled},
	}
}

func keyNames() (names []string) {
	for _, k := range keys() {
		names = append(names, k.names...)
	}
	return append(names, "sort", "saved")
}

func (q *Query) titled(v value) (condition, error) { return inTitle(v), nil }

func statusIn(statuses ...record.TaskStatus) condition {
	return cellIn(state.StatusColumn, lists.Map(statuses, func(s record.TaskStatus) string { return string(s) })...)
}

// choice returns the form of a value in which the fixed words are written.
func (v value) choice() string { return strings.ReplaceAll(record.Normalize(v.text), "-", "_") }

func (q *Query) status(v value) (condition, error) {
	statuses := append([]string{"open", "closed"}, record.Todo.Choices()...)
	if !slices.Contains(statuses, v.choice()) {
		return condition{}, v.unknown("status", statuses)
	}
	return q.is(v)
}

func (q *Query) role(v value) (condition, error) {
	if roles := record.Developer.Choices(); !slices.Contains(roles, v.choice()) {
		return condition{}, v.unknown("role", roles)
	}
	return cellIn(state.RoleColumn, v.choice()), nil
}

func (q *Query) inPlan(v value) (condition, error) {
	if v.text == "*" {
		return allOf(), nil
	}
	id, err := q.view.FindPlan(v.text)
	if err != nil {
		slugs := lists.Map(slices.Collect(q.view.Plans()), func(p record.PlanRow) string { return p.Slug })
		return condition{}, v.unknown("plan", slugs)
	}
	return cellIn(state.PlanColumn, state.NumberCell(id)), nil
}

const currentSprint = "@current"

// PhasesCalled lists the phases of a plan, or of all if it is zero, that have a title in any letter case.
// For @current it lists the sprints that are under way.
func PhasesCalled(v *state.View, plan record.PlanID, name string) []record.PhaseID {
	today := record.DateOf(v.Now())
	return phasesWhere(v, plan, func(p record.PhaseRow) bool {
		if !strings.EqualFold(name, currentSprint) {
			return strings.EqualFold(p.Title, name)
		}
		owner, _ := v.LookupPlan(p.PlanID)
		return p.Covers(today) && !owner.Status.Ended()
	})
}

func phasesWhere(v *state.View, plan record.PlanID, test func(record.PhaseRow) bool) (ids []record.PhaseID) {
	for phase := range v.Phases(plan) {
		if test(phase) {
			ids = append(ids, phase.ID)
		}
	}
	return ids
}

// inPhase takes an id, a title or @current.
func (q *Query) inPhase(v value) (condition, error) {
	if id, err := strconv.ParseInt(v.text, 10, 64); err == nil && !v.literal {
		if _, exists := q.view.LookupPhase(record.PhaseID(id)); !exists {
			return condition{}, errorAt(v.column, "phase %d does not exist", id)
		}
		return cellIn(state.PhaseColumn, state.NumberCell(id)), nil
	}
	ids := PhasesCalled(q.view, 0, v.text)
	switch {
	case len(ids) > 0:
	case strings.EqualFold(v.text, currentSprint):
		q.notice("no sprint is under way today; a phase's --start and --end make it one")
	default:
		titles := lists.Map(lists.Collect(q.view.Phases(0)), func(p record.PhaseRow) string { return record.Gist(p.Title) })
		return condition{}, v.unknown("phase", append([]string{currentSprint}, titles...))
	}
	return inPhases(ids), nil
}

func inPhases(ids []record.PhaseID) condition {
	cells := lists.SortedSet(lists.Map(ids, state.NumberCell))
	return cellIs(state.PhaseColumn, func(cell string) bool { return lists.HasSorted(cells, cell) })
}

// parent takes an id or a key.
func (q *Query) parent(v value) (condition, error) {
	parents := q.view.TasksKeyed(v.text)
	if id, ok := taskNumber(v.text); ok && q.view.Has(record.Owner{Task: id}) && id != 0 {
		parents = []record.TaskID{id}
	}
	if len(parents) == 0 {
		return condition{}, errorAt(v.column, "no task has the id or the key %.40q", v.text)
	}
	return cellIn(state.ParentColumn, lists.Map(parents, state.NumberCell)...), nil
}

func (q *Query) keyed(v value) (condition, error) {
	ids := q.view.TasksKeyed(v.text)
	if len(ids) == 0 {
		q.notice("no task has the key %.40q", v.text)
	}
	return idIn(ids), nil
}

func (q *Query) numbered(v value) (condition, error) {
	ids, err := readRange(v, func(v value, _ bool) (span[record.TaskID], error) {
		id, ok := taskNumber(v.text)
		if !ok {
			return span[record.TaskID]{}, errorAt(v.column, "%.40q is no id; key: finds a task by its key", v.text)
		}
		return span[record.TaskID]{first: id, last: id}, nil
	})
	return idIs(ids.contains), err
}
