package planfile

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"pgregory.net/rapid"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/when"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// awkward joins pieces that mean something to Markdown, to our fields or to a terminal.
func awkward() *rapid.Generator[string] {
	pieces := strings.Split("a¦word¦é¦日本¦🙂¦ ¦  ¦    ¦\t¦\n¦\n\n¦\r¦\r\n¦\x00¦\x1b[2J¦\u0085¦\u00a0¦\u2028¦\u202e¦\ufeff¦#¦## ¦- ¦* ¦+ ¦1. ¦2) ¦> ¦---¦===¦[ ] ¦[x] ¦"+
		"`¦``¦```¦```text¦~~~¦*¦**¦_¦__¦\\¦&¦&amp;¦&#10;¦;¦<¦<b>¦<!--¦-->¦[a](b)¦[a]: b¦|¦,¦{¦}¦:¦@¦\"¦scope: ¦scpoe: ¦**Role:** ¦description:¦acceptance:", "¦")
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 7), func(parts []string) string { return strings.Join(parts, "") })
}

// filled is a text that the rules take where one is required.
func filled() *rapid.Generator[string] {
	return awkward().Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
}

func tokens(t *rapid.T) []string {
	return rapid.SliceOfN(rapid.Map(filled(), strings.TrimSpace), 0, 2).Draw(t, "tokens")
}

func gates(t *rapid.T) (gates []record.Gate) {
	for range rapid.IntRange(0, 2).Draw(t, "gates") {
		gates = append(gates, record.Gate{Kind: "test", Spec: filled().Draw(t, "spec"), Cwd: rapid.SampledFrom([]string{"", "web", "a:b", " c"}).Draw(t, "cwd")})
	}
	return gates
}

func anyPlan(t *rapid.T) *Export {
	text := func() string { return awkward().Draw(t, "text") }
	name := func() string { return filled().Draw(t, "name") }
	seq := func() *int { return rapid.Ptr(rapid.IntRange(0, 3), true).Draw(t, "seq") }
	date := func() record.Date { return rapid.SampledFrom([]record.Date{"", "2030-01-31"}).Draw(t, "date") }
	keys := []string{""}
	key := func() string { return rapid.SampledFrom(keys).Draw(t, "key") }
	e := &Export{Spec: transfer.PlanSpec{Title: name(), Description: text(), Perspective: text(), By: name(), Reads: tokens(t)}}
	for range rapid.IntRange(0, 2).Draw(t, "phases") {
		phase := transfer.PhaseSpec{Title: name(), Description: text(), Seq: seq(), Acceptance: tokens(t), Deps: tokens(t), Gates: gates(t)}
		phase.Start = date()
		phase.End = date()
		for range rapid.IntRange(0, 2).Draw(t, "tasks") {
			phase.Tasks = append(phase.Tasks, transfer.TaskSpec{
				Key: strings.TrimSpace(text()), Title: name(), Description: text(), Acceptance: text(), Seq: seq(), Priority: record.Priority(rapid.IntRange(-1, 2).Draw(t, "priority")),
				PhaseDeps: tokens(t), Follows: strings.TrimSpace(text()), Scope: tokens(t), AcceptanceCheck: strings.TrimSpace(text()), Gates: gates(t), Changelog: text(),
				Type: strings.TrimSpace(text()), Due: date(), Estimate: rapid.SampledFrom([]record.Estimate{"", "3", "1.5h"}).Draw(t, "estimate"),
				Parent: key(), Related: lists.Tokens([]string{key(), key()}), DuplicateOf: key(),
				DeferUntil: (*when.Written)(rapid.SampledFrom([]*time.Time{nil, new(time.Unix(1e9, 5e6).UTC())}).Draw(t, "until")),
			})
			keys = append(keys, phase.Tasks[len(phase.Tasks)-1].Key)
			e.states = append(e.states, taskState{status: rapid.SampledFrom(record.Todo.Choices()).Draw(t, "status")})
		}
		e.Spec.Phases = append(e.Spec.Phases, phase)
	}
	return e
}

func seeded(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, property)
}

func TestAnExportReadsBackWhateverItsText(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		export := anyPlan(t)
		written := export.Markdown()
		file, err := Parse("plan.md", []byte(written), NoProject)
		if err != nil {
			t.Fatalf("%v\n%s", err, written)
		}
		if diff := cmp.Diff(&export.Spec, file.Spec, cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(transfer.PlanSpec{})); diff != "" {
			t.Fatalf("%s\n%s", diff, written)
		}
	})
}

func TestAnExportMakesNoMarkupOfItsText(t *testing.T) {
	commonMark := parser.New()
	seeded(t, func(t *rapid.T) {
		export, counts := anyPlan(t), map[ast.NodeKind]int{}
		written := export.Markdown()
		_ = ast.Walk(commonMark.Parse([]byte(written)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if code, ok := n.(*ast.CodeBlock); entering && (!ok || code.CodeBlockKind != ast.CodeBlockKindFenced) {
				counts[n.Kind()]++
			}
			return ast.WalkContinue, nil
		})
		for _, kind := range []ast.NodeKind{ast.KindHTMLBlock, ast.KindRawHTML, ast.KindLink, ast.KindAutoLink, ast.KindBlockquote, ast.KindThematicBreak, ast.KindCodeBlock} {
			if counts[kind] > 0 {
				t.Fatalf("it has a %s:\n%s", kind, written)
			}
		}
		if got, want := counts[ast.KindHeading], 1+len(export.Spec.Phases); got != want {
			t.Fatalf("it has %d headings, want %d:\n%s", got, want, written)
		}
	})
}

