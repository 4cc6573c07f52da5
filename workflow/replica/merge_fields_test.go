package replica_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/repair"
	"github.com/stint/stint/workflow/transfer"
)

// setTask changes a task with no rule in the way.
func setTask(id record.TaskID, change func(*record.Task)) move {
	return func(tx *workflow.Tx) error {
		t, err := tx.Task(id)
		if err != nil {
			return err
		}
		change(t)
		return tx.State(state.Key{}).SaveTask(t, event.Updated, event.Edited("relations"))
	}
}

func setParent(id, parent record.TaskID) move {
	return func(tx *workflow.Tx) error {
		return failure(tx.Revise(id, workflow.Revision{Relations: workflow.Relations{Parent: &parent}}))
	}
}

func relate(id, other record.TaskID) move {
	return func(tx *workflow.Tx) error {
		return failure(tx.Revise(id, workflow.Revision{Relations: workflow.Relations{Related: []record.TaskID{other}}}))
	}
}

func duplicate(id, of record.TaskID) move {
	return func(tx *workflow.Tx) error { return failure(tx.MarkDuplicate(id, of, "")) }
}

func deleteTask(id record.TaskID) move {
	return func(tx *workflow.Tx) error { return failure(tx.DeleteTask(id)) }
}

func reopen(id record.TaskID) move {
	return func(tx *workflow.Tx) error { return failure(tx.Reopen(id, "again", record.Minor)) }
}

func sprint(start, end record.Date) move {
	return editPhase(1, record.PhaseEdit{Start: &start, End: &end})
}

func (c *crew) task(clone int, id record.TaskID) (t *record.Task) {
	c.Helper()
	c.Must(c.Clones[clone].View(func(v *workflow.View) (err error) {
		t, err = v.Task(id)
		return err
	}))
	return t
}

func TestMergeRulesOfDatesAndRelations(t *testing.T) {
	retitle := editTask(1, record.TaskEdit{Title: new("other")})
	for name, c := range map[string]mergeCase{
		"different fields both hold": {
			first:  editTask(1, record.TaskEdit{Type: new("bug"), Due: new(record.Date("2030-01-31"))}),
			second: inTurn(editTask(1, record.TaskEdit{Estimate: new(record.Estimate("4h"))}), setParent(1, 3)),
			want:   `task 1 type="bug";task 1 due="2030-01-31";task 1 estimate="4h";task 1 parent=3`, eitherOrder: true,
		},
		"the published parent stays": {first: setParent(1, 2), second: setParent(1, 3), want: "task 1 parent=2", conflicts: "field:3"},
		"related is a set":           {first: relate(1, 2), second: relate(1, 3), want: "task 1 related=[2,3]", eitherOrder: true},
		"a pair is stored once":      {first: relate(1, 2), second: relate(2, 1), want: "task 1 related=[2];task 2 related="},
		"a cycle of parents loses the unpublished one": {
			before: setParent(2, 3), first: setParent(1, 2), second: setParent(3, 1),
			want: "task 1 parent=2;task 2 parent=3;task 3 parent=", conflicts: "cycle:",
		},
		"duplicates of each other are a conflict": {
			first: duplicate(1, 2), second: duplicate(2, 1), want: "task 1 duplicate_of=2;task 2 duplicate_of=", conflicts: "cycle:",
		},
		"relations to a deleted task are dropped": {
			first: deleteTask(3), second: inTurn(setParent(1, 3), relate(1, 3), duplicate(2, 3)),
			want:      `task 1 parent=;task 1 related=;task 2 duplicate_of=;task 2 status="abandoned"`,
			conflicts: "deleted:,deleted:,deleted:", eitherOrder: true,
		},
		"losing a relation does not keep a deleted task": {
			before: inTurn(setParent(1, 3), relate(1, 3)), first: deleteTask(3), second: deleteTask(1), want: "task 2 id=2", eitherOrder: true,
		},
		"a duplicate loses to a published claim": {
			first: claim(1), second: duplicate(1, 2), want: `task 1 status="in_progress";task 1 duplicate_of=;task 1 closed_at=`, conflicts: "status:",
		},
		"a published duplicate beats a claim": {
			first: duplicate(1, 2), second: claim(1), want: `task 1 status="abandoned";task 1 duplicate_of=2;task 1 closed_at~T`, conflicts: "status:",
		},
		"a duplicate agrees with an abandoning": {
			first: setTo(1, record.Abandoned), second: duplicate(1, 2), want: "task 1 duplicate_of=2;task 1 closed_at~T", eitherOrder: true,
		},
		"a reopening holds though the original is deleted": {
			before: duplicate(1, 2), first: deleteTask(2), second: reopen(1),
			want: `task 1 status="todo";task 1 duplicate_of=;task 1 closed_at=`, eitherOrder: true,
		},
		"a finish that is sent back is not closed": {
			before: inTurn(claim(1), handOff(1)), first: approve(1), second: openIssue(1, record.Major),
			want: "task 1 closed_at=", conflicts: "status:", eitherOrder: true,
		},
		"a finish without its time gets one": {
			first: inTurn(setTo(1, record.Abandoned), setTask(1, func(t *record.Task) { t.ClosedAt = nil })), second: retitle,
			want: "task 1 closed_at~T", eitherOrder: true,
		},
		"a sprint takes a start and an end": {
			first: sprint("2030-01-01", ""), second: sprint("", "2030-01-14"), want: `phase 1 start="2030-01-01";phase 1 end="2030-01-14"`, eitherOrder: true,
		},
		"a sprint does not end before it starts": {
			before: sprint("2030-01-01", "2030-01-14"), first: sprint("2030-01-10", "2030-01-14"),
			second:    inTurn(sprint("2030-01-01", "2030-01-05"), editPhase(1, record.PhaseEdit{Title: new("kept")})),
			want:      `phase 1 start="2030-01-10";phase 1 end="2030-01-14";phase 1 title="kept"`,
			conflicts: "field:start 2030-01-01, end 2030-01-05",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.run(t)
			if c.eitherOrder {
				c.first, c.second = c.second, c.first
				c.run(t)
			}
		})
	}
}

