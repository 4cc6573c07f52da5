package query_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/query"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/repair"
)

// TestQueriesAgreeWithAPlainFilter edits tasks at random. Random queries must then list what a filter
// and a sort of the stored records do, both inside the change and after it.
func TestQueriesAgreeWithAPlainFilter(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3", "rapid.nofailfile": "true"} {
		if !slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-"+name) }) {
			_ = flag.Set(name, value)
		}
	}
	root := t.TempDir()
	cutShort := 0
	rapid.Check(t, func(t *rapid.T) {
		dir, _ := os.MkdirTemp(root, "") // git reports a failure
		s := newStore(t, dir)
		s.importPlan("Other", 270) // enough for three strips
		for range 6 {
			s.now = s.now.Add(time.Duration(rapid.IntRange(0, 60).Draw(t, "hours")) * time.Hour)
			s.update(func(tx *workflow.Tx) error {
				for range 60 {
					s.must(editAtRandom(t, tx))
				}
				cutShort += compareQueries(t, tx.View, 10)
				return nil
			})
			s.view(func(v *workflow.View) { cutShort += compareQueries(t, v, 40) })
		}
		if wrong, err := repair.CheckIndexes(s.tracker); err != nil || wrong != nil {
			t.Fatalf("the index differs from one built afresh: %v %v", wrong, err)
		}
	})
	if cutShort < 100 {
		t.Errorf("a limit cut only %d lists short", cutShort)
	}
}

func pick[T any](t *rapid.T, choices ...T) T {
	return choices[rapid.Uint64().Draw(t, "choice")*0x9e3779b97f4a7c15>>33%uint64(len(choices))] // evenly
}

func editAtRandom(t *rapid.T, tx *workflow.Tx) (err error) {
	row := pick(t, slices.Collect(tx.Tasks(record.TaskFilter{}))...)
	edit := record.TaskEdit{
		Title:    new(pick(t, "Fix LOGIN", "Log in again", "Änderung", "Plain")),
		Labels:   new(pick(t, []string{}, []string{"api"}, []string{"API", "ui"}, []string{"api-v2", "a b"})),
		Assignee: new(pick(t, "", "Ann", "ANN@example.com", "bot")),
		Priority: new(pick(t, record.Low, record.Normal, record.High, record.Urgent)),
		Due:      new(pick(t, "", day(tx.Now(), -2), day(tx.Now(), 0), day(tx.Now(), 3))),
		Estimate: new(pick[record.Estimate](t, "", "0", "4h", "1", "8h", "1w")),
		Type:     new(pick(t, "", "bug", "chore")),
	}
	switch action := pick(t, "edit", "edit", "edit", "create", "claim", "abandon", "delete", "move", "reorder"); {
	case action == "create":
		_, err = tx.CreateTask(workflow.NewTask{TaskEdit: edit, Inbox: true})
	case action == "reorder":
		_, err = tx.UpdatePhase(row.PhaseID, record.PhaseEdit{Seq: new(pick(t, 1, 2, 3))}, nil)
	case action == "claim" && row.Status == record.Todo:
		_, err = tx.Claim(row.ID, pick(t, "bot", "Ann"))
	case action == "abandon" && !row.Status.Finished():
		_, err = tx.Abandon(row.ID, "not needed")
	case action == "delete" && row.Status == record.Todo && row.ID > 2:
		_, err = tx.DeleteTask(row.ID)
	case action == "move" && row.Status == record.Todo && row.PhaseID == 3:
		_, err = tx.MoveTask(row.ID, 4)
	default:
		_, err = tx.UpdateTask(row.ID, edit)
	}
	if code := record.CodeOf(err); code == record.Invalid || code == record.Conflict {
		return nil // a rule refused it
	}
	return err
}

func day(now time.Time, ahead int) record.Date {
	return record.DateOf(now.Local().AddDate(0, 0, ahead))
}

// A plainTerm is a term, and what it means for a stored task.
type plainTerm struct {
	text  string
	holds func(*record.Task) bool
}

