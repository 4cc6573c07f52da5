package query

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

// A trait is a word that may follow is: or has:.
type trait struct {
	name      string
	condition condition
}

func findTrait(v value, noun string, traits []trait) (condition, error) {
	at := slices.IndexFunc(traits, func(t trait) bool { return t.name == v.choice() })
	if at < 0 {
		return condition{}, v.unknown(noun, lists.Map(traits, func(t trait) string { return t.name }))
	}
	return traits[at].condition, nil
}

func (q *Query) ready() condition { return allOf(statusIn(record.Todo), rowIs(q.judge.Ready)) }

func (q *Query) is(v value) (condition, error) {
	today := string(record.DateOf(q.view.Now()))
	now := state.NumberCell(q.view.Now().UnixMilli())
	closed := statusIn(record.Done, record.Abandoned)
	pastDue := cellIs(state.DueColumn, func(due string) bool { return due != "" && due < today })
	deferred := cellIs(state.DeferColumn, func(until string) bool { return until > now })
	stale := rowIs(func(row *record.TaskRow) bool { return schedule.IsStale(q.view, row, record.ClaimTTL) })
	traits := []trait{
		{"open", not(closed)},
		{"closed", closed},
		{"overdue", allOf(pastDue, not(closed))},
		{"ready", q.ready()},
		{"waiting", allOf(statusIn(record.Todo), not(rowIs(q.judge.Ready)))},
		{"claimed", hasValue(state.HolderColumn)},
		{"stale", allOf(statusIn(record.InProgress), stale)},
		{"deferred", allOf(deferred, not(closed))},
		{"duplicate", hasValue(state.DuplicateColumn)},
		{"assigned", hasValue(state.AssigneeColumn)},
		{"unassigned", not(hasValue(state.AssigneeColumn))},
	}
	for _, status := range record.Todo.Choices() {
		traits = append(traits, trait{status, statusIn(record.TaskStatus(status))})
	}
	return findTrait(v, "state", traits)
}

func (q *Query) has(v value) (condition, error) {
	if v.choice() == "sprint" { // apart from the others, since it reads every phase
		return inPhases(phasesWhere(q.view, 0, record.PhaseRow.IsSprint)), nil
	}
	return findTrait(v, "field that a task may lack", []trait{
		{"assignee", hasValue(state.AssigneeColumn)},
		{"holder", hasValue(state.HolderColumn)},
		{"creator", hasValue(state.CreatorColumn)},
		{"label", hasValue(state.LabelsColumn)},
		{"labels", hasValue(state.LabelsColumn)},
		{"type", hasValue(state.TypeColumn)},
		{"due", hasValue(state.DueColumn)},
		{"estimate", hasValue(state.EstimateColumn)},
		{"parent", hasValue(state.ParentColumn)},
		{"children", condition{cost: readsRows, narrow: idIs(q.hasChildren).narrow}},
		{"deps", rowIs(func(row *record.TaskRow) bool { return len(row.DependsOn) > 0 })},
		{"key", rowIs(func(row *record.TaskRow) bool { return row.Key != "" })},
		{name: "sprint"}, // here only to be suggested
	})
}

func (q *Query) hasChildren(id record.TaskID) bool { return len(q.view.Children(id)) > 0 }

func (q *Query) no(v value) (condition, error) {
	c, err := q.has(v)
	return not(c), err
}
