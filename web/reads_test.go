package web

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// numbered returns a plan of so many tasks in each phase. With chain, each waits for the one before.
func numbered(chain bool, phases ...int) string {
	var specs []string
	id := 0
	for _, size := range phases {
		var tasks []string
		for range size {
			deps := ""
			if id++; chain && id > 1 {
				deps = fmt.Sprintf(`"t%d"`, id-1)
			}
			tasks = append(tasks, fmt.Sprintf(`{"key": "t%d", "title": "Task %[1]d", "role": "developer", "deps": [%s]}`, id, deps))
		}
		specs = append(specs, fmt.Sprintf(`{"title": "Up to %d", "tasks": [%s]}`, id, strings.Join(tasks, ",")))
	}
	return `{"title": "Numbered", "phases": [` + strings.Join(specs, ",") + `]}`
}

func TestAttention(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.plan(numbered(false, 7, 1))
	s, dev := p.serve(), p.as("dev")
	s.has("/api/attention", "@this", "[]")

	dev.run("task claim", "id=1")
	dev.at(time.Hour).run("task claim", "id=2")
	dev.handOff("3")
	p.run("task update", "id=4", "status=blocked")
	p.run("task update", "id=5", "status=blocked")
	dev.run("issue open", "task=5", "severity=blocker", "body=No key")
	dev.run("issue open", "task=1", "severity=minor", "body=A nit")
	p.run("task update", "id=6", "max-review-rounds=1")
	dev.run("task claim", "id=6")
	for range 2 {
		dev.run("task update", "id=6", "status=review")
		p.run("task reject", "id=6", "body=Again")
	}
	p.run("phase update", "id=2", "acceptance=It works")
	dev.handOff("8")
	p.run("task approve", "id=8")
	p.plan(`{"title": "Next", "review_perspectives": ["cost", "risk"], "phases": [{"title": "One", "tasks": []}]}`)
	p.run("plan approve", "plan=next", "perspective=cost")

	s.has("/api/attention", "#.kind", `["capped","blocker","blocked","stale","review"]`)
	s.has("/api/attention", "#.concerns.#.next", `[["stint task update 6 --max-review-rounds 2"],["stint issue resolve 1 --body TEXT"],`+
		`["stint task update 4 --status todo"],["stint task release 2 --admin"],`+
		`["stint phase approve 2","stint plan approve next --perspective risk","stint task approve 3"]]`)
	s.has("/api/attention?limit=1", "4.[total,concerns.#]", "[3,1]")

	p.run("plan reject", "plan=next", "perspective=risk", "reason=Too bold")
	p.run("plan archive", "plan=numbered", "reason=Dropped")
	s.has("/api/attention", "#.[kind,concerns.0.detail]", `[["rejected","rejected on risk: Too bold"]]`)
}

func TestTimeline(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.at(9 * time.Hour).plan(numbered(false, 3))
	s := p.serve()
	s.has("/api/timeline", "@this", "[]")

	p.as("slow").at(8*time.Hour).run("task claim", "id=1")
	p.at(7 * time.Hour).run("task reclaim")
	p.as("quick").at(6*time.Hour).run("task claim", "id=1")
	p.as("quick").at(5*time.Hour).run("task update", "id=1", "status=review")
	p.at(4*time.Hour).run("task approve", "id=1")
	p.at(3*time.Hour).run("task claim", "id=2", "agent=slow")
	const holds = "#.[task_id,agent,status,outcome]"
	s.has("/api/timeline", holds, `[[2,"slow","in_progress"],[1,"quick","review","done"],[1,"quick","in_progress","review"],[1,"slow","in_progress","reclaimed"]]`)
	s.has("/api/timeline?window=270m", holds, `[[2,"slow","in_progress"],[1,"quick","review","done"]]`)
	s.has("/api/timeline?at=450m", holds, `[[1,"slow","in_progress"]]`)
	reclaimed := s.data("/api/timeline").Get("3")
	equal(t, "the length of the hold", reclaimed.Get("to").Time().Sub(reclaimed.Get("from").Time()).Round(30*time.Minute), time.Hour)

	p.run("task delete", "id=1")
	p.run("undo", "commit="+p.as("quick").claimCommit("3"))
	s.has("/api/timeline", "#.[task_id,outcome]", `[[2],[3,"released"]]`)
}

func (p project) claimCommit(id string) string {
	p.run("task claim", "id="+id)
	return p.git("rev-parse", "refs/stint/state")
}

func TestBurnUp(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.at(9 * time.Hour).plan(numbered(false, 4))
	s := p.serve()
	finish := func(ago time.Duration, id string) {
		p.as("dev").at(ago).handOff(id)
		p.at(ago).run("task approve", "id="+id)
	}
	finish(8*time.Hour, "1")
	p.at(7*time.Hour).run("task create", "title=Found later", "phase=1")
	finish(6*time.Hour, "2")
	p.at(5*time.Hour).run("task abandon", "id=3", "reason=Not needed")
	s.has("/api/burnup", "#.[scope,done]", "[[4,0],[4,1],[5,1],[5,2],[4,2]]")

	p.at(4*time.Hour).run("task reopen", "id=1", "body=Broken")
	p.at(3*time.Hour).run("task create", "title=In the inbox")
	s.has("/api/burnup?plan=numbered", "#.[scope,done]", "[[4,0],[5,0],[5,1],[4,1]]")
	s.has("/api/burnup?plan=inbox", "#.[scope,done]", "[[1,0]]")
}

func TestActivityLeavesOutHeartbeats(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.plan(twoTasks)
	p.run("task claim", "id=2")
	p.run("task heartbeat", "id=2")
	p.serve().has("/api/activity?limit=1", "#.[subject,task_id]", `[["claim task 2: Second",2]]`)
}

func TestRepliesAreBounded(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.plan(numbered(true, 400))
	p.run("task create", "title=Alone", "phase=1")
	s := p.serve()
	s.has("/api/graph", "[nodes.#,edges.#,critical_path.#,critical_length,omitted,unlinked]", "[250,249,250,400,150,1]")
	s.has("/api/graph?task=300&limit=3", "nodes.#.id", "[299,300,301]")
	s.has("/api/board", `#(name=="waiting").[total,tasks.#]`, "[399,20]")
	s.has("/api/board?query=TASK+39&limit=2", `#(name=="waiting").[total,tasks.#.id]`, "[14,[39,139]]")
}
