package importer

import (
	"os"
	"strings"
	"testing"

	"github.com/stint/stint/workflow/record"
)

func TestLabelsNamePriorities(t *testing.T) {
	for want, labels := range map[record.Priority][]string{
		record.Urgent: {"P0", "🔥 P0", "P1-critical", "priority/critical-urgent", "Priority: Blocker"},
		record.High:   {"P1-high", "prio:p1", "P-high", "HighPriority", "Priority 1", "pri1", "prio/important-soon"},
		record.Normal: {"P3: medium", "priority::2"},
		record.Low:    {"p4", "low-priority", "Priority: 3 - Low"},
	} {
		for _, label := range labels {
			if got, known := labelPriority(label); !known || got != want {
				t.Errorf("%q gives %d, %t, and should give %d", label, got, known, want)
			}
		}
	}
	for _, label := range []string{"", "p", "high", "p2p", "python3", "phase 1", "needs-priority", "effort: low"} {
		if got, known := labelPriority(label); known {
			t.Errorf("%q gives %d, and names no priority", label, got)
		}
	}
}

func TestGitHubSaysWhereGhStops(t *testing.T) {
	comments := strings.Repeat(`{"body":"+1"},`, 99) + `{"body":"+1"}`
	first := `{"number":1,"state":"OPEN","comments":[` + comments + `]}`
	b, err := GitHub([]byte(first + strings.Repeat(`{"number":2}`, 29)))
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(b.Items[0].Warnings, "\n"); !strings.HasPrefix(got, "it has 100 comments") {
		t.Errorf("the issue's warnings are %q", got)
	}
	if got := strings.Join(b.Warnings, "\n"); !strings.Contains(got, "exactly 30 issues") {
		t.Errorf("the file's warnings are %q", got)
	}
}

func TestTheBoardAsksForEveryField(t *testing.T) {
	prompt, err := os.ReadFile("../../../scaffold/assets/touchpoints/st-board.md")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(prompt), "`"+GitHubCommand+"`") {
		t.Errorf("st-board.md lacks %s", GitHubCommand)
	}
}
