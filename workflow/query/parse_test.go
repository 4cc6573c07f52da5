package query_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/query"
	"github.com/stint/stint/workflow/record"
)

func columnOf(err error) int {
	refusal, ok := errors.AsType[*record.Error](err)
	if !ok || refusal.Code != record.Usage {
		return 0
	}
	place, _ := refusal.Data.(query.Place)
	return place.Column
}

func TestABadQueryNamesItsColumn(t *testing.T) {
	s := newStore(t, t.TempDir())
	for _, c := range []struct {
		query  string
		column int
		says   string
	}{
		{"größe lable:api", 7, "the nearest is label"},
		{"  is:open,overdu", 11, "the nearest is overdue"},
		{"priority:>=hgih", 12, "the nearest is high"},
		{"priority:low..9", 15, "is no priority"},
		{"priority:urgent..low", 10, "write low..urgent"},
		{"priority:=>high", 10, "is no comparison"},
		{"due:<fridy", 6, "the nearest is friday"},
		{"due:2030-02-30", 5, "is no date"},
		{"closed:>7d", 9, "write -7d"},
		{"estimate:big", 10, "is no estimate"},
		{"sort:due-up", 10, "is no direction"},
		{"sort:updatd", 6, "the nearest is updated"},
		{"a -sort:due", 3, "cannot be negated"},
		{"no:asignee", 4, "the nearest is assignee"},
		{`label:"a b`, 7, "not closed"},
		{"label:a,", 9, "a value is missing"},
		{`""`, 1, "a value is missing"},
		{"a - b", 3, "what it negates"},
		{"plan:mainn", 6, "the nearest is main"},
		{"phase:99", 7, "does not exist"},
		{"parent:99", 8, "no task has"},
		{"x @nope", 3, "is no saved query"},
		{"@me", 1, "assignee:@me"},
		{strings.Repeat("é", query.MaxLength+1), query.MaxLength + 1, "at most 4096 characters"},
		{strings.Repeat("a ", 300), 513, "at most 256 values"},
	} {
		s.view(func(v *workflow.View) {
			_, err := query.Compile(v, c.query, me)
			if columnOf(err) != c.column || !strings.Contains(err.Error(), c.says) {
				t.Errorf("%.40s: got %v, want column %d and %q", c.query, err, c.column, c.says)
			}
		})
	}
}

// A merge can join two sound sets of saved queries into one that loops.
func TestSavedQueriesAreBounded(t *testing.T) {
	s := newStore(t, t.TempDir())
	saved := record.SavedQueries{"a": "@b", "b": "x @a", "wide": strings.Repeat("@leaf ", 100), "leaf": "x y z"}
	for name, text := range saved {
		s.update(func(tx *workflow.Tx) error { return tx.SetQuery(name, text) })
	}
	s.view(func(v *workflow.View) {
		for text, want := range map[string]string{"@a": "@a would use itself", "@wide": "at most 256 values"} {
			if _, err := query.Compile(v, text, me); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", text, err, want)
			}
		}
	})
}

// FuzzQuery checks that any text runs or is refused at a column of its own, and that any text can be quoted.
func FuzzQuery(f *testing.F) {
	for _, seed := range []string{
		"label:api -label:wontfix assignee:@me is:overdue priority:>=high closed:>-7d no:assignee sort:due login",
		`label:"a \"b\"",c due:today..friday estimate:*..4h id:1..3 sprint:@current plan:main @saved #1`, `- "`, "é:\xff",
	} {
		f.Add(seed)
	}
	s := newStore(f, f.TempDir())
	s.update(func(tx *workflow.Tx) error { return tx.SetQuery("saved", "is:open sort:title") })
	f.Fuzz(func(t *testing.T, text string) {
		s.t = t
		s.view(func(v *workflow.View) {
			q, err := query.Compile(v, text, me)
			if err != nil {
				if column := columnOf(err); column < 1 || column > utf8.RuneCountInString(text)+1 {
					t.Errorf("%q: %v", text, err)
				}
			} else if all, first := idsOf(q.Rows(0)), idsOf(q.Rows(1)); len(all) > 0 && !slices.Equal(all[:1], first[:1]) {
				t.Errorf("%q lists %v, but first %v", text, all, first)
			}
			if strings.TrimSpace(text) != "" && len(text) < 1000 {
				if _, err := query.Compile(v, "label:"+query.Quote(text), me); err != nil {
					t.Errorf("%q in quotes: %v", text, err)
				}
			}
		})
	})
}
