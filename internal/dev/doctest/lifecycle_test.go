package doctest_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stint/stint/workflow/record"
)

func TestTheReferenceShowsEachLifecycle(t *testing.T) {
	page := string(read(t, "../../../docs/reference/records.md"))
	for heading, want := range map[string][]string{
		"## Plans":  edgesOf(record.PlanLifecycle),
		"## Tasks":  edgesOf(record.TaskLifecycle),
		"## Phases": edgesOf(record.PhaseLifecycle),
	} {
		_, section, _ := strings.Cut(page, "\n"+heading)
		if got := edgesInTable(section); !slices.Equal(got, want) {
			t.Errorf("under %s the docs have\n%v\nand the code has\n%v", heading, got, want)
		}
	}
}

func edgesOf[S ~string](lifecycle record.Lifecycle[S]) []string {
	edges := map[string]bool{}
	for _, edge := range lifecycle {
		for _, from := range edge.From {
			edges[string(from)+"->"+string(edge.To)] = true
		}
	}
	return slices.Sorted(maps.Keys(edges))
}

// edgesInTable reads the statuses in the first two columns of a text's first table.
func edgesInTable(text string) []string {
	_, table, _ := strings.Cut(text, "|---|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	status := regexp.MustCompile("`(\\w+)`")
	edges := map[string]bool{}
	for row := range strings.Lines(table) {
		cells := strings.Split(row, "|")
		for _, from := range status.FindAllStringSubmatch(cells[1], -1) {
			for _, to := range status.FindAllStringSubmatch(cells[2], -1) {
				edges[from[1]+"->"+to[1]] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(edges))
}

func TestNoRuleGoesRoundTheLifecycles(t *testing.T) {
	for _, dir := range []string{".", "judge", "schedule", "internal/rollup", "internal/state"} {
		sources, _ := filepath.Glob("../../../workflow/" + dir + "/*.go")
		if len(sources) == 0 {
			t.Errorf("workflow/%s has no source", dir)
		}
		for _, source := range sources {
			if !strings.HasSuffix(source, "_test.go") && assignsStatus(t, source) {
				t.Errorf("%s sets a status; use MoveTo", source)
			}
		}
	}
}

func assignsStatus(t *testing.T, source string) (found bool) {
	file, err := parser.ParseFile(token.NewFileSet(), source, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		if assignment, ok := node.(*ast.AssignStmt); ok {
			for _, target := range assignment.Lhs {
				field, ok := target.(*ast.SelectorExpr)
				found = found || ok && field.Sel.Name == "Status"
			}
		}
	}
	return found
}
