package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// limits are the targets of the hot commands, as ratios to the yardstick.
type limits struct{ read, write float64 }

// unusualLimits are for stores that are very large, old or oddly shaped.
func unusualLimits() limits { return limits{3, 3} }

func hotSuite(b *bench) {
	for _, tasks := range []int{100, 10_000} {
		p := b.loaded(b.usualPlan(tasks))
		p.hot(fmt.Sprintf("%d tasks", tasks), limits{read: 1.2, write: 1.5})
		if tasks == 10_000 {
			p.compareN(600, "`note add`, 600 in a row", 1.5, p.ours("note", "add", "--task", "%d", "--body", "a note"), p.theirs("note", "%d", "a note"))
			peak := max(p.peak("task", "show", "50"), p.peak("ready", "--limit", "20"), p.peak("status"),
				p.peak("task", "next"), p.peak("note", "add", "--task", "50", "--body", "a note"))
			b.figure("Most memory of a hot command, 10000 tasks", peak, "MB", 30)
		}
		p.remove()
	}
}

// hot times the hot commands. Each note comes from the holder, so it refreshes the heartbeat as the yardstick's does.
func (p project) hot(where string, limit limits) {
	p.hotReads(where, limit.read)
	held := p.data("task", "next", "--agent", "dev").Get("id").String()
	ready := int(p.data("ready", "--limit", fmt.Sprint(p.runs)).Get("#").Int())
	if ready > 0 {
		p.compareN(ready, "`task next`, "+where, limit.write, p.ours("task", "next", "--agent", "dev-%d"), p.theirs("next", "dev-%d"))
	}
	p.compare("`note add`, "+where, limit.write, p.ours("note", "add", "--task", held, "--author", "dev", "--body", "note %d"), p.theirs("note", held, "note %d"))
}

func (p project) hotReads(where string, limit float64) {
	p.compare("`task show`, "+where, limit, p.ours("task", "show", "50"), p.theirs("show", "50"))
	p.compare("`ready --limit 20`, "+where, limit, p.ours("ready", "--limit", "20"), p.theirs("ready"))
	p.compare("`status`, "+where, limit, p.ours("status"), p.theirs("status"))
}

func taskwarriorSuite(b *bench) {
	program, err := exec.LookPath("task")
	if err != nil {
		fmt.Println("| Taskwarrior is not installed | | | | | |")
		return
	}
	for _, size := range []struct{ tasks, runs int }{{100, 30}, {10_000, 1}} {
		p := b.loaded(b.usualPlan(size.tasks))
		rc := p.loadTaskwarrior(program, size.tasks)
		for _, work := range []struct{ ours, theirs []string }{
			{[]string{"task", "show", "50"}, []string{"50", "export"}},
			{[]string{"ready", "--limit", "20"}, []string{"ready", "limit:20"}},
			{[]string{"task", "next"}, []string{"%d", "start"}},
			{[]string{"note", "add", "--task", "50", "--body", "note %d"}, []string{"50", "annotate", "note %d"}},
		} {
			label := fmt.Sprintf("`%s %s`, %d tasks", work.ours[0], work.ours[1], size.tasks)
			b.compareN(size.runs, label, 1, p.ours(work.ours...), p.job(program, append([]string{rc}, work.theirs...)...))
		}
		p.remove()
	}
}

type taskwarriorTask struct {
	UUID        string   `json:"uuid"`
	Description string   `json:"description"`
	Project     string   `json:"project"`
	Depends     []string `json:"depends,omitempty"`
}

// loadTaskwarrior gives it the usual plan, and returns the argument that selects that data.
func (p project) loadTaskwarrior(program string, size int) (rc string) {
	uuid := func(key string) string { return fmt.Sprintf("00000000-0000-4000-8000-%012s", key[1:]) }
	var tasks []taskwarriorTask
	for i, phase := range (shape{tasks: size, perPhase: 20}).plan().Phases {
		for _, spec := range phase.Tasks {
			task := taskwarriorTask{UUID: uuid(spec.Key), Description: spec.Title, Project: fmt.Sprint("stage", i)}
			for _, dep := range spec.Deps {
				task.Depends = append(task.Depends, uuid(dep))
			}
			tasks = append(tasks, task)
		}
	}
	dir := filepath.Dir(p.db)
	check(os.WriteFile(filepath.Join(dir, "tasks.json"), must(json.Marshal(tasks)), 0o666))
	check(os.WriteFile(filepath.Join(dir, "taskrc"), []byte("data.location="+filepath.Join(dir, "taskwarrior")+"\nconfirmation=off\nverbose=nothing\n"), 0o666))
	rc = "rc:" + filepath.Join(dir, "taskrc")
	p.output(program, rc, "import", filepath.Join(dir, "tasks.json"))
	return rc
}
