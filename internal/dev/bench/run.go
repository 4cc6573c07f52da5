package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// runSuite times stint run with agents that only sleep, beside the shortest schedule that their sleeps allow.
func runSuite(b *bench) {
	const jobs = 8
	for _, shape := range []runShape{
		{name: "64 tasks in one phase", phases: 1, tasks: 64, developing: 2 * time.Second, reviewing: time.Second, limit: 1.2},
		{name: "8 chains of 8, in 8 phases", phases: 8, tasks: 8, chained: true, developing: 2 * time.Second, reviewing: time.Second, limit: 1.2},
		// Here stint's own work keeps two cores busy.
		{name: "64 tasks of 1 s, with reviews that take no time", phases: 1, tasks: 64, developing: time.Second},
	} {
		p := shape.project(b)
		start := time.Now()
		p.data("run", "--plan", "run", "--jobs", strconv.Itoa(jobs), "--command", shape.agent())
		shortest := time.Duration(shape.phases*shape.tasks/jobs) * (shape.developing + shape.reviewing)
		b.row(shape.name, shape.limit, timing{time.Since(start)}, timing{shortest})
		p.remove()
	}

	// Each agent prints 1 MB, and sleeps for long enough that 32 are there at once.
	crowd := runShape{phases: 1, tasks: 64, developing: 5 * time.Second}
	p := crowd.project(b)
	defer p.remove()
	agent := "yes 'a line of what an agent prints' | head -c 1000000; " + crowd.agent()
	b.figure("Memory with 32 agents", p.peak("run", "--plan", "run", "--jobs", "32", "--command", agent), "MB", 50)
}

// A runShape is a plan, and how long its agents take.
type runShape struct {
	name          string
	phases, tasks int
	// chained makes each task wait for the one in its place in the phase before.
	chained               bool
	developing, reviewing time.Duration
	// limit is the target for the ratio, or zero.
	limit float64
}

func (s runShape) agent() string {
	return fmt.Sprintf(`if [ $STINT_ROLE = developer ]; then sleep %g; echo done >f$STINT_TASK; `+
		`else sleep %g; echo '{"verdict": "approve"}'; fi`, s.developing.Seconds(), s.reviewing.Seconds())
}

func (s runShape) project(b *bench) project {
	var phases []string
	for phase := range s.phases {
		var tasks []string
		for id := phase*s.tasks + 1; id <= (phase+1)*s.tasks; id++ {
			deps := ""
			if s.chained && phase > 0 {
				deps = fmt.Sprintf(`"t%d"`, id-s.tasks)
			}
			tasks = append(tasks, fmt.Sprintf(
				`{"key": "t%d", "title": "Task", "scope": ["f%[1]d"], "acceptance_check": "test -f f%[1]d", "deps": [%s]}`, id, deps))
		}
		phases = append(phases, fmt.Sprintf(`{"title": "Phase %d", "tasks": [%s]}`, phase+1, strings.Join(tasks, ",")))
	}
	p := b.newProject()
	file := filepath.Join(filepath.Dir(p.dir), "plan.json")
	plan := fmt.Sprintf(`{"title": "Run", "evidence": "strict", "phases": [%s]}`, strings.Join(phases, ","))
	check(os.WriteFile(file, []byte(plan), 0o666))
	p.data("plan", "import", "--file", file)
	p.data("plan", "submit", "run")
	settle()
	return p
}