func TestTwoClonesAddOnePerson(t *testing.T) {
	t.Parallel()
	c := newCrew(t, 2, false)
	c.syncAll()
	for i, person := range []record.Agent{{Email: "ann@example.com"}, {Email: "Ann@example.com", Label: "Lead"}} {
		person.ID = "Ann"
		person.Role = record.Person
		person.CreatedAt = time.Unix(int64(i), 0)
		c.Must(c.Clones[i].State(state.Key{}).Update("Ann", func(tx *state.Writer) error { return tx.Put(&person) }))
		if conflicts := c.Sync(c.Clones[i]).Conflicts; len(conflicts) > 0 {
			t.Errorf("the conflicts are %+v", conflicts)
		}
	}
	c.Must(c.Clones[1].View(func(v *workflow.View) error {
		people, err := v.Agents(record.Person)
		if len(people) != 1 || people[0].Label != "Lead" || !v.IsPerson("ann@example.com") {
			t.Errorf("the people are %+v", people)
		}
		return err
	}))
}

// relatedProject has task 1 under task 2 and related to task 3, which is a duplicate of task 2.
var relatedProject = inTurn(sampleProject, setParent(1, 2), relate(1, 3), duplicate(3, 2))

// checkRelations finds those of relatedProject under the ids that its tasks have now.
func (c *crew) checkRelations(clone int, one, two, three record.TaskID) {
	c.Helper()
	child, repeat := c.task(clone, one), c.task(clone, three)
	if child.Parent != two || !slices.Equal(child.Related, []record.TaskID{three}) || repeat.DuplicateOf != two || repeat.ClosedAt == nil {
		c.Errorf("the tasks are %+v and %+v", child, repeat)
	}
	c.checkIndex(c.Clones[clone])
}

func TestRelationsFollowARenumbering(t *testing.T) {
	t.Parallel()
	c := newCrew(t, 2, false)
	_, _, err := c.Clones[1].Init("founder", "demo", "")
	c.Must(err)
	c.Must(c.Clones[0].Update("dev", sampleProject))
	c.Must(c.Clones[1].Update("dev", relatedProject))
	c.Sync(c.Clones[0])
	moved := map[int64]record.TaskID{}
	for _, r := range c.Sync(c.Clones[1]).Renumbered {
		if r.Kind == "task" {
			moved[r.From] = record.TaskID(r.To)
		}
	}
	c.checkRelations(1, moved[1], moved[2], moved[3])
}

// restoreOf exports the first clone, and returns the move that imports it after an edit of the text.
func (c *crew) restoreOf(old, edited string) move {
	var data []byte
	c.Must(c.Clones[0].View(func(v *workflow.View) (err error) {
		data, err = transfer.ExportAll(v)
		return err
	}))
	export, err := transfer.ReadExport([]byte(strings.Replace(string(data), old, edited, 1)))
	c.Must(err)
	return func(tx *workflow.Tx) error { return failure(transfer.Restore(tx, export)) }
}

func TestRelationsFollowARestore(t *testing.T) {
	t.Parallel()
	c, other := newCrew(t, 1, false), newCrew(t, 1, false)
	c.Must(c.Clones[0].Update("dev", relatedProject))
	other.Must(other.Clones[0].Update("dev", sampleProject))
	for edit, want := range map[string]string{`"parent":9`: "does not exist", `"parent":1`: "itself"} {
		if err := other.Clones[0].Update("dev", c.restoreOf(`"parent":2`, edit)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with %s: %v", edit, err)
		}
	}
	other.Must(other.Clones[0].Update("dev", c.restoreOf("", "")))
	other.checkRelations(0, 4, 5, 6)
}

