package table

import (
	"strings"
	"testing"
	"time"

	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func shownAs(t *testing.T, r Reply) string {
	t.Helper()
	var out strings.Builder
	if err := (Printer{Out: &out, Width: 80, Height: 24, Now: time.Now()}).Reply(r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestChangeOfManyTasks(t *testing.T) {
	var tasks []record.TaskLine
	for id := range record.TaskID(40) {
		tasks = append(tasks, record.TaskLine{ID: id + 1, Title: "Bug", Status: record.Todo})
	}
	r := Reply{Command: "task update", Changes: true, Data: tasks}
	if got := shownAs(t, r); got != "Updated 40 tasks: 1, 2, 3 and 37 more\n" {
		t.Errorf("got %q", got)
	}
	r.DryRun = true
	got := shownAs(t, r)
	if !strings.HasPrefix(got, "Would update 40 tasks: 1, 2, 3 and 37 more\nID  TITLE  STATUS\n 1  Bug    todo\n") {
		t.Errorf("got %q", got)
	}
}

func TestCrowdedTaskFitsTheScreen(t *testing.T) {
	long := strings.Repeat("語 word\x1b]0;x\a\n> > - ", 2000)
	ids := make([]record.TaskID, 5000)
	notes := make([]*record.Note, insight.RecentNotes)
	for i := range notes {
		notes[i] = &record.Note{Author: long, Body: long}
	}
	got := shownAs(t, Reply{Command: "task show", Data: &insight.Context{
		Phase: &record.Phase{Title: long}, RecentNotes: notes, NoteCount: 5000,
		Task: record.TaskDetail{Blocks: ids, Children: ids, Duplicates: ids, Task: &record.Task{
			Title: long, Description: long, Acceptance: long, Assignee: long, Key: long, Type: long,
			Status: record.InProgress, Due: "2001-01-01", Estimate: "1000.25h",
			Labels: []string{long}, Scope: []string{long}, DependsOn: ids, Related: ids, Parent: 1,
		}},
	}})
	lines := strings.Split(got, "\n")
	if len(lines) > 24 || strings.ContainsAny(got, "\x1b\a") || !strings.Contains(got, "stint task show 0 --full") {
		t.Errorf("got:\n%s", got)
	}
	for _, line := range lines {
		if cellsOf(line) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
}
