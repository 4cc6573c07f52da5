package query

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// Rows yields the tasks that match, in order. A caller that stops after some number of them says so
// with needed, which makes that much quicker; zero is all.
func (q *Query) Rows(needed int) iter.Seq[record.TaskRow] {
	if !q.Filters() && !q.Sorts() {
		return q.view.Tasks(record.TaskFilter{Plan: q.plan, Phase: q.phase})
	}
	return func(yield func(record.TaskRow) bool) {
		for _, m := range q.matches(needed) {
			if row, _ := q.view.LookupTask(m.id); !yield(row) {
				return
			}
		}
	}
}

// A match is a task with its cell for each key of the order.
type match struct {
	id    record.TaskID
	cells []string
}

func (q *Query) matches(needed int) (found []match) {
	o := orderOf(q.order)
	filter := q.filter()
	s := &scan{view: q.view, columns: q.readColumns()}
	// Groups come in the order of ties, so a task that only ties with the last one found is not needed.
	groups := slices.Clone(s.columns.Groups)
	if o.newestFirst {
		slices.Reverse(groups)
	}
	var all, set slots
	for slot := range all {
		all[slot] = true
	}
	for _, s.group = range groups {
		set = all
		if needed > 0 && len(found) == needed {
			o.keepBefore(found[needed-1], s, &set)
		}
		filter.narrow(s, &set)
		if set.empty() {
			continue
		}
		found = append(found, o.read(s, &set)...)
		if needed > 0 && len(found) >= needed {
			slices.SortFunc(found, o.compare)
			found = found[:needed]
		}
	}
	slices.SortFunc(found, o.compare)
	return found
}

// filter joins all that a task must pass.
func (q *Query) filter() condition {
	conditions := []condition{hasValue(state.ExistsColumn)}
	if q.plan != 0 {
		conditions = append(conditions, cellIn(state.PlanColumn, state.NumberCell(q.plan)))
	}
	if q.phase != 0 {
		conditions = append(conditions, cellIn(state.PhaseColumn, state.NumberCell(q.phase)))
	}
	return allOf(append(conditions, q.conditions...)...)
}

func (o order) compare(a, b match) int {
	for i, key := range o.keys {
		if c := key.compare(a.cells[i], b.cells[i]); c != 0 {
			return c
		}
	}
	if o.newestFirst {
		return cmp.Compare(b.id, a.id)
	}
	return cmp.Compare(a.id, b.id)
}

// keepBefore narrows a set to the tasks whose cells put them before a match.
func (o order) keepBefore(last match, s *scan, set *slots) {
	tied := *set
	*set = slots{}
	for i, key := range o.keys {
		if tied.empty() {
			return
		}
		for run := s.columns.Strip(key.column, s.group).Runs(); run.Next(); {
			c := key.compare(run.Cell, last.cells[i])
			for slot := run.Start; slot < run.End && c != 0; slot++ {
				set[slot] = set[slot] || tied[slot] && c < 0
				tied[slot] = false
			}
		}
	}
}

// read returns the tasks of a set as matches.
func (o order) read(s *scan, set *slots) (matches []match) {
	for slot, in := range set {
		if in {
			matches = append(matches, match{id: s.group.Task(slot), cells: make([]string, len(o.keys))})
		}
	}
	for i, key := range o.keys {
		run := s.columns.Strip(key.column, s.group).Runs()
		for _, m := range matches {
			for s.group.Task(run.End) <= m.id {
				run.Next()
			}
			m.cells[i] = strings.Clone(run.Cell)
		}
	}
	return matches
}
