package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// landingSuite counts the git processes of a hand-off and of a landing. A count,
// unlike a time, is the same on every machine.
func landingSuite(b *bench) {
	const tasks = 50
	b.worst("Hand-off", 12, slices.Concat(b.handOffsInOwnTrees(), b.handOffsInMainCheckout()))
	b.worst(fmt.Sprintf("Landing %d tasks", tasks), 2*tasks+30, []cost{
		b.landing("separate files", tasks, func(p project, task int) { p.write(fmt.Sprint("file-", task), "new\n") }),
		b.landing("one file, from the main checkout", tasks, project.editShared),
		b.landingFromOwnTrees("one file, from their own trees", tasks),
	})
}

// A cost is what one run of stint took in some situation.
type cost struct {
	situation string
	processes int
	elapsed   time.Duration
}

// worst prints a row for each cost, and one for the most processes, which should be at most limit.
func (b *bench) worst(work string, limit int, costs []cost) {
	row := func(work string, c cost, target string) {
		fmt.Printf("| %s | %d git processes, %d ms | | | | %s |\n", work, c.processes, c.elapsed.Milliseconds(), target)
	}
	for _, c := range costs {
		row(work+": "+c.situation, c, "")
	}
	most := slices.MaxFunc(costs, func(a, b cost) int { return cmp.Compare(a.processes, b.processes) })
	row(work+", at worst", most, b.verdict(work, fmt.Sprintf("≤ %d processes", limit), most.processes <= limit))
}

// cost runs stint once. Each git process logs its start to a trace, also one that git or a hook starts.
func (p project) cost(situation string, args ...string) cost {
	trace := filepath.Join(must(os.MkdirTemp(p.scratch, "trace")), "events")
	check(os.WriteFile(trace, nil, 0o666))
	cmd := p.command(p.stint, args...)
	cmd.Env = append(cmd.Env, "GIT_TRACE2_EVENT="+trace)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	elapsed := time.Since(start)
	if err != nil {
		check(fmt.Errorf("stint %q: %w: %.2000s", args, err, out))
	}
	processes := strings.Count(string(must(os.ReadFile(trace))), `"event":"start"`)
	if processes == 0 {
		check(fmt.Errorf("stint %q left no trace of git", args))
	}
	return cost{situation, processes, elapsed}
}

// sharedFile has a stretch of lines for each task, so that their edits do not collide.
const (
	sharedFile   = "shared"
	linesPerTask = 5
)

// phaseOf returns a project with one phase of that many tasks.
func (b *bench) phaseOf(tasks int) project {
	p := b.newProject()
	var lines strings.Builder
	for n := range (tasks + 1) * linesPerTask {
		fmt.Fprintf(&lines, "line %d.\n", n)
	}
	p.write(sharedFile, lines.String())
	p.commitAll()
	p.data("plan", "create", "--title", "P", "--status", "approved")
	p.data("phase", "create", "--plan", "p", "--title", "One")
	for range tasks {
		p.data("task", "create", "--phase", "1", "Task")
	}
	return p
}

func (p project) write(name, content string) {
	check(os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o666))
}

func (p project) commitAll() {
	p.git("add", "--all")
	p.git("commit", "--quiet", "--message", "by hand")
}

// editShared changes a task's line of the shared file, also if it has been changed before.
func (p project) editShared(task int) {
	content := string(must(os.ReadFile(filepath.Join(p.dir, sharedFile))))
	line := fmt.Sprintf("line %d.", task*linesPerTask)
	p.write(sharedFile, strings.Replace(content, line, line+" edited", 1))
}

// start claims a task, and links what edit changes here.
func (p project) start(task int, edit func(project, int)) {
	p.data("task", "claim", fmt.Sprint(task), "--actor", "dev")
	edit(p, task)
	p.data("task", "link", "add", fmt.Sprint(task), "--changed", "--actor", "dev")
}

func (p project) handOff(situation string, task int) cost {
	return p.cost(situation, "task", "update", fmt.Sprint(task), "--status", "review", "--actor", "dev")
}

func (p project) approve(task int) { p.data("task", "approve", fmt.Sprint(task)) }

func (p project) rework(task int) {
	p.data("task", "reject", fmt.Sprint(task), "--body", "again")
	p.editShared(task)
}

func (p project) treeOf(task int) project {
	return p.in(p.data("worktree", "setup", "--task", fmt.Sprint(task)).Get("path").String())
}

func (b *bench) handOffsInOwnTrees() (costs []cost) {
	p := b.phaseOf(3)
	defer p.remove()
	first := p.treeOf(1)
	first.start(1, project.editShared)
	costs = append(costs, first.handOff("a fresh tree of its own", 1))
	first.rework(1)
	costs = append(costs, first.handOff("a rework there", 1))
	p.approve(1)

	p.data("task", "dep", "add", "2", "--on", "1")
	second := p.treeOf(2)
	second.start(2, project.editShared)
	for range 5 {
		second.commitAll()
		second.editShared(2)
	}
	second.commitAll()
	p.editShared(3)
	p.commitAll()
	second.git("rebase", "--quiet", p.output("git", "branch", "--show-current"))
	second.editShared(2)
	return append(costs, second.handOff("its own tree, with commits and inherited work, after a rebase", 2))
}

func (b *bench) handOffsInMainCheckout() (costs []cost) {
	const earlier = 100
	p := b.phaseOf(earlier + 1)
	defer p.remove()
	for task := 1; task <= earlier+1; task++ {
		p.start(task, project.editShared)
		p.data("task", "link", "add", fmt.Sprint(task), "--kind", "file", "--value", sharedFile) // --changed leaves it to the task in review
		c := p.handOff(fmt.Sprintf("the main checkout, after %d of the same file", task-1), task)
		if task == 11 || task == earlier+1 {
			costs = append(costs, c)
		}
		if task > 1 { // the first stays in review
			p.approve(task)
		}
	}
	p.rework(1)
	return append(costs, p.handOff("a rework of the first of those", 1))
}

func (b *bench) landing(situation string, tasks int, edit func(project, int)) cost {
	p := b.phaseOf(tasks)
	defer p.remove()
	for task := 1; task <= tasks; task++ {
		p.deliver(task, edit)
	}
	return p.land(situation)
}

func (b *bench) landingFromOwnTrees(situation string, tasks int) cost {
	p := b.phaseOf(tasks)
	defer p.remove()
	for task := 1; task <= tasks; task++ {
		p.treeOf(task).deliver(task, project.editShared)
	}
	return p.land(situation)
}

func (p project) deliver(task int, edit func(project, int)) {
	p.start(task, edit)
	p.data("task", "update", fmt.Sprint(task), "--status", "review", "--actor", "dev")
	p.approve(task)
}

// land lands the phase, with a gate and a pre-commit hook.
func (p project) land(situation string) cost {
	p.data("config", "set", "gates", "test:true")
	hooks := filepath.Join(p.dir, ".git", "hooks")
	check(os.MkdirAll(hooks, 0o777))
	check(os.WriteFile(filepath.Join(hooks, "pre-commit"), []byte("#!/bin/sh\n"), 0o777))
	return p.cost(situation, "phase", "land", "1")
}
