package query

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

func nameKey(column state.Column) func(*Query, value) (condition, error) {
	return func(q *Query, v value) (condition, error) { return q.named(column, v), nil }
}

func (v value) isMe() bool { return !v.literal && strings.EqualFold(v.text, "@me") }

// sameAs returns the test for a name. A person has a name and an email, in any letter case,
// and an agent has only its exact name.
func (q *Query) sameAs(v value) func(name string) bool {
	wanted := v.text
	if v.isMe() {
		wanted = q.me()
	}
	person, isPerson := q.view.Person(wanted)
	if !isPerson {
		return func(name string) bool { return name == wanted }
	}
	known := map[string]bool{}
	return func(name string) bool {
		same, seen := known[name]
		if !seen {
			other, _ := q.view.Person(name)
			same = other == person
			known[strings.Clone(name)] = same
		}
		return same
	}
}

// named returns the condition that a column names someone, and gives a notice if nobody has that name.
func (q *Query) named(column state.Column, v value) condition {
	if v.text != "" && !v.isMe() && !q.view.IsPerson(v.text) {
		q.noticeUnknown("nobody is called", v.text, q.knownNames(column))
	}
	return cellIs(column, q.sameAs(v))
}

// knownNames yields the names in tasks and in the roster, from one column first.
func (q *Query) knownNames(first state.Column) iter.Seq[string] {
	others := lists.Without([]state.Column{state.AssigneeColumn, state.HolderColumn, state.CreatorColumn}, first)
	return func(yield func(string) bool) {
		for name := range q.cells(append([]state.Column{first}, others...)...) {
			if !yield(name) {
				return
			}
		}
		roster, _ := q.view.Agents("") // without it a notice only suggests less
		for _, agent := range roster {
			if !yield(agent.ID) || agent.Email != "" && !yield(agent.Email) {
				return
			}
		}
	}
}

func (q *Query) label(v value) (condition, error) { return q.labelled(v.text), nil }

func (q *Query) labelled(label string) condition {
	label = strings.ToLower(label)
	q.noticeUnknown("no task has the label", label, func(yield func(string) bool) {
		for cell := range q.cells(state.LabelsColumn) {
			for known := range strings.SplitSeq(cell, state.LabelMark) {
				if known != "" && !yield(known) {
					return
				}
			}
		}
	})
	marked := state.LabelMark + label + state.LabelMark
	return cellIs(state.LabelsColumn, func(cell string) bool { return strings.Contains(cell, marked) })
}

func (q *Query) taskType(v value) (condition, error) {
	wanted := record.Normalize(v.text)
	q.noticeUnknown("no task has the type", wanted, q.cells(state.TypeColumn))
	return cellIn(state.TypeColumn, wanted), nil
}

// cells yields the values in some columns, with repeats. Each is valid only until the next.
func (q *Query) cells(columns ...state.Column) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, column := range columns {
			for _, group := range q.readColumns().Groups {
				for run := q.columns.Strip(column, group).Runs(); run.Next(); {
					if run.Cell != "" && !yield(run.Cell) {
						return
					}
				}
			}
		}
	}
}

// noticeUnknown gives a notice, with the nearest name, unless a name is among the known ones.
func (q *Query) noticeUnknown(complaint, name string, known iter.Seq[string]) {
	const mostCompared = 2000
	others := map[string]bool{}
	for other := range known {
		if other == name {
			return
		}
		if len(others) < mostCompared && !others[other] {
			others[strings.Clone(other)] = true
		}
	}
	if nearest, ok := nearestTo(name, slices.Sorted(maps.Keys(others))); ok {
		q.notice("%s %.60q; the nearest is %q", complaint, name, nearest)
	} else {
		q.notice("%s %.60q", complaint, name)
	}
}
