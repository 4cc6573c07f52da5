package planfile

import (
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) *File {
	t.Helper()
	file, err := Parse("specs/beds/tasks.md", []byte(text), NoProject)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestStatedOrderOfTasks(t *testing.T) {
	const four = "# P\n- [ ] 1. A\n  - [ ] 1.1 B\n  - [ ] 1.2 C\n- [ ] 2. D\n  - [ ] 2.1 E\n- [ ] 3. Checkpoint\n"
	for _, c := range []struct{ name, text, want string }{
		{
			"waves",
			four + "## Task Dependency Graph\n```json\n{\"waves\": [\n{\"id\": 0, \"tasks\": [\"1.1\", \"2.1\"]},\n" +
				"{\"id\": 1, \"tasks\": [\n\"1.2\"\n]}\n]}\n```",
			"1<1.1,1.2 1.1 1.2<1.1,2.1 2<2.1,1 2.1 3<2",
		},
		{
			"a graph",
			"# P\n- [ ] 1. A\n- [ ] 2. B\n- [ ] 3. C\n- [ ] 4. D\n## Dependency graph\n```mermaid\ngraph TD\n" +
				"A[1. A] --> B[2. B]\nA --> C[\"3. C\"]\n```",
			"1 2<1 3<1 4<1,2,3",
		},
		{
			"a list of the steps in another order",
			"# P\n## Step 1: A\n## Step 2: B\n## Step 3: C\n## Implementation order\n1. Step 1\n2. Step 3 (risky)\n3. Step 2",
			"1 2<3 3<1",
		},
		{
			"a line in most tasks",
			"# P\n## Task 1: A\nDepends on: None\n## Task 2: B\nDepends on: None (parallel with Task 1)\n" +
				"## Task 3: C\n**Dependencies**: Task 1 (its table)\n## Task 4: D",
			"1 2 3<1 4<1,2,3",
		},
		{"a phase between two", "# P\n## Phase 1: A\n## Phase 1.5: B\n## Phase 2: C", "1 1.5<1 2<1.5"},
		{"a remark on a phase", "# P\n## Soil\n### Phase 1 rules\n## Work\n### Phase 1: A\n### Phase 2: B", "1 2<1"},
		{"a line in one task", "# P\n## Task 1: A\n## Task 2: B\n## Task 3: C\nDepends on: Task 1", "1 2<1 3<1,2"},
		{"arrows", "# P\n- [ ] T1 [P] A\n- [ ] T2 [P] B\n- [ ] T3 [P] C\n## Dependencies\n- T1 → T2\n- T3 → T1", "T1 T2<T1 T3"},
		{"optional tasks apart", "# P\n- [ ]* 1. A\n- [ ] 2. B\n- [ ]* 3. C", "1 2 3<2,1"},
		{
			"optional tasks in waves, after a task in none",
			"# P\n- [ ] 1. A\n- [ ]* 2. B\n- [ ]* 3. C\n## Waves\n1. Task 2\n2. Task 3",
			"1 2<1 3<2",
		},
		{"a condition", "# P\n## Task 1: A\nIf done after Task 2, rest.\n## Task 2: B", "1 2<1"},
		{
			"a task that is put off keeps the others in order",
			"# P\n- [ ] T1 A\n- [ ] T2 B (depends on T3)\n- [ ] T3 C\n- [ ] T4 D",
			"T1 T2<T3,T1 T3<T1 T4<T2,T3",
		},
		{
			"each sentence by itself",
			"# P\n- [ ] T1 A\n- [ ] T2 B\n- [ ] T3 C\n## Dependencies\n- T1, T2, T3 — T1 blocks T2. T3 is last. T1 → T2",
			"T1 T2<T1 T3<T2",
		},
		{"a labelled chain", "# P\nDependency chain: T1 → T2\n- [ ] T1 [P] A\n- [ ] T2 [P] B", "T1 T2<T1"},
		{
			"a sequence overrules the marks",
			"# P\n- [ ] T1 [P] A\n- [ ] T2 [P] B\n- [ ] T3 [P] C\n- [ ] T4 [P] D\n## Dependencies\n- T1-T2 are sequential\n- T3 first, then T4",
			"T1 T2<T1 T3 T4<T3",
		},
		{
			"waves on one line",
			"# P\n- [ ] 1. A\n- [ ] 2. B\n- [ ] 3. C\n## Task Dependency Graph\n```json\n" +
				`{"waves":[{"id":2,"tasks":["1","3"]},{"id":3,"tasks":["2"]}]}` + "\n```",
			"1 2<1,3 3",
		},
		{"a dependency that is gone", "# P\n- [ ] T1 [P] A\n- [ ] T2 [P] B (no longer depends on T1)", "T1 T2"},
		{"optional tasks in a row", "# P\n- [ ] 1. A\n- [ ]* 2. B\n- [ ]* 3. C\n- [ ] 4. D", "1 2<1 3<1,2 4<1"},
	} {
		if _, got, _ := strings.Cut(sketch(mustParse(t, c.text)), ": "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestStatedOrderOfPhases(t *testing.T) {
	const plan = "# P\n## Phase 1: Setup\n- [ ] T1 A\n## Phase 2: User Story 1 - Sow\n- [ ] T2 B\n" +
		"## Phase 3: User Story 2 - Weed\n- [ ] T3 C\n## Phase 4: Polish\n- [ ] T4 D\n## Dependencies & Execution Order\n"
	const inSequence, apart = " 1 2 3", " 1 1 2,3"
	for said, want := range map[string]string{
		"- **User Story 2 (P2)**: Can start after Setup - no dependency on US1":         apart,
		"- **US2**: Depends on Phase 1, can run in parallel with US1":                   apart,
		"- **Stories (Phase 2-3)**: Depend on Setup\n- US2: Independent of US1":         apart,
		"- **US2**: After Setup - may use US1\n- **Polish**: Depends on all stories":    apart,
		"- **US2**: Can start after Setup - builds on US1 but is independently checked": " 1 1,2 3",
		"- **Stories (Phase 2-3)**: All depend on Setup":                                inSequence,
		"- **US2**: 依赖 Setup；可与 US1 并行":                                                 apart,
		"- **US2**: Depends on Phases 1 + 2":                                            " 1 1,2 3",
		"- **US2**: Can start after Setup, but its last part\n  depends on all stories": inSequence,
		"- **US2**: Depends on Phase 1 + US1":                                           " 1 1,2 3",
		"- **US2**: Depends on the rain":                                                inSequence,
		"- **US1**: Depends on Setup. Also depends on US2":                              inSequence,
		"```\nSetup -> US1\n      -> US2\n```":                                          inSequence,
	} {
		var waits []string
		for _, phase := range mustParse(t, plan+said).Spec.Phases {
			waits = append(waits, strings.ReplaceAll(strings.Join(phase.Deps, ","), "phase-", ""))
		}
		if got := strings.Join(waits, " "); got != want {
			t.Errorf("%q: the phases wait for %q, want %q", said, got, want)
		}
	}
}

func TestGuessesHaveTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"- [-] 1. A\n- [~] 2. B\n- [ ] 3. C\n- [ ] 4. D (SKIPPED)":                          "is still to do: line 2-3, 5",
		"- [ ] T1 Dig in a.go\n- [ ] T2 Sow b.go like a.go":                                 "is not in its scope: line 3",
		"- [ ] T1 A\n- [ ] T2 B\n## Dependencies\nT1 and T2 go together.":                   "is not followed: line 4",
		"- [ ] T1 A\n- [ ] T2 B\n## Dependencies\n- T1 blocks T2":                           "comes first: line 5",
		"Phases 1 and 2 can run in parallel.\n## Phase 1: A\n## Phase 2: B":                 "is not followed: line 2",
		"## Step 1: A\n## Result\nIt grew.":                                                 "though the plan reports a result: line 3",
		"## Phase 1: A\n## Phase 2: B\n## Notes\n### Critical path\nPhase 2 fits anywhere.": "is not followed: line 5",
		"Each phase is independent.\n## Phase 1: A\n## Phase 2: B":                          "is not followed: line 2",
		"## Task A: Dig\n## Task B: Sow\n## Dependencies\nTask B needs rain.":               "is not followed: line 4",
		"## Step 1: Dig\n## Testing strategy\nCreate `t/a_test.go`.":                        "and in no task: line 3",
		"- [x] T1 A\n\n```sh\nmake\n\n- [ ] T2 B":                                           "so all after it is code: line 4",
		"- [x] T1 A\n-[ ] T2 B\n- T3 C":                                                     "no proper box is no task: line 3-4",
		"### Task 1: A\n### Final task: Rest\n## Cleanup\n1. Remove the pegs":               "and in no task: line 3-4",
		"- [x] T1 A\n  - key: a":                                                            "without its ticks, ids and order",
		"Status: Complete\n- [ ] T1 A":                                                      "its open boxes are still to do",
		"## Phase 1\n### 1. A\n### 2. B\n### Success criteria\n- [x] a\n- [ ] b":            "though they may be done: line 2",
		"## Step 1: Edit a.go\n## Tests\n**Files:** `a_test.go`":                            "so they are in no scope: line 3",
		"## Phase 1: Dig (in parallel)\n- [ ] T1 A":                                         "is not followed: line 2",
		"## Progress\n- [x] Dig\n## Concrete steps\n1. Look\n## Context\nDry.":              "another list of steps is description, and no tasks: line 4",
	} {
		if got := strings.Join(mustParse(t, "# P\n"+text).Guesses, "\n") + "\n"; !strings.Contains(got, want+"\n") {
			t.Errorf("%q: no %q in\n%s", text, want, got)
		}
	}
}

func TestAWrappedTitleGoesOnWithCode(t *testing.T) {
	file := mustParse(t, "# P\n- [ ] 1.1 Add a hose like\n  `tap`: it drips\n  Files: hose.go\n- [ ] 1.2 B")
	if got := file.Spec.Phases[0].Tasks[0].Title; got != "Add a hose like `tap`: it drips" {
		t.Errorf("the title is %q", got)
	}
}

func TestCountedHeadingsThatAreNoTasksAreTold(t *testing.T) {
	file := mustParse(t, "# P\n## Gate 1: Sketch the beds\nOn paper.\n## Step 1: Dig\n## Step 2: Sow")
	const want = "numbered headings with no task under them are description: line 2"
	if !slices.Contains(file.Guesses, want) {
		t.Errorf("%q lacks %q", file.Guesses, want)
	}
}

func TestNoPhaseStartsBeforeItsFoundation(t *testing.T) {
	const rest = "\n- [ ] T2 B\n## Phase 3: User Story 1\n- [ ] T3 C\n## Dependencies\n- US1: Depends on Foundational"
	for _, start := range []string{
		"## Phase 1: Setup (shared foundation)\n- [ ] T1 A\n## Phase 2: Foundational",
		"## Phase 1: Foundational\n- [ ] T1 A\n## Phase 1.5: A late thought",
	} {
		if got := mustParse(t, "# P\n"+start+rest).Spec.Phases[2].Deps; !slices.Contains(got, "phase-2") {
			t.Errorf("after %q the story waits for %q", start, got)
		}
	}
}