func TestBrokenRelationsStopNoSyncOrRestoreAndAreMended(t *testing.T) {
	t.Parallel()
	c, other := newCrew(t, 2, false), newCrew(t, 1, false)
	cycle := setTask(2, func(t *record.Task) { t.Parent = 1 })
	dangling := setTask(3, func(t *record.Task) { t.Related = []record.TaskID{99} })
	c.Must(c.Clones[0].Update("dev", inTurn(sampleProject, setParent(1, 2), cycle, dangling)))
	c.syncAll()
	faults, err := repair.CheckRecords(c.Clones[1])
	if c.Must(err); len(faults) != 2 {
		t.Errorf("the faults are %v", faults)
	}
	c.Must(failure(repair.MendRecords(c.Clones[1], "doctor")))
	faults, err = repair.CheckRecords(c.Clones[1])
	if c.Must(err); faults != nil {
		t.Errorf("after the repair the faults are %v", faults)
	}
	c.Must(c.Clones[0].Update("dev", setParent(2, 0)))
	other.Must(other.Clones[0].Update("dev", c.restoreOf("", "")))
	if got := other.task(0, 3).Related; len(got) > 0 {
		t.Errorf("the restored task is related to %v", got)
	}
}

func TestUndoKeepsRelationsSound(t *testing.T) {
	t.Parallel()
	for name, u := range map[string]struct {
		undone, later move
		refusal       string
	}{
		"a new parent is needed":   {addTask(workflow.NewTask{Phase: 1}), setParent(2, 4), "task 2 needs it"},
		"an old parent is gone":    {setParent(1, 0), deleteTask(2), "which does not exist"},
		"an old parent is a child": {setParent(1, 0), setParent(2, 1), "its own ancestor"},
	} {
		c := newCrew(t, 1, false)
		for _, m := range []move{relatedProject, u.undone, u.later} {
			c.Must(c.Clones[0].Update("dev", m))
		}
		if err := c.Clones[0].Update("dev", undoEarlier(1)); !strings.Contains(fmt.Sprint(err), u.refusal) {
			t.Errorf("%s: %v", name, err)
		}
	}
	c := newCrew(t, 1, false)
	for _, m := range []move{relatedProject, deleteTask(2), undoEarlier(0)} {
		c.Must(c.Clones[0].Update("dev", m))
	}
	c.checkRelations(0, 1, 2, 3)
}

func TestUndoKeepsWhenATaskWasClosed(t *testing.T) {
	t.Parallel()
	c := newCrew(t, 1, false)
	c.Must(c.Clones[0].Update("dev", inTurn(sampleProject, setTo(1, record.Abandoned))))
	then := time.Unix(1e9, 0).UTC()
	unrecorded := c.task(0, 1)
	unrecorded.ClosedAt = nil
	unrecorded.UpdatedAt = then
	c.Must(c.Clones[0].State(state.Key{}).Update("dev", func(tx *state.Writer) error { return tx.Put(unrecorded) }))
	for _, change := range []move{editTask(1, record.TaskEdit{Type: new("bug")}), reopen(1)} {
		c.Must(c.Clones[0].Update("dev", change))
		c.Must(c.Clones[0].Update("dev", undoEarlier(0)))
		if got := c.task(0, 1); got.ClosedAt == nil || !got.ClosedAt.Equal(then) || got.Type != "" {
			t.Errorf("the task is %+v", got)
		}
	}
}

func TestUndoTakesBackAnEditOfAThousandTasks(t *testing.T) {
	t.Parallel()
	const size = 1000
	c := newCrew(t, 1, false)
	c.Must(c.Clones[0].Update("dev", inTurn(sampleProject, inTurn(slices.Repeat([]move{addTask(workflow.NewTask{Phase: 1})}, size-3)...))))
	var batch []move
	for id := record.TaskID(1); id <= size; id++ {
		edit := record.TaskEdit{Type: new("bug"), Due: new(record.Date("2030-01-31")), Estimate: new(record.Estimate("3"))}
		batch = append(batch, editTask(id, edit), setParent(id, id-1), setTo(id, record.Abandoned))
	}
	c.Must(c.Clones[0].Update("dev", inTurn(batch...)))
	start := time.Now()
	c.Must(c.Clones[0].Update("dev", undoEarlier(0)))
	t.Log("the undo took", time.Since(start))
	c.checkIndex(c.Clones[0])
	c.Must(c.Clones[0].View(func(v *workflow.View) error {
		tasks, err := v.PlanTasks(1)
		undone := slices.DeleteFunc(tasks, func(t *record.Task) bool {
			return t.Type != "" || t.Due != "" || t.Estimate != "" || t.Parent != 0 || t.ClosedAt != nil || t.Status != record.Todo
		})
		if len(undone) != size {
			t.Errorf("%d tasks are as they were", len(undone))
		}
		return err
	}))
}
