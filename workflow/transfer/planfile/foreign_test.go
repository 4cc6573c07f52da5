package planfile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// sketch shows a plan on one line. A task is its key, x if it is ticked, and <what it waits for.
func sketch(file *File) string {
	line := file.Spec.Title
	for _, phase := range file.Spec.Phases {
		line += " / " + phase.Title + ":"
		for _, task := range phase.Tasks {
			if task.Key == "" {
				task.Key = "(" + task.Title + ")"
			}
			line += " " + task.Key
			if file.Spec.Ticked[task.Key] {
				line += "x"
			}
			if len(task.Deps) > 0 {
				line += "<" + strings.Join(task.Deps, ",")
			}
		}
	}
	return line
}

func TestPlansAsToolsWriteThem(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{
			"spec-kit",
			"---\ndescription: beds\n---\n# Tasks: P\n## Format\n- **[P]**: parallel\n## Phase 1: A\n- [X] T001 Buy\n## Phase 2: B\n" +
				"### Tests\n- [ ] T002 [P] [US1] One\n- [ ] T003 [P] Two\n### Code\n- [ ] T004 [P] Three\n- [ ] **T005** [P] Four\n" +
				"## Dependencies\n- T004 blocks T005\n## Validation Checklist\n- [x] All is covered",
			"Tasks: P / Phase 1: A: T001x / Phase 2: B: T002 T003 T004<T002,T003 T005<T004,T002,T003",
		},
		{
			"Kiro",
			"# Implementation Plan\n- [ ] 1. Dig\n  - deep\n- [-] 2. Plant\n- [x] 2.1 Sow\n- [ ]* 2.2 Label\n- [ ] 3. Checkpoint - all grows",
			"beds / Tasks: 1 2<1 2.1x 2.2<1 3<2",
		},
		{
			"OpenSpec",
			"## 1. Code\n- [ ] 1.1 Dig\n  - [ ] 1.1.1 Mark\n## 2. Validation\n- [ ] Look",
			"beds / 1. Code: 1.1<1.1.1 1.1.1 / 2. Validation: look",
		},
		{
			"tasks with steps",
			"# P\n## Files\n- a.go\n### Task 1: Dig\n- [x] **Step 1: Test**\n### Task 2: Sow\n- [x] **Step 1: Test**\n- [ ] **Step 2: Code**\n" +
				"### Task 3: Water\n## Self-review\n- [ ] Fine",
			"P / Tasks: 1x 2 3<2",
		},
		{
			"plan mode",
			"# P\n## Context\n### 1. Dry soil\n## Changes\n### 1. Dig\n- deep\n### 2. Tests\n## Verification\n- [ ] It grows",
			"P / Changes: 1 2<1",
		},
		{"a numbered list", "# P\n## Summary\n- why\n## Steps\n1. Dig\n2. Sow\n## Test plan\n1. Look", "P / Steps: dig sow<dig"},
		{
			"an ExecPlan",
			"```md\n# P\n## Progress\n- [x] (2030-01-31 10:00Z) Dig\n- [ ] Sow\n- [ ] Water\n## Decision Log\n- Decision: peas\n```",
			"P / Progress: digx sow water<sow",
		},
		{
			"steps beside a checklist",
			"# P\n## Design\n### 1. Soil\n## Step 1: Dig\n- After 2 days\n## Step 2: Sow\n## Testing\n- [ ] It grows\n## Rollback\n### Step 1: Weed",
			"P / Tasks: 1 2<1",
		},
		{
			"a parent comes after its parts, unless it lists work of its own",
			"# P\n- [ ] 1. Dig\n  - a trench\n- [ ] 1.1 Line it\n- [ ] 2. Sow\n  - _Requirements: 1_\n- [ ] 2.1 Peas",
			"P / Tasks: 1 1.1<1 2<2.1 2.1<1.1",
		},
		{
			"sessions",
			"# P\n## Idea\n- why\n## Breakdown\n### Session 1 — Dig\n- deep\n### Session 2 — Sow\n## Future ideas\n- a pond",
			"P / Tasks: 1 2<1",
		},
		{"a stated dependency beats the order", "# P\n- [ ] T1 A (depends on T2)\n- [ ] T2 B", "P / Tasks: T1<T2 T2"},
		{
			"phases that list their tasks",
			"# P\n## Context\nWhy.\n## Phase 1: A\n### Tasks:\n- Dig\n- Sow\n## Phase 2: B\n1. Water\n\n**Result:**\n- peas\n## Phase 3: Rest",
			"P / Phase 1: A: dig sow<dig / Phase 2: B: water / Phase 3: Rest: phase-3-rest",
		},
		{"a feature is no criterion", "# P\n## Email Verification\n- [x] Send\n## Verification\n- [ ] Sent", "P / Email Verification: sendx"},
		{"boxes beside those with ids", "# P\n## Phase 1\n- [ ] It grows\n- [ ] T1 A\n- [ ] T2 B", "P / Phase 1: T1 T2<T1"},
		{"struck out", "# P\n- [ ] 1. ~~Dig~~ (not needed)\n- [ ] 2. Sow", "P / Tasks: 1x 2"},
		{"nothing waits for an optional task", "# P\n- [x] 1. A\n- [ ]* 1.1 B\n- [ ] 2. C", "P / Tasks: 1x 1.1 2"},
		{"slips", "# P\n- [ ] T1 A\n- - [x] T2 B\n- [ ] T3.pre C", "P / Tasks: T1 T2x T3.pre<T1"},
		{
			"a phase inside a step, and an example",
			"# P\n## Steps\n### Step 1: A\n#### Phase 1a: B\n1. C\n### Step 2: D\n## An example\n### Step 1: E",
			"P / Steps: 1 2<1",
		},
		{"a package is no task", "# P\n- [ ] 1. A\n  - Depends on boto3\n- [ ] 2. B\n- [ ] 3. C", "P / Tasks: 1 2<1 3<2"},
		{"a gate in prose", "# P\n## Phase 1\n**Gate**: test: all pass\n- [ ] T1 A", "P / Phase 1: T1"},
		{"an id used twice", "# P\n- [ ] T1 A\n- [ ] T1 B", "P / Tasks: T1 T1-2<T1"},
		{"criteria in a task", "# P\n- [ ] T1 A\n  - Acceptance:\n    - [ ] works", "P / Tasks: T1"},
		{"a bare checklist keeps its order", "# P\n## A\n- [x] a\n- [ ] b\n- [ ] c\n## Notes\n- d", "P / A: ax b c<b"},
		{
			"a table",
			"# P\n## Tasks\n| ID | Task | Status | Depends on |\n|--|--|--|--|\n| T1 | Dig | done | - |\n| T2 | Sow | | T1 |\n| T3 | Weed | | - |",
			"P / Tasks: T1x T2 T3",
		},
		{"tests come after their work", "# P\n- [ ] 1. Dig\n  - a trench\n  - [ ] 1.1 Test its depth\n- [ ] 2. Sow", "P / Tasks: 1 1.1<1 2<1.1"},
		{"bold steps", "# P\n## Context\nDry.\n## Changes\n**1. Dig**\n- deep\n\n**2. Sow**\n- peas", "P / Changes: 1 2<1"},
		{"a bold remark is no step", "# P\n## Phase 1: A\nDig.\n\n**Step 1 summary**: done\n## Phase 2: B", "P / Tasks: 1 2<1"},
		{"no heading", "Beds\n\n    Step 1: Dig\n\n    - deep\n\n    Step 2: Sow", "Beds / Tasks: 1 2<1"},
		{"bold lines for headings", "**Summary**\n- why\n\n**Key changes**\n- Dig\n- Sow", "beds / Key changes: dig sow<dig"},
		{"only a numbered list", "1. Dig\n2. Sow", "beds / Tasks: dig sow<dig"},
		{"a schedule", "# P\n## Steps\n1. Dig\n2. Sow\n## When\n### Sprint 1: Spring\n### Sprint 2: Summer", "P / Steps: dig sow<dig"},
		{"a finished phase", "# P\n## Phase 1: A ✅\n1. Dig\n## Phase 2: B\n1. ✅ Sow\n2. Weed", "P / Phase 1: A ✅: digx / Phase 2: B: sowx weed"},
		{"a list in one phase of many", "# P\nWhy.\n## Phase 1: A\n1. Dig\n## Phase 2: B\n## Phase 3: C", "P / Tasks: 1 2<1 3<2"},
		{"a phase's own check", "# P\n## Phase 1: A\n### Step 1.1: Dig\n### Phase 1 verification", "P / Phase 1: A: 1.1"},
		{"a level that slipped", "# P\n## Plan\n### Phase 1: A\n## Phase 2: B", "P / Plan: 1 2<1"},
		{"a last part with boxes", "# P\n## Part A\n### Task 1: Dig\n## Part B: Rest\n- [ ] Sit", "P / Part A: 1 / Part B: Rest: B"},
		{"validation among lists", "# P\n## A\n- [x] a <!-- 1 -->\n## B\n- [ ] b\n## Validation\n- [ ] c", "P / A: ax / B: b / Validation: c"},
		{
			"code in an example of Markdown",
			"# P\n### Task 1: A\n```md\nRun:\n```sh\nls\n```\n### Task 9: B\n```\n### Task 2: C",
			"P / Tasks: 1 2<1",
		},
		{
			"a field of ours by chance",
			"# P\n## Why\n## Graph\n### T1: A\ndepends_on: []\n### T2: B\ndepends_on: [T1]\n### T3: C\ndepends_on: [T1]\n## Notes",
			"P / Tasks: T1 T2<T1 T3<T1",
		},
		{"a finished plan", "# P\nStatus: Complete\n## Step 1: A\n## Step 2: B", "P / Tasks: 1x 2x"},
		{"so says its front matter", "---\nstatus: done\n---\n# P\n## Step 1: A\n## Step 2: B", "P / Tasks: 1x 2x"},
		{"a plan that is not quite", "# P\nStatus: Complete, but for step 2\n## Step 1: A\n## Step 2: B", "P / Tasks: 1 2<1"},
		{"an open box stays open", "# P\nStatus: Complete\n- [ ] T1 A", "P / Tasks: T1"},
		{"a heading for the status", "# P\n## Step 1: A\n### Status\nDone.\n## Step 2: [x] B\n## Step 3: C", "P / Tasks: 1x 2x 3"},
		{
			"progress on the steps",
			"# P\n## Progress\n- [x] Task 1: Dig\n- [ ] Rest\n## Steps\n### Task 1: Dig\nDeep.",
			"P / Progress: 1x rest",
		},
		{
			"numbered headings over plain boxes",
			"# P\n## Phase 1\n### 1.1 Dig\n- [x] Mark\n### 1.2 Sow\n- [ ] Peas\n- [ ] Beans",
			"P / Phase 1: 1.1x markx 1.2<peas,beans peas beans<peas",
		},
		{"a summary of the phases", "# P\n## Phase 1\n- [x] T1 A\n- [x] T2 B\n## Done\n- [ ] Phase 1: all", "P / Phase 1: T1x T2x"},
		{"requirements to check", "# P\n## Phase 1\n- [ ] T1 A\n## Checklist\n- [ ] NFR-001: quick", "P / Phase 1: T1"},
		{
			"boxes that stand as headings",
			"# P\n## Units\n- [ ] **Dig**\n\n**Verification:**\n- [ ] deep\n\n- [ ] **Sow**\n\n**Goal:** peas",
			"P / Units: dig sow<dig",
		},
		{"plain boxes, where a tool keeps its tasks", "# P\n## A\n- [ ] a\n- [ ] b", "P / A: a b<a"},
		{"a list in each section", "# P\n## A\n1. a ✅\n## B\n1. b\n## C\n1. c", "P / A: ax / B: b / C: c"},
		{"a task that was put in", "# P\n- [ ] T1 A\n- [ ] T1.5 B\n- [ ] T2 C", "P / Tasks: T1 T1.5<T1 T2<T1.5"},
		{"ids and no boxes", "# P\n## Key\n- P: soon\n## Beds\n- **T-1** — Dig\n- **T-2** — Sow", "P / Beds: T-1 T-2<T-1"},
		{"items that name each other", "# P\n## Why\nDry.\n## Steps\n1. Dig\n2. Sow. Depends on 1.", "P / Steps: 1 2<1"},
		{"a table under any heading", "# P\n## Spring\n| ID | Task |\n|--|--|\n| R01 | Dig |\n| R02 | Sow |", "P / Spring: R01 R02<R01"},
		{"what stays as it is", "# P\n## Why\nDry.\n## Changes\n### 1. Dig\n### 2. No changes to the shed", "P / Changes: 1"},
		{
			"phases that only sum up the steps",
			"# P\n## Idea\n### Phase 1: A\nDig.\n### Phase 2: B\n## Work\n### Step 1: Dig\nTwo feet.\n### Step 2: Sow",
			"P / Work: 1 2<1",
		},
		{"a line typed twice", "# P\n- [x] 1. Dig\n- [ ] 1. Dig\n  - [x] 1.1 Mark\n- [ ] 2. Sow", "P / Tasks: 1x 1.1x 2"},
		{"parts that nobody ticks", "# P\n- [x] T1 A\n  - [ ] b\n- [x] T2 C\n  - [x] d\n  - [ ] e", "P / Tasks: T1x bx T2x dx e"},
		{"numbered parts are ticked one by one", "# P\n- [x] 1. Dig\n  - [ ] 1.1 Line it", "P / Tasks: 1x 1.1"},
		{"ids in comments", "# P\n## A\n- [ ] Dig <!-- id: first -->\n- [ ] Sow <!-- id: 7 -->", "P / A: first 7<first"},
		{"a number before its word", "# P\n## 1단계: A\n### B\n- [ ] T1 b\n### C\n- [ ] T2 c", "P / 1단계: A: T1 T2<T1"},
		{"Chinese numerals", "# P\n## 阶段一：A\n### 第一步：挖\n### 第二步：种", "P / 阶段一：A: 一 二<一"},
		{"a box in a phase's heading", "# P\n## Phase 1 [x]\n- [ ] T1 A\n## Phase 2\n- [ ] T2A B", "P / Phase 1 [x]: T1x / Phase 2: T2A"},
		{"a legend in a heading", "# P\n## Phase 1 (tick with [x])\n- [ ] T1 A", "P / Phase 1 (tick with [x]): T1"},
		{"a picture in a box", "# P\n- [⏭️] 1. Dig\n- [☑] 2. Sow", "P / Tasks: 1 2x"},
		{"a word before the phase", "# P\n## Implementation Phase 1\n### A\n- [ ] T1 a", "P / Implementation Phase 1: T1"},
		{"a guide", "# P\n## Step 1: Dig\n## Spade guide\n### Step 1: Grip", "P / Tasks: 1"},
		{
			"a table that calls its work anything",
			"# P\n## Tasks\n| # | Who | Scope | Status |\n|--|--|--|--|\n| 1 | Al | Dig a bed | Done |\n## Overall verification\n- [ ] Deep",
			"P / Tasks: 1x",
		},
		{"the same heading twice", "# P\n## A\n### Tasks\n- [ ] T1 a\n## B\n### Tasks\n- [ ] T2 b", "P / A: Tasks: T1 / B: Tasks: T2"},
		{"withdrawn", "# P\n- [ ] 1.1 **REMOVED** ~~Dig~~\n- [ ] 1.2 Sow", "P / Tasks: 1.1x 1.2"},
		{"numbered chapters", "# Dig\n## 1. Goal\nBeds.\n## 2. Soil\nClay.\n## 3. Risks\nStones.", "Dig / Tasks: dig"},
		{
			"numbered rows",
			"# P\n## Tasks\n| # | Task | Depends on |\n|--|--|--|\n| 1 | Dig | - |\n| 2 | Sow | 1 |\n| 3 | Weed | 1 |",
			"P / Tasks: 1 2<1 3<1",
		},
		{"steps that are split", "# P\n## Step 1: A\n### 1.1 Dig\n### 1.2 Sow", "P / Step 1: A: 1.1 1.2<1.1"},
		{
			"a step with lettered asides",
			"# P\n## Changes\n### 1. Dig\nOne.\n\nTwo.\n\nThree.\n#### 1a. Stones\n### 2. Sow",
			"P / Changes: 1 2<1",
		},
		{"a step that spares a file", "# P\n## Step 1: Dig (keep the path unchanged)\n## Step 2: Pond (future)", "P / Tasks: 1"},
		{"a word that ends in done", "# P\n## Step 1: Dig (never-done)", "P / Tasks: 1"},
		{"a plan in a block, under a title", "# P\nSee:\n```md\n## Progress\n- [x] Dig\n```", "P / Progress: digx"},
		{
			"bold steps with more on their lines",
			"# P\n- [ ] **Step 1: Test**\n\nRun it.\n\n- [ ] **Step 2: Dig** in the yard\n\nDeep.\n\n- [ ] **Step 3: Rest**",
			"P / Tasks: 1 2<1 3<2",
		},
		{"a label with a remark", "# P\n## Phase 1\n- [ ] Dig\n\n**Verification** (by hand: look):\n- [ ] Deep", "P / Phase 1: dig"},
		{
			"progress beside a list that nobody ticks",
			"# P\n## Progress\n- [x] Dug\n- [x] Sown\n- [ ] Water\n## Plan\n- [ ] Dig\n- [ ] Sow\n- [ ] Water it",
			"P / Progress: dugx sownx water",
		},
		{
			"a checklist that repeats the phases",
			"# P\n## Phase 1: A\n### 1. Dig\n### 2. Sow\n### 3. Weed\n## Checklist\n### Phase 1: A\n- [x] Dig\n- [ ] Sow",
			"P / Phase 1: A: digx sow",
		},
		{
			"rows with ids, beside a heading on another phase",
			"# P\n## Phase 1 leftovers\nNone.\n## Draft\n| ID | Task |\n|--|--|\n| T1 | Dig |\n| T2 | Sow |",
			"P / Draft: T1 T2<T1",
		},
		{"what the program will do", "# Dig\n## Context\nDry.\n## Approach\nFlow:\n1. Start\n2. Stop\n## Risks\nNone.", "Dig / Tasks: dig"},
		{
			"a parent that only sums up its parts",
			"# P\n- [ ] 1. Irrigation\n  - pipes and taps\n- [ ] 1.1 Lay pipes\n- [ ] 1.2 Fit taps",
			"P / Tasks: 1<1.1,1.2 1.1 1.2<1.1",
		},
		{
			"a phase whose checks are ticked",
			"# P\n## Phase 1: A\n### 1. Dig\n### 2. Sow\n### Success criteria\n#### Automated verification\n- [x] Deep\n" +
				"#### Manual verification\n- [ ] Pretty\n## Phase 2: B\n### 3. Weed\n### Success criteria\n- [x] Bare\n- [ ] Neat",
			"P / Phase 1: A: 1x 2x / Phase 2: B: 3",
		},
		{"a title that says it is done", "# P (implemented)\n## Step 1: A", "P (implemented) / Tasks: 1x"},
		{"a banner that says so", "# P\n> **Archived — completed in May.**\n## Step 1: A", "P / Tasks: 1x"},
		{"a label is no banner", "# P\n**Completed:** the sketch\n## Step 1: A", "P / Tasks: 1"},
		{"boxes in code spans", "# P\n- `[x]` Dig\n- `[ ]` Sow\n- `[x] A switch` in the shed", "P / Tasks: digx sow"},
		{"two steps in one", "# P\n## Changes\n### 1-2. Dig\n### 3. Sow", "P / Changes: 1-2 3<1-2"},
		{"a phase that is signed off", "# P\n## Phase 1: A\nDig.\n\n**Phase 1 complete** ✓\n## Phase 2: B\nPhase 2 done when: it grows", "P / Tasks: 1x 2"},
		{"the steps of a feature", "# P\n## Phase 1: A\n### The wizard\n**Step 1: Name**\n\n**Step 2: Sign**\n## Phase 2: B", "P / Tasks: 1 2<1"},
		{
			"a tracker, and a checklist that nobody ticks",
			"# P\n## Task tracker\n### Spring\n- [x] Dig\n- [ ] Sow\n## Implementation checklist\n- [ ] Dig it",
			"P / Spring: digx sow",
		},
		{
			"a list of tasks after their design",
			"# P\n## Design\n### Task A: Beds\n## Tasks\n- [ ] Task A: Dig\n- [ ] Task B: Sow",
			"P / Tasks: A B<A",
		},
		{
			"tests that only sum up their parts",
			"# P\n- [ ] 1. Write tests\n  - depth\n- [ ] 1.1 Test depth\n- [ ] 1.2 Test width",
			"P / Tasks: 1<1.1,1.2 1.1 1.2<1.1",
		},
		{"a box with nothing to do", "# P\n- [x] N/A - no beds\n- [ ] None of the weeds stay", "P / Tasks: none-of-the-weeds-stay"},
		{
			"boxes beside a phase's changes",
			"# P\n## Phase 1: A\n### Wiring\n- [x] Hose\n- [x] Tap\n- [ ] Clip\n### Changes\n#### Beds\n## Phase 2: B\n### Wiring\n- [ ] Pump\n### Changes\n#### Pond",
			"P / Tasks: 1x 2",
		},
		{
			"criteria after a phase's table",
			"# P\n## 1. Plan\n### Phase 1: A\n| # | Task |\n|--|--|\n| 1.1 | Dig |\n\n**Phase 1 complete when**:\n- [ ] Deep\n## 2. Definition of done\n- [ ] Green",
			"P / Phase 1: A: 1.1",
		},
		{"boxes that sum up the phases", "# P\n## Phase 1\n- [x] Dig\n## Steps\n- [ ] Complete Phase 1", "P / Phase 1: digx"},
		{"a letter before a task's number", "# P\n### Task 1: Dig\n### Task F.1: Rest", "P / Tasks: 1 F.1<1"},
		{"a name that looks like an id", "# P\n## Phase 1: A\n### X11 sensor\n## Phase 2: B", "P / Tasks: 1 2<1"},
		{"commits", "# P\n## Why\nDry.\n## Commits\n1. Dig\n2. Sow", "P / Commits: dig sow<dig"},
		{"a stray fence", "# P\n## Step 1: Dig\nDeep.\n```\n\n## Step 2: Sow", "P / Tasks: 1 2<1"},
		{"a tick that is an ornament", "# P\n## Phase 1: Checks ✅\n### Task 1: Look\n- [ ] Deep", "P / Phase 1: Checks ✅: 1"},
		{"priorities", "# P\n## Why\nDry.\n## Priority 0: Dig\n## Priority 1: Sow", "P / Tasks: 0 1<0"},
		{"a box that was reworded", "# P\n- [ ] T1 ~~Sow peas~~ Sow beans\n- [ ] ~~T2 Dig~~", "P / Tasks: T1 T2x"},
		{"a title on ticks", "# P\n## Step 1: Show ✅ when ripe\n## Step 2: Swap ❌ with ✅", "P / Tasks: 1 2<1"},
		{"a status with a tick", "# P\n## Step 1: Dig\nStatus: ✅ Ready to start", "P / Tasks: 1"},
		{
			"a step's own status comes first",
			"# P\nStatus: Complete\n## Step 1: A\n## Step 2: B\nStatus: Not started\n## Step 3: C (TODO)",
			"P / Tasks: 1x 2 3<2",
		},
		{
			"a prerequisite is no check",
			"# P\n## Phase 1: A\n1. Dig\n### Prerequisites\n- [x] A spade\n## Phase 2: B\n1. Sow",
			"P / Phase 1: A: dig / Phase 2: B: sow",
		},
		{
			"an item's own word comes before the checks",
			"# P\n## Phase 1: A\n1. Dig\n2. Sow (NOT DONE)\n### Success criteria\n- [x] Deep",
			"P / Phase 1: A: digx sow-not-done",
		},
		{"a part that is still to do", "# P\n- [x] T1 Dig\n  - [ ] TODO: stones", "P / Tasks: T1x todo-stones"},
		{"no steps at all", "# Dig\n## Goal\n- beds\n## Scope\n- the yard\n## Risks\n- stones", "Dig / Tasks: dig"},
		{"our fields keep our form", "# P\n## Phase 1\n- [x] T1 a\n  - key: a\n- [ ] T2 b", "P / Phase 1: a (T2 b)"},
		{
			"everyday lines in our form",
			"# P\nReview: none\n## A\n**Dependencies**: None\n- [ ] a\n  - **Priority**: P1\n  - Depends on: nothing",
			"P / A: (a)",
		},
	} {
		for _, text := range []string{c.text, strings.ReplaceAll(c.text, "\n", " \r\n")} {
			file, err := Parse("specs/beds/tasks.md", []byte(text), NoProject)
			if err != nil {
				t.Errorf("%s: %v", c.name, err)
			} else if got := sketch(file); got != c.want || file.Spec.Faults != nil {
				t.Errorf("%s:\n got %s\nwant %s; faults: %v", c.name, got, c.want, file.Spec.Faults)
			}
		}
	}
}

