package query

import (
	"maps"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// SavedName returns the name of a saved query as it is stored, from how a person typed it.
func SavedName(typed string) string { return strings.TrimPrefix(record.Normalize(typed), "@") }

// expandAll reads the saved queries that a term names. Several are alternatives.
func (q *Query) expandAll(t term) (part, error) {
	namedPlace := q.namesPlace
	parts, err := lists.MapErr(t.values, q.expand)
	if err != nil {
		return part{}, err
	}
	if t.negated {
		q.namesPlace = namedPlace
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	either := anyOf(lists.Map(parts, func(p part) condition { return allOf(p.conditions...) })...)
	return part{conditions: []condition{either}}, nil
}

func (q *Query) expand(v value) (part, error) {
	if q.saved == nil {
		project, err := q.view.Project()
		if err != nil {
			return part{}, err
		}
		q.saved = project.Queries
	}
	name := SavedName(v.text)
	source, exists := q.saved[name]
	switch {
	case name == "me":
		return part{}, errorAt(v.column, "@me needs a key, as in assignee:@me")
	case !exists:
		return part{}, value{column: v.column, text: name}.unknown("saved query", q.saved.Names())
	case slices.Contains(q.expanding, name):
		return part{}, errorAt(v.column, "@%s would use itself", name)
	}
	q.expanding = append(q.expanding, name)
	conditions, order, err := q.compile(source)
	q.expanding = q.expanding[:len(q.expanding)-1]
	if record.CodeOf(err) == record.Usage {
		return part{}, errorAt(v.column, "in @%s, %s", name, strings.TrimPrefix(err.Error(), "query, "))
	}
	return part{conditions: conditions, order: order}, err
}

// CheckSaving compiles a query as if it were saved under a name, and so refuses a loop too.
func CheckSaving(v *state.View, name, source string, me func() string) (notices []string, _ error) {
	if strings.TrimSpace(source) == "" {
		return nil, errorAt(1, "a saved query must not be empty")
	}
	project, err := v.Project()
	if err != nil {
		return nil, err
	}
	q := newQuery(v, me)
	q.saved = record.SavedQueries{}
	maps.Copy(q.saved, project.Queries)
	q.saved[name] = source
	q.expanding = []string{name}
	_, _, err = q.compile(source)
	return q.Notices, err
}

// CheckDeleting refuses to delete a query that does not exist, or that another saved one uses.
func CheckDeleting(saved record.SavedQueries, name string) error {
	if _, exists := saved[name]; !exists {
		return record.NotFound.Errorf("no query is saved as %.70q", name).WithHint("stint query list")
	}
	for _, other := range saved.Names() {
		terms, _ := parse(saved[other]) // a malformed one uses none
		if other != name && slices.ContainsFunc(terms, func(t term) bool { return t.uses(name) }) {
			return record.Conflict.Errorf("@%s uses @%s", other, name).WithHint("change or delete @%s first", other)
		}
	}
	return nil
}

// namesSaved reports whether the term is saved:NAME or @NAME.
func (t term) namesSaved() bool {
	return t.key == "saved" || t.key == "" && !t.values[0].literal && strings.HasPrefix(t.values[0].text, "@")
}

func (t term) uses(name string) bool {
	return t.namesSaved() && slices.ContainsFunc(t.values, func(v value) bool { return SavedName(v.text) == name })
}
