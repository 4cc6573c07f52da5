package planfile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/stint/stint/workflow/transfer"
)

// planLines are lines that plans have. # stands for a small number, and @ for a word that no other line has.
var planLines = []string{
	"\n%% Phase #: @", "\n%%% Step #: @", "\n%%% Task #: @", "\n%%% #.# @", "\n%% Progress", "\n%% Dependencies",
	"\n%% Steps", "\n%% Verification", "\n%% Context", "\nStatus: Complete", "\n**Files:**", "\nMilestone #: @", "\n@.",
	"- [ ] T# @", "- [ ] T# [P] @ in a.go", "- [x] T# @", "- [ ] T# @ (depends on T#)", "- [ ] #. @", "- [ ]* #.# @",
	"  - [ ] #.# @", "- [ ] @", "\n- [ ] **@**\n", "- [ ] Milestone # @", "- **T#** @", "#. @. Depends on #.", "#. Task #",
	"- Depends on: Task #", "- Depends on: None", "- T# → T#", "- T# blocks T#", "- Phase #: depends on Phase #",
}

func anyForeignPlan(t *rapid.T) (text string, words []string) {
	text = "# Plan\n"
	for i, line := range rapid.SliceOfN(rapid.SampledFrom(planLines), 1, 30).Draw(t, "lines") {
		for strings.Contains(line, "#") {
			line = strings.Replace(line, "#", fmt.Sprint(rapid.IntRange(1, 4).Draw(t, "number")), 1)
		}
		word := fmt.Sprintf("Word%dx", i)
		if strings.Contains(line, "@") {
			words = append(words, word)
		}
		text += strings.NewReplacer("%", "#", "@", word).Replace(line) + "\n"
	}
	return text, words
}

func TestAnyForeignPlanCanBeWorkedAndKeepsItsWords(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		text, words := anyForeignPlan(t)
		file, err := Parse("plan.md", []byte(text), NoProject)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		if !file.Spec.Foreign {
			return
		}
		kept, done := file.Spec.Description, map[string]bool{}
		for _, phase := range file.Spec.Phases {
			kept += phase.Title + phase.Description
			for _, task := range phase.Tasks {
				kept += task.Title + task.Description
			}
			if len(phase.Tasks) == 0 || !workOff(phase.Tasks, done) {
				t.Fatalf("%q is empty or cannot be finished in %s\n%s", phase.Title, sketch(file), text)
			}
		}
		if len(done) != file.Spec.TaskCount() {
			t.Fatalf("two tasks have one key in %s\n%s", sketch(file), text)
		}
		for _, word := range words {
			if !strings.Contains(kept, word) {
				t.Fatalf("%s is lost from\n%s", word, text)
			}
		}
	})
}

// workOff marks each task as done once all that it waits for is, and reports whether none is left.
func workOff(tasks []transfer.TaskSpec, done map[string]bool) bool {
	isOpen := func(key string) bool { return !done[key] }
	for range tasks {
		for _, task := range tasks {
			done[task.Key] = !slices.ContainsFunc(task.Deps, isOpen)
		}
	}
	return !slices.ContainsFunc(tasks, func(task transfer.TaskSpec) bool { return isOpen(task.Key) })
}