func TestScopeComesFromAllThatDescribesATask(t *testing.T) {
	for _, text := range []string{
		"## Changes to `src/a.go`\n### 1. Dig\n### 2. Sow\n## Context\nDry.",
		"## File to modify\n- `src/a.go`\n## Step 1: Dig",
		"## Progress\n- [ ] Implement Milestone 1\n## Plan of work\n### Milestone 1: Dig\nEdit `src/a.go`.",
		"## Progress\n- [ ] M1 is done\n## Plan of work\nMilestone 1 digs. Edit `src/a.go`.",
		"## Why\nDry.\n## Units\n- [ ] **Dig**\n\n**Files:**\n- `src/a.go`\n\n- [ ] **Sow**",
		"## Progress\n- [ ] M1 is done\n## Concrete steps\nMilestone 1:\n\n1. Edit `src/a.go`.",
		"## Progress\n- [ ] M1\n## Plan of work\nMilestone 1 digs.\n\nThen edit `src/a.go`.",
		"## Progress\n- [ ] Phase 1.1: Dig\n## Plan of work\n### Step 1.1: Dig\nEdit `src/a.go`.",
		"**Files likely to change:**\n\n- `src/a.go`\n\n**Approach:**\n\n1. Dig\n2. Sow",
		"## Phase 1\n### 1.1 Dig\nEdit `src/a.go`.\n## Steps\n- [ ] Phase 1.1: Dig\n- [ ] Phase 1: test it",
		"## Progress\n- [ ] Stage A: dig\n## Plan of work\n### Stage A: Dig\nEdit `src/a.go`.",
		"## Tasks\n| # | Task | Files |\n|--|--|--|\n| 1 | Dig | `src/a.go` |",
	} {
		if diff := cmp.Diff([]string{"src/a.go"}, mustParse(t, "# P\n"+text).Spec.Phases[0].Tasks[0].Scope); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func TestAPhaseSharesItsListOfFiles(t *testing.T) {
	const list = "\n\n**Files to modify:**\n- `src/a.go`\n- `src/b.go`"
	for tasks, want := range map[string][]string{
		"- [ ] Dig\n- [ ] Sow":                                      {"src/a.go src/b.go", "src/a.go src/b.go"},
		"- [ ] Edit src/a.go\n- [ ] Sow":                            {"src/a.go", "src/a.go src/b.go"},
		"- [ ] Edit src/a.go\n- [ ] Edit src/c.go":                  {"src/a.go src/b.go", "src/c.go src/b.go"},
		"- [ ] Edit src/a.go\n- [ ] Edit src/b.go\n- [ ] Buy seeds": {"src/a.go", "src/b.go", ""},
	} {
		var got []string
		for _, task := range mustParse(t, "# P\n## Phase 1\n"+tasks+list).Spec.Phases[0].Tasks {
			got = append(got, strings.Join(task.Scope, " "))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", tasks, diff)
		}
	}
}

func TestAPlanOfOnePhaseSharesItsListOfFiles(t *testing.T) {
	file := mustParse(t, "# P\n## Step 1: Edit src/a.go\n## Files to modify\n- `src/a.go`\n- `src/b.go`")
	if diff := cmp.Diff([]string{"src/a.go", "src/b.go"}, file.Spec.Phases[0].Tasks[0].Scope); diff != "" {
		t.Error(diff)
	}
}

func TestAPlanThatWasFiledAwayIsDone(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"plans/completed/p.md", "## Step 1: Dig\n## Step 2: Sow", "1x 2x"},
		{"plans/active/p.md", "## Step 1: Dig\n## Step 2: Sow", "1 2<1"},
		{"plans/completed/p.md", "## Step 1: Dig ✅\n## Step 2: Sow", "1x 2"},
		{"plans/completed/p.md", "- [ ] T1 Dig", "T1"},
		{"plans/completed/p.md", "Status: Not started\n## Step 1: Dig", "1"},
	} {
		file, err := Parse(c.name, []byte("# P\n"+c.text), NoProject)
		if err != nil {
			t.Fatal(err)
		}
		if got := sketch(file); got != "P / Tasks: "+c.want {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

func TestNumberedHeadingsInAChapterAreNotOurPhases(t *testing.T) {
	file, err := Parse("plan.md", []byte("# P\n## Spring\n### Fix 1: Dig\n- deep\n### Fix 2: Sow\n- peas"), NoProject)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := sketch(file), "P / Tasks: 1 2<1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALineInUTF16IsRefused(t *testing.T) {
	_, err := Parse("plan.md", []byte("# P\n- [x] T1 Dig\n-\x00 \x00[\x00 \x00]\x00"), NoProject)
	if err == nil || !strings.Contains(err.Error(), "line 3 has a NUL byte") {
		t.Errorf("the error is %v", err)
	}
}

func TestWordsOfATask(t *testing.T) {
	for _, c := range []struct{ text, title, description string }{
		{"- [ ] T1 Write this:\n\n```go\ntype Bed int\n```\n\n- [ ] T2 Use it", "Write this:", "```go\ntype Bed int\n```"},
		{"- [ ] T1 · Dig", "Dig", ""},
		{"## Phase 1\n### Tests\n- [ ] T1 Dig", "Dig", "Under the heading: Tests"},
		{"## Progress\n- [x] (2030-01-31 10:00Z) Dig", "Dig", "Dated: 2030-01-31 10:00Z"},
		{"## Milestone 1: Dig\nDeep.\n## Progress\n- [ ] Milestone 1 completed.", "Dig", "## Milestone 1: Dig\nDeep."},
		{"## Step 1 (by hand): Dig\n## Step 2: Sow", "Step 1 (by hand): Dig", ""},
	} {
		file, err := Parse("", []byte("# P\n"+c.text), NoProject)
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Spec.Phases[0].Tasks[0]; got.Title != c.title || got.Description != c.description {
			t.Errorf("%q gives the title %q and the description %q", c.text, got.Title, got.Description)
		}
	}
}
