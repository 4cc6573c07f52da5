package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	// noisyCheck passes once its directory has code, and prints 200 lines as a test runner would.
	noisyCheck = `test -s "$1/code" && for i in $(seq 200); do echo "ok   $1/case_$i   0.01s"; done`
	// finding is why task 2 is rejected once.
	finding = "store/code:7 loses the count when two clients arrive at once. Take the lock before reading it."
	verdict = "Each criterion has its line and its test. I traced an empty client id and a failed write."
)

func measuredParts() []string { return []string{"limit", "store", "api", "config", "e2e"} }

// measuredPlan has four developers' tasks and a tester's, in one phase with a criterion of its own.
func measuredPlan() string {
	var tasks []string
	for _, part := range measuredParts() {
		terms := `"role": "developer"`
		if part == "e2e" {
			terms = `"role": "tester", "deps": ["api"]`
		}
		tasks = append(tasks, fmt.Sprintf(`{"key": %[1]q, "title": "Write the %[1]s part", %[2]s, "scope": [%[1]q],
			"description": "Add %[1]s/code, in the manner of its neighbours. Leave the other endpoints alone.",
			"acceptance": "The 6th call in a minute is refused\nA minute later one is allowed",
			"gates": [{"kind": "test", "spec": "sh check %[1]s"}]}`, part, terms))
	}
	return `{"title": "Rate limit", "description": "Slow down password guessing.", "evidence": "strict",
		"review_perspectives": ["pragmatic"], "stamp": "HEAD", "phases": [{"title": "Limit logins",
		"acceptance": ["Other clients are unaffected"], "tasks": [` + strings.Join(tasks, ",") + `]}]}`
}

// measuredCode is a task's change, of about 1.5 KB. A second round adds a line.
func measuredCode(part string, round int) string {
	var code strings.Builder
	for i := range 39 + round {
		fmt.Fprintf(&code, "line %d of the code of the %s part\n", i, part)
	}
	return code.String()
}

// TestWhatTheTeamReads measures the figure in docs/reference/scaffold.md.
func TestWhatTheTeamReads(t *testing.T) {
	t.Parallel()
	p := newTeamProject(t, noisyCheck)
	p.ok("config", "set", "gates", "test:sh check e2e")
	p.write("../plan.json", measuredPlan())

	pm := p.manager()
	pm.does("prime", "config get")
	pm.start("planner", "").given("FILE", "../plan.json").does("prime", "search", "import")
	rounds := map[int64]int{}
	pm.dispatch(func(step gjson.Result, agent player) {
		switch task := step.Get("task_id").Int(); {
		case step.Get("do").Str == "work":
			rounds[task]++
			part := measuredParts()[task-1]
			agent.write(part+"/code", measuredCode(part, rounds[task]))
			agent.does("submit")
		case task == 2 && rounds[task] == 1:
			agent.given("TEXT", finding).does("reject")
		default:
			agent.given("TEXT", verdict).does("approve")
		}
	})
	pm.does("issue list", "note add", "close --no-coverage", "export proof")

	equal(t, "landed files", len(strings.Fields(p.git("show", "--format=", "--name-only"))), 5)
	t.Logf("%d bytes: %+v", pm.read.bytes(), *pm.read)
	const most = 140_000 // it leaves room for longer temporary paths
	if pm.read.bytes() > most {
		t.Errorf("the team read %d bytes, over %d", pm.read.bytes(), most)
	}
}