func plainTerms(now time.Time) []plainTerm {
	type task = *record.Task
	labelled := func(t task, label string) bool {
		return slices.ContainsFunc(t.Labels, func(l string) bool { return strings.EqualFold(l, label) })
	}
	hours := func(t task) float64 { h, _ := t.Estimate.Hours(); return h }
	today := day(now, 0)
	return []plainTerm{
		{"label:api", func(t task) bool { return labelled(t, "api") }},
		{`label:UI,"a b"`, func(t task) bool { return labelled(t, "ui") || labelled(t, "a b") }},
		{"no:label,due", func(t task) bool { return len(t.Labels) == 0 || t.Due == "" }},
		{"assignee:@me", func(t task) bool { return t.Assignee == "Ann" || t.Assignee == "ANN@example.com" }},
		{"assignee:bot", func(t task) bool { return t.Assignee == "bot" }},
		{"has:assignee", func(t task) bool { return t.Assignee != "" }},
		{"holder:ann", func(t task) bool { return t.Held() && t.ClaimedBy == "Ann" }},
		{"author:lead", func(t task) bool { return t.Creator == "lead" }},
		{"type:Bug", func(t task) bool { return t.Type == "bug" }},
		{"is:open", func(t task) bool { return !t.Status.Finished() }},
		{"status:in-progress,abandoned", func(t task) bool { return t.Status == record.InProgress || t.Status == record.Abandoned }},
		{"is:overdue", func(t task) bool { return t.Due != "" && t.Due < today && !t.Status.Finished() }},
		{"priority:>=high", func(t task) bool { return t.Priority >= record.High }},
		{"priority:low..normal", func(t task) bool { return t.Priority <= record.Normal }},
		{"estimate:1d", func(t task) bool { return hours(t) == 8 }},
		{"estimate:<1", func(t task) bool { return t.Estimate != "" && hours(t) < 8 }},
		{"due:today..2d", func(t task) bool { return today <= t.Due && t.Due <= day(now, 2) }},
		{"due:*..yesterday", func(t task) bool { return t.Due != "" && t.Due < today }},
		{"closed:>-30h", func(t task) bool { return t.Closed() != nil && now.Sub(*t.Closed()) < 30*time.Hour }},
		{"updated:today", func(t task) bool { return record.DateOf(t.UpdatedAt) == today }},
		{"created:>2030-03-13", func(t task) bool { return record.DateOf(t.CreatedAt) > "2030-03-13" }},
		{"plan:other", func(t task) bool { return t.PlanID == 2 }},
		{"phase:1,4", func(t task) bool { return t.PhaseID == 1 || t.PhaseID == 4 }},
		{"id:250..520", func(t task) bool { return 250 <= t.ID && t.ID <= 520 }},
		{"login", func(t task) bool { return t.Title == "Fix LOGIN" }},
		{`"log in"`, func(t task) bool { return t.Title == "Log in again" }},
		{"äNDER", func(t task) bool { return t.Title == "Änderung" }},
	}
}

// sortValue returns a text that sorts as a task's field does, or "" if it has none.
func sortValue(t *record.Task, field string) string {
	number := func(n int64) string { return fmt.Sprintf("%020d", n) }
	hours, estimated := t.Estimate.Hours()
	switch {
	case field == "priority":
		return number(int64(t.Priority) + 1)
	case field == "due":
		return string(t.Due)
	case field == "estimate" && estimated:
		return number(int64(hours))
	case field == "updated":
		return number(t.UpdatedAt.UnixMilli())
	case field == "closed" && t.Closed() != nil:
		return number(t.Closed().UnixMilli())
	case field == "title":
		return strings.ToLower(t.Title)
	case field == "id":
		return number(int64(t.ID))
	}
	return ""
}

func plainSort(tasks []*record.Task, keys []string) {
	ties := "id-asc"
	if keys[0] == "updated-desc" || keys[0] == "closed-desc" {
		ties = "id-desc"
	}
	for _, key := range slices.Backward(append(slices.Clone(keys), ties)) {
		field, descending := strings.CutSuffix(strings.TrimSuffix(key, "-asc"), "-desc")
		values := map[*record.Task]string{}
		for _, t := range tasks {
			values[t] = sortValue(t, field)
		}
		slices.SortStableFunc(tasks, func(a, b *record.Task) int {
			if x, y := values[a], values[b]; x == "" || y == "" {
				return cmp.Compare(len(y), len(x))
			}
			if descending {
				a, b = b, a
			}
			return cmp.Compare(values[a], values[b])
		})
	}
}

// compareQueries returns how many of the lists were longer than their limit.
func compareQueries(t *rapid.T, v *workflow.View, count int) (cutShort int) {
	all, err := lists.MapErr(idsOf(v.Tasks(record.TaskFilter{})), v.Task)
	if err != nil {
		t.Fatal(err)
	}
	for range count {
		tasks := slices.Clone(all)
		var words, keys []string
		for range pick(t, 0, 1, 1, 2, 3) {
			term := pick(t, plainTerms(v.Now())...)
			sign := pick(t, "", "", "-")
			words = append(words, sign+term.text)
			tasks = slices.DeleteFunc(tasks, func(task *record.Task) bool { return term.holds(task) == (sign == "-") })
		}
		for range pick(t, 0, 1, 2) {
			keys = append(keys, pick(t, "priority", "due", "estimate", "updated", "closed", "title", "id")+pick(t, "-asc", "-desc"))
		}
		if keys != nil {
			words = append(words, "sort:"+strings.Join(keys, ","))
			plainSort(tasks, keys)
		}
		q, err := query.Compile(v, strings.Join(words, " "), me)
		if err != nil {
			t.Fatal(err)
		}
		limit := pick(t, 0, 1, 5, 20)
		got := idsOf(q.Rows(limit))
		want := lists.Map(tasks, func(task *record.Task) record.TaskID { return task.ID })
		if limit > 0 && len(want) > limit {
			cutShort++
			want = want[:limit]
			got = got[:min(limit, len(got))]
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s, limit %d:\n got %v\nwant %v", words, limit, got, want)
		}
	}
	return cutShort
}
