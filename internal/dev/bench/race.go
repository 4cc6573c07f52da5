package main

import (
	"fmt"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

const racers = 16

// race runs the racers to their end, each in one of 4 worktrees, and returns how long that took.
func race(trees []project, racer func(p project, name string)) time.Duration {
	var group sync.WaitGroup
	start := time.Now()
	for i := range racers {
		group.Go(func() { racer(trees[i%len(trees)], fmt.Sprint("agent-", i)) })
	}
	group.Wait()
	return time.Since(start)
}

// claims notices a task that is given out twice.
type claims struct{ seen sync.Map }

func (c *claims) add(id int64) {
	if _, twice := c.seen.LoadOrStore(id, true); twice {
		check(fmt.Errorf("task %d was claimed twice", id))
	}
}

func raceSuite(b *bench) {
	const each = 60
	trees := b.loaded(b.usualPlan(10_000)).worktrees(4)
	var claimed claims
	ours := racers * each / race(trees, func(p project, name string) {
		for range each {
			claimed.add(p.data("task", "next", "--agent", name).Get("id").Int())
		}
	}).Seconds()
	if b.baseline == "" {
		b.figure("Claims", ours, "a second", 0)
	} else {
		theirs := racers * each / race(trees, func(p project, name string) {
			for range each {
				p.output(b.baseline, p.db, "next", name)
			}
		}).Seconds()
		fmt.Printf("| Claims a second | %.0f | | %.0f | %.2g× | %s |\n", ours, theirs, ours/theirs, b.verdict("claims a second", "≥ 0.6×", ours >= 0.6*theirs))
	}
	if b.realPlan != "" {
		b.drain(b.loaded(b.realPlan))
	}
}

// drain works a plan to its end: claim, note, hand off and approve.
func (b *bench) drain(p project) {
	var claimed claims
	took := race(p.worktrees(4), func(p project, name string) {
		for {
			out, _ := p.command(b.stint, "task", "next", "--agent", name, "--with-context").Output()
			reply := gjson.ParseBytes(out)
			switch reason := reply.Get("data.reason").String(); {
			case reason == "all_done":
				return
			case reason == "all_blocked" || reason == "all_claimed":
				time.Sleep(20 * time.Millisecond)
			case !reply.Get("ok").Bool():
				check(fmt.Errorf("task next: %s", out))
			default:
				p.work(reply.Get("data"), name, &claimed)
			}
		}
	})
	plan := p.data("plan", "show", "1")
	if plan.Get("status").String() != "archived" {
		check(fmt.Errorf("the plan ended as %s", plan.Get("status")))
	}
	p.git("fsck", "--strict")
	b.figure(fmt.Sprintf("A real plan of %s tasks: claim, note, hand off and approve each", plan.Get("task_counts_by_status.done")), took.Seconds(), "s", 0)
}

func (p project) work(task gjson.Result, name string, claimed *claims) {
	id := task.Get("id").String()
	claimed.add(task.Get("id").Int())
	for _, status := range task.Get("context.depends_on_detail.#.status").Array() {
		if status.Str != "done" && (status.Str != "review" || task.Get("role").Str != "tester") {
			check(fmt.Errorf("task %s was claimed while a dependency was %s", id, status))
		}
	}
	p.data("note", "add", "--task", id, "--author", name, "--body", "implemented")
	p.data("task", "update", id, "--status", "review", "--actor", name)
	p.data("task", "approve", id, "--actor", "reviewer")
}
