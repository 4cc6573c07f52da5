package planfile

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// parsed returns nil for a file with faults, which must then be refused as invalid.
func parsed(t *testing.T, name, content string) *transfer.PlanSpec {
	t.Helper()
	if !utf8.ValidString(content) {
		t.Skip("a file is decoded before it is parsed")
	}
	file, err := Parse(name, []byte(content), NoProject)
	if err != nil && record.CodeOf(err) != record.Invalid {
		t.Fatalf("the code is %s: %v", record.CodeOf(err), err)
	}
	if err != nil || file.Spec.Faults != nil {
		return nil
	}
	return file.Spec
}

func checkReadsBack(t *testing.T, spec *transfer.PlanSpec, name, written string) {
	t.Helper()
	if diff := cmp.Diff(spec, parsed(t, name, written), cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(transfer.PlanSpec{})); diff != "" {
		t.Fatalf("%s\n%s", diff, written)
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"title":"P","phases":[{"title":"One","seq":2,"gates":[{"kind":"test","spec":"x"}],"tasks":[{"key":"a","title":"A","deps":["b"],"priority":-1}]}]}`)
	f.Add(`{"title":"P","title":1,"phases":[{"tasks":[{"defer_until":"2030-01-01T00:00:00Z","scpoe":null}]}]}`)
	f.Add("[{\"title\":\n\"\\ud800")
	f.Fuzz(func(t *testing.T, content string) {
		if spec := parsed(t, "plan.json", content); spec != nil {
			written, err := jsonx.Indented(spec)
			if err != nil {
				t.Fatal(err)
			}
			checkReadsBack(t, spec, "plan.json", string(written))
		}
	})
}

// writable reports whether a spec has what the rules ask of any that is stored, and counts its tasks.
func writable(spec *transfer.PlanSpec) (tasks int, ok bool) {
	filled := func(texts ...string) {
		for _, text := range texts {
			ok = ok && strings.TrimSpace(text) != ""
		}
	}
	ok = true
	filled(spec.Title)
	for _, phase := range spec.Phases {
		filled(phase.Title)
		filled(phase.Acceptance...)
		ok = ok && storable(spec, &transfer.TaskSpec{Gates: phase.Gates})
		for _, task := range phase.Tasks {
			filled(task.Title)
			ok = ok && storable(spec, &task)
			tasks++
		}
	}
	return tasks, ok
}

// storable reports whether a task has a sound type, due day, estimate and gates, and relations only to keys in the file.
func storable(spec *transfer.PlanSpec, task *transfer.TaskSpec) bool {
	stored := record.Task{Title: "t", Role: record.Developer, Status: record.Todo, Type: task.Type, Due: task.Due, Estimate: task.Estimate}
	stored.Gates = task.Gates
	r := markdownReader{File: File{Spec: spec}}
	r.learnKeys()
	named := lists.Without(append([]string{task.Parent, task.DuplicateOf}, task.Related...), "")
	return stored.Faults() == nil && (len(named) == 0 || r.areKeys(named))
}

func FuzzMarkdown(f *testing.F) {
	f.Add("# P\n# A\ngate:\n:")
	f.Add("# P\n* A\nscope: ,` `,a")
	f.Add("# P\n\nWhy.\n\n## One\n\n**Acceptance:** it works\n\n- [x] **A**\n  - key: a\n  - scope: `a/{b,c}`, d\n  - gate: test: `go test`\n- B\n  deps: a\n")
	f.Add("---\ntitle: P\nreads: [a, b]\n---\n1. A\n\n   ```text\n   x\n   ```\n### Tasks\n* \u00a0B\r\n")
	f.Add("# P\n## Phase 1: US1\n- [ ] T1 [P] Add a.go to `b/{c,d}/`\n- [-] 1.1 x\n## Dependencies\n- US1: after Setup\n- T1 → 1.1")
	f.Add("Beds\n\n**Tasks**\n\n| # | Task |\n|-|-|\n| 1 | Dig |\n\n```md\n```go\n```\n```")
	f.Add("P\n=\n> - a\n<!-- b\n- description:\n  ```json exact\n  \"\\u0000\"\n  ```")
	f.Fuzz(func(t *testing.T, content string) {
		if spec := parsed(t, "plan.md", content); spec != nil {
			if tasks, ok := writable(spec); ok {
				spec.By = "someone" // as in every stored plan
				spec.Foreign = false
				spec.Ticked = nil
				checkReadsBack(t, spec, "plan.md", (&Export{Spec: *spec, states: make([]taskState, tasks)}).Markdown())
			}
		}
	})
}
