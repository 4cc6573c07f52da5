package query

import (
	"slices"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// slots is a set of the tasks of one group.
type slots [index.StripSize]bool

func (s *slots) empty() bool { return *s == slots{} }

func (s *slots) remove(other *slots) {
	for slot, in := range other {
		s[slot] = s[slot] && !in
	}
}

// A scan stands at one group of tasks.
type scan struct {
	view    *state.View
	columns *state.Columns
	group   state.Group
}

// A condition is a test of tasks, which runs on a group at a time.
type condition struct {
	// narrow removes from a set the tasks that fail.
	narrow func(s *scan, set *slots)
	cost   cost
}

// A cost says how much a condition reads. The cheap ones run first, and leave less for the others.
type cost int

const (
	readsIDs cost = iota
	readsColumn
	readsTitles
	readsRows
)

// cellIs tests the cells of a column. The test must not keep a cell.
func cellIs(column state.Column, test func(cell string) bool) condition {
	c := condition{cost: readsColumn}
	if column == state.TitleColumn {
		c.cost = readsTitles
	}
	c.narrow = func(s *scan, set *slots) {
		for run := s.columns.Strip(column, s.group).Runs(); run.Next(); {
			if tasks := set[run.Start:run.End]; slices.Contains(tasks, true) && !test(run.Cell) {
				clear(tasks)
			}
		}
	}
	return c
}

func cellIn(column state.Column, cells ...string) condition {
	return cellIs(column, func(cell string) bool { return slices.Contains(cells, cell) })
}

func hasValue(column state.Column) condition {
	return cellIs(column, func(cell string) bool { return cell != "" })
}

func idIs(test func(record.TaskID) bool) condition {
	return condition{cost: readsIDs, narrow: func(s *scan, set *slots) {
		for slot, in := range set {
			set[slot] = in && test(s.group.Task(slot))
		}
	}}
}

func idIn(ids []record.TaskID) condition {
	ids = lists.SortedSet(ids)
	return idIs(func(id record.TaskID) bool { return lists.HasSorted(ids, id) })
}

// rowIs tests what no column holds.
func rowIs(test func(*record.TaskRow) bool) condition {
	return condition{cost: readsRows, narrow: func(s *scan, set *slots) {
		var row record.TaskRow // declared once, since it escapes to the heap
		for slot, in := range set {
			if in {
				row, in = s.view.LookupTask(s.group.Task(slot))
				set[slot] = in && test(&row)
			}
		}
	}}
}

func not(c condition) condition {
	return condition{cost: c.cost, narrow: func(s *scan, set *slots) {
		passed := *set
		c.narrow(s, &passed)
		set.remove(&passed)
	}}
}

func allOf(conditions ...condition) condition {
	if len(conditions) == 1 {
		return conditions[0]
	}
	conditions = slices.Clone(conditions)
	slices.SortStableFunc(conditions, func(a, b condition) int { return int(a.cost - b.cost) })
	all := condition{narrow: func(s *scan, set *slots) {
		for _, c := range conditions {
			if !set.empty() {
				c.narrow(s, set)
			}
		}
	}}
	if len(conditions) > 0 {
		all.cost = conditions[len(conditions)-1].cost
	}
	return all
}

func anyOf(conditions ...condition) condition {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return not(allOf(lists.Map(conditions, not)...))
}
