package query

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
)

// A sortKey orders tasks by one column.
type sortKey struct {
	column     state.Column
	descending bool
}

// byID stands for the order of ids. Every task has the same cell there, so the tie decides.
const byID = state.ExistsColumn

type sortField struct {
	name string
	// sortKey is its order without -asc or -desc.
	sortKey
}

func sortFields() []sortField {
	return []sortField{
		{"priority", sortKey{column: state.PriorityColumn, descending: true}},
		{"created", sortKey{column: state.CreatedColumn, descending: true}},
		{"updated", sortKey{column: state.UpdatedColumn, descending: true}},
		{"closed", sortKey{column: state.ClosedColumn, descending: true}},
		{"due", sortKey{column: state.DueColumn}},
		{"estimate", sortKey{column: state.EstimateColumn}},
		{"title", sortKey{column: state.TitleColumn}},
		{"assignee", sortKey{column: state.AssigneeColumn}},
		{"type", sortKey{column: state.TypeColumn}},
		{"status", sortKey{column: state.StatusColumn}},
		{"id", sortKey{column: byID}},
	}
}

func sortKeys(t term) ([]sortKey, error) {
	if t.negated {
		return nil, errorAt(t.column-1, "sort cannot be negated; add -asc or -desc to its field")
	}
	fields := sortFields()
	return lists.MapErr(t.values, func(v value) (sortKey, error) {
		name, direction, directed := strings.Cut(v.text, "-")
		at := slices.IndexFunc(fields, func(f sortField) bool { return strings.EqualFold(f.name, name) })
		if at < 0 {
			names := lists.Map(fields, func(f sortField) string { return f.name })
			return sortKey{}, value{column: v.column, text: name}.unknown("field to sort by", names)
		}
		key := fields[at].sortKey
		if !directed {
			return key, nil
		}
		key.descending = strings.EqualFold(direction, "desc")
		if !key.descending && !strings.EqualFold(direction, "asc") {
			return key, v.from(len(name)+1).unknown("direction", []string{"asc", "desc"})
		}
		return key, nil
	})
}

// compare puts the tasks without a value last, in either direction.
func (k sortKey) compare(a, b string) int {
	if k.descending || a == "" || b == "" {
		return strings.Compare(b, a)
	}
	return strings.Compare(a, b)
}

// An order is the keys that sort a list. Ids break its ties.
type order struct {
	keys []sortKey
	// newestFirst puts the higher id first, as suits a list of the latest things.
	newestFirst bool
}

// orderOf drops the keys that cannot matter. Without any, tasks come by plan, phase and seq.
func orderOf(keys []sortKey) order {
	if len(keys) == 0 {
		return order{keys: []sortKey{{column: state.PositionColumn}}}
	}
	times := []state.Column{state.CreatedColumn, state.UpdatedColumn, state.ClosedColumn}
	o := order{newestFirst: keys[0].descending && slices.Contains(times, keys[0].column)}
	for _, key := range keys {
		if key.column == byID {
			o.newestFirst = key.descending
			break
		}
		if !slices.ContainsFunc(o.keys, func(earlier sortKey) bool { return earlier.column == key.column }) {
			o.keys = append(o.keys, key)
		}
	}
	return o
}