func TestAnyTextIsReadOrRefused(t *testing.T) {
	seeded(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(awkward(), 0, 12).Draw(t, "lines"), "\n")
		for _, start := range []string{"", "# Plan\n", "---\n", "# Plan\n- task\n  "} {
			if _, err := Parse("plan.md", []byte(start+text), NoProject); err != nil && record.CodeOf(err) != record.Invalid {
				t.Fatalf("%q: %v", start+text, err)
			}
		}
	})
}

// outline shows a plan on one line, with descriptions in parentheses.
func outline(spec *transfer.PlanSpec) string {
	name := func(title, description string) string {
		if description != "" {
			return fmt.Sprintf("%s(%s)", title, description)
		}
		return title
	}
	line := name(spec.Title, spec.Description)
	for _, phase := range spec.Phases {
		line += " / " + name(phase.Title, phase.Description) + ":"
		for _, task := range phase.Tasks {
			line += " [" + name(task.Title, task.Description) + "]"
		}
	}
	return line
}

func TestMarkdownAsPeopleWriteIt(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"any marker", "# P\n## A\n* x\n+ y\n1. z\n2) [X] w", "P / A: [x] [y] [z] [w]"},
		{"underlined headings", "P\n===\n\nA\n---\n- x", "P / A: [x]"},
		{"closed headings", "# P #\n## A ##\n- x", "P / A: [x]"},
		{"one level throughout", "# P\n# A\n- x\n# B\n- y", "P / A: [x] / B: [y]"},
		{"a lower level", "## P\n### A\n- x", "P / A: [x]"},
		{"a heading that only groups", "# P\n## Phases\n### A\n- x\n### B\n- y", "P / A: [x] / B: [y]"},
		{"no phases", "# P\nGoal.\n\n- x\n- y", "P(Goal.) / Tasks: [x] [y]"},
		{"a wrapped title", "# P\n- a long\n  title\nlazily", "P / Tasks: [a long title lazily]"},
		{"fences hide structure", "# P\n## A\n```sh\n# no\n- no\n```\n- x", "P / A(```sh\n# no\n- no\n```): [x]"},
		{"comments hide tasks", "# P\n## A\n- x\n<!--\n- no\n-->\n\n---\n- y", "P / A: [x] [y]"},
		{"nested items describe", "# P\n- x\n  - one\n    - two\n  - Note: three", "P / Tasks: [x(- one\n  - two\n- Note: three)]"},
		{"tabs indent", "# P\n- x\n\t- role: tester\n\t- more", "P / Tasks: [x(- more)]"},
		{"markup stays", "# P\n- fix `a\\_b` in __init__.py, see [it](u)", "P / Tasks: [fix `a\\_b` in __init__.py, see [it](u)]"},
		{"escapes resolve", "# R&amp;D &notes; & co\n- **a \\* b**", "R&D &notes; & co / Tasks: [a * b]"},
		{"a task may look like a field", "# P\n## A\n- Acceptance: write tests", "P / A: [Acceptance: write tests]"},
		{"criteria under their name", "# P\n## A\nAcceptance:\n- one\n\n- [ ] x", "P / A: [x]"},
		{"subheadings of a phase", "# P\n## A\n### Acceptance criteria\n- [ ] one\n### Tasks\n- x\n## B\n- y", "P / A: [x] / B: [y]"},
		{"line ends of Windows", "# P\r\n\r\nOne\r\ntwo\r\n## A\r\n- x\r\n", "P(One\ntwo) / A: [x]"},
		{"a title in front matter", "---\ntitle: P\n---\n# A\n- x\n# B\n- y", "P / A: [x] / B: [y]"},
		{"everyday words describe", "# P\n- x\n\n  Type: something long\n\n  Due: next sprint\n\n  Estimate: about two days", "P / Tasks: [x(Type: something long\n\nDue: next sprint\n\nEstimate: about two days)]"},
		{"everyday items describe", "# P\n- x\n  - due: soon\n  - note: y\n  - Related: `a.go`\n  - dues: 5", "P / Tasks: [x(- due: soon\n- note: y\n- Related: `a.go`\n- dues: 5)]"},
		{"everyday words in a phase", "# P\n## A\nStart: after the launch\n\nand: more\n\nEnd: 2030-01-31\n- x", "P / A(Start: after the launch\n\nand: more): [x]"},
		{"a sentence that starts like a field", "# P\n- x\n\n  Type: bug\n  in the parser", "P / Tasks: [x(Type: bug\nin the parser)]"},
		{"a paragraph of which only a part fits", "# P\n- x\n\n  Type: bug\n  Priority: P1", "P / Tasks: [x(Type: bug\nPriority: P1)]"},
		{"a second date describes", "# P\n- x\n  - Due: 2030-01-01\n  - Due: 2030-01-02", "P / Tasks: [x(- Due: 2030-01-02)]"},
		{"values that fit are fields", "# P\n- x\n\n  Type: Bug\n  Estimate: 2d\n  Parent: y\n  Priority: high\n- y\n  - key: y\n  - Parent: the epic", "P / Tasks: [x] [y(- Parent: the epic)]"},
		{"a title in both places", "---\ntitle: P\n---\n# P\n## A\n- x", "P / A: [x]"},
	} {
		file, err := Parse("", []byte(c.text), NoProject)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := outline(file.Spec); got != c.want || file.Spec.Faults != nil {
			t.Errorf("%s: got %q, want %q; faults: %v", c.name, got, c.want, file.Spec.Faults)
		}
	}
}
