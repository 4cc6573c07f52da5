package query

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// maxValues bounds the work of one query, with the saved queries that it uses.
const maxValues = 256

// A Query picks and orders the tasks of one view. It must not outlive a change.
type Query struct {
	// Notices tell of names in it that match nothing.
	Notices []string

	view    *state.View
	me      func() string
	columns *state.Columns // read on first need
	judge   *judge.Readiness

	conditions []condition
	order      []sortKey
	// plan and phase are what [Query.Within] has limited it to.
	plan  record.PlanID
	phase record.PhaseID
	// namesPlace is set by a term that says in which plans or phases to look.
	namesPlace bool

	values int
	// expanding lists the saved queries that are being read, the outermost first.
	expanding []string
	saved     record.SavedQueries // read on first need
}

// Compile reads a query. me returns who @me is. A blank query picks every task.
// A bad one gives a [record.Usage] error whose data is a [Place].
func Compile(v *state.View, source string, me func() string) (*Query, error) {
	q := newQuery(v, me)
	var err error
	q.conditions, q.order, err = q.compile(source)
	return q, err
}

// Of returns the query for a filter alone, in which @me is nobody.
func Of(v *state.View, f record.TaskFilter) *Query {
	q := newQuery(v, func() string { return "@me" })
	q.Within(f)
	return q
}

func newQuery(v *state.View, me func() string) *Query {
	return &Query{view: v, me: me, judge: judge.NewReadiness(v)}
}

// Filters reports whether the query has a condition, beyond its plan and its phase.
func (q *Query) Filters() bool { return len(q.conditions) > 0 }

// Sorts reports whether the query asks for an order.
func (q *Query) Sorts() bool { return len(q.order) > 0 }

// NamesPlace reports whether the query says in which plans or phases to look.
func (q *Query) NamesPlace() bool { return q.namesPlace }

// Plan returns the plan that [Query.Within] has limited the query to, or zero.
func (q *Query) Plan() record.PlanID { return q.plan }

// Within narrows the query to the tasks that a filter picks.
// The filter's assignee and holder are read as in a query: by name, by email or as @me.
func (q *Query) Within(f record.TaskFilter) {
	q.plan = f.Plan
	q.phase = f.Phase
	if f.Role != "" {
		q.require(cellIn(state.RoleColumn, string(f.Role)))
	}
	if len(f.Statuses) > 0 {
		q.require(statusIn(f.Statuses...))
	}
	if f.Holder != "" {
		q.require(q.named(state.HolderColumn, value{text: f.Holder}))
	}
	if f.Assignee != nil {
		q.require(q.named(state.AssigneeColumn, value{text: *f.Assignee}))
	}
	for _, label := range f.Labels {
		q.require(q.labelled(label))
	}
	// A filter's labels match in their own letter case, which the column lacks.
	rest := record.TaskFilter{Labels: f.Labels, FieldFilter: f.FieldFilter}
	rest.Assignee = nil
	if len(rest.Labels) > 0 || rest.FieldFilter != (record.FieldFilter{}) {
		q.require(rowIs(rest.Matches))
	}
}

// OnlyReady narrows the query to the tasks that can be claimed. After any order of
// its own, they come as they are given out.
func (q *Query) OnlyReady() {
	q.require(q.ready())
	q.order = append(q.order,
		sortKey{column: state.PriorityColumn, descending: true}, sortKey{column: state.PositionColumn})
}

// OnlyOf narrows the query to the tasks that someone holds, did or is assigned.
func (q *Query) OnlyOf(name string) {
	is := q.sameAs(value{text: name})
	q.require(rowIs(func(row *record.TaskRow) bool { return is(row.ClaimedBy) || is(row.Assignee) }))
}

func (q *Query) require(c condition) { q.conditions = append(q.conditions, c) }

func (q *Query) notice(format string, args ...any) {
	q.Notices = append(q.Notices, fmt.Sprintf(format, args...))
}

func (q *Query) readColumns() *state.Columns {
	if q.columns == nil {
		q.columns = state.ColumnsOf(q.view)
	}
	return q.columns
}

// compile returns the conditions of a text, and its order. Its own order goes before those of saved queries.
func (q *Query) compile(source string) (conditions []condition, order []sortKey, _ error) {
	terms, err := parse(source)
	if err != nil {
		return nil, nil, err
	}
	var inherited []sortKey
	for _, t := range terms {
		q.values += len(t.values)
		if q.values > maxValues {
			return nil, nil, errorAt(t.column, "a query has at most %d values, with those of its saved queries", maxValues)
		}
		if t.key == "" && t.values[0] == (value{column: t.column, text: "AND"}) { // which a space says already
			continue
		}
		if t.key == "sort" {
			keys, err := sortKeys(t)
			if err != nil {
				return nil, nil, err
			}
			order = append(order, keys...)
			continue
		}
		part, err := q.compileTerm(t)
		if err != nil {
			return nil, nil, err
		}
		if t.negated {
			conditions = append(conditions, not(allOf(part.conditions...)))
			continue
		}
		conditions = append(conditions, part.conditions...)
		inherited = append(inherited, part.order...)
	}
	return conditions, slices.Concat(order, inherited), nil
}

// A part is what one term adds to a query. Only a saved query brings an order, or any number of conditions but one.
type part struct {
	conditions []condition
	order      []sortKey
}

func (q *Query) compileTerm(t term) (part, error) {
	switch {
	case t.namesSaved():
		return q.expandAll(t)
	case t.key == "":
		c, err := q.freeWord(t.values[0])
		return part{conditions: []condition{c}}, err
	case t.key == "limit":
		return part{}, errorAt(t.column, "limit is no key; give --limit beside the query")
	}
	all := keys()
	at := slices.IndexFunc(all, func(k key) bool { return slices.Contains(k.names, t.key) })
	if at < 0 {
		return part{}, value{column: t.column, text: t.key}.unknown("key", keyNames()).
			WithHint("to find a word with a colon in titles, put it in quotes")
	}
	// -phase:3 leaves out one phase of the active plan, and does not ask for all the other plans.
	if name := all[at].names[0]; name == "plan" || name == "phase" && !t.negated {
		q.namesPlace = true
	}
	alternatives, err := lists.MapErr(t.values, func(v value) (condition, error) { return all[at].read(q, v) })
	if err != nil {
		return part{}, err
	}
	return part{conditions: []condition{anyOf(alternatives...)}}, nil
}

// freeWord finds a text in titles, and the task that has it as its id or its key. It knows the words of other
// query languages, which as text would pick the wrong tasks in silence.
func (q *Query) freeWord(v value) (condition, error) {
	switch {
	case v.literal:
		return inTitle(v), nil
	case v.text == "OR":
		return condition{}, errorAt(v.column, "there is no OR; commas mean any of, as in label:api,ui")
	case v.text == "NOT":
		return condition{}, errorAt(v.column, "there is no NOT; a - negates a term, as in -label:api")
	case v.text[0] == '(':
		return condition{}, errorAt(v.column, "there are no parentheses; to find one in titles, put it in quotes")
	}
	ids := q.view.TasksKeyed(v.text)
	if id, ok := taskNumber(v.text); ok {
		ids = append(ids, id)
	}
	if len(ids) == 0 {
		return inTitle(v), nil
	}
	return anyOf(idIn(ids), inTitle(v)), nil
}

func inTitle(v value) condition {
	wanted := strings.ToLower(v.text)
	return cellIs(state.TitleColumn, func(title string) bool { return strings.Contains(title, wanted) })
}

func taskNumber(text string) (record.TaskID, bool) {
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "#"), 10, 62)
	return record.TaskID(n), err == nil
}
