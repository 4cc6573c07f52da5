package insight

import (
	"slices"
	"strings"
	"testing"

	"github.com/stint/stint/internal/lib/bound"
	"github.com/stint/stint/workflow/record"
)

// crowdedContext has a long text in each text, and many items in each list.
func crowdedContext(long string) *Context {
	const many = 100
	ids := slices.Repeat([]record.TaskID{123456}, 30*many)
	names := slices.Repeat([]string{long[:200]}, many)
	line := record.TaskLine{Title: long, Status: record.Done, Labels: names[:3]}
	rows := slices.Repeat([]record.TaskRow{{TaskLine: line}}, many)
	rows[many-1] = record.TaskRow{TaskLine: record.TaskLine{ID: 7, Status: record.Todo}}
	attempts := slices.Repeat([]record.Attempt{{Detail: long}}, many)
	reviews := slices.Repeat([]record.Review{{Body: long}}, many)
	notes := slices.Repeat([]*record.Note{{Body: long, Run: &record.Run{Output: long}}}, RecentNotes)
	notes[RecentNotes-1] = &record.Note{ID: 99, Body: long}
	return &Context{
		Project: ProjectRef{Description: long},
		Plan:    PlanRef{PlanRow: record.PlanRow{Title: long}, Description: long, Perspective: long},
		Phase:   &record.Phase{Title: long, Description: long, Acceptance: names, Attempts: attempts, Reviews: reviews},
		Task: record.TaskDetail{
			Task: &record.Task{
				Description: long, Key: long, Changelog: long, Labels: names, Scope: names, Skills: names, Docs: names,
				DependsOn: ids, Related: ids, Attempts: attempts, Reviews: reviews,
				Links: slices.Repeat([]record.Link{{Value: long}}, many),
			},
			Blocks: ids, Children: ids, Duplicates: ids, Related: ids,
		},
		SiblingTasks: rows, DependsOnDetail: rows, BlocksDetail: rows,
		RecentNotes: notes, DeferredFindings: notes, Skills: bindings(names), Docs: bindings(names),
	}
}

func TestContextFitsWhateverItHolds(t *testing.T) {
	const room = 15_000
	for _, letter := range []string{"a", "語", "\x01"} {
		long := strings.Repeat(letter, 6000)
		whole := crowdedContext(long)
		before := bound.Size(whole)
		short, omissions := whole.Within(room)
		if size := bound.Size(short) + bound.Size(omissions) - bound.Size(long); size > room {
			t.Errorf("%q: %d bytes beyond the task's text", letter, size)
		}
		if short.Task.Description != long {
			t.Errorf("%q: the task's own text was cut", letter)
		}
		if bound.Size(whole) != before {
			t.Errorf("%q: the original was changed", letter)
		}
	}
}

func TestCutContextKeepsWhatMatters(t *testing.T) {
	whole := crowdedContext(strings.Repeat("a", 6000))
	whole.Task = record.TaskDetail{Task: &record.Task{ID: 5}}
	whole.Phase = &record.Phase{}
	short, omissions := whole.Within(15_000)
	if got := short.RecentNotes[len(short.RecentNotes)-1].ID; got != 99 {
		t.Errorf("the last note is %d, not the latest", got)
	}
	if got := short.BlocksDetail[0].ID; got != 7 {
		t.Errorf("the first dependent is %d, not the unfinished one", got)
	}
	want := Omission{
		bound.Cut{Field: "blocks_detail", Items: len(whole.BlocksDetail) - len(short.BlocksDetail)},
		"stint context 5 --fields blocks_detail",
	}
	if !slices.Contains(omissions, want) {
		t.Errorf("%v lacks %v", omissions, want)
	}
}

func TestAContextThatIsALittleTooLargeLosesOnlyFarPhases(t *testing.T) {
	whole := &Context{Phase: &record.Phase{}, Task: record.TaskDetail{Task: &record.Task{ID: 5, PhaseID: 50}}}
	for id := range record.PhaseID(60) {
		whole.PhasesInPlan = append(whole.PhasesInPlan, record.PhaseRow{ID: id + 1, Title: strings.Repeat("a", 200)})
	}
	short, omissions := whole.Within(15_000)
	if phases := short.PhasesInPlan; len(phases) != keptRows || phases[0].ID != 31 || len(omissions) != 1 {
		t.Errorf("%d phases stay, from %d on, with the omissions %v", len(phases), phases[0].ID, omissions)
	}
}
