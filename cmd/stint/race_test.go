package main

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

// inParallel runs fn n times at once.
func inParallel(n int, fn func(i int)) {
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { fn(i) })
	}
	group.Wait()
}

// fourTrees returns a project and three linked worktrees.
func fourTrees(p place) []place {
	return []place{p, p.worktree("w1"), p.worktree("w2"), p.worktree("w3")}
}

// beside keeps running each git command, in turn, until the returned function is called.
func (p place) beside(commands ...string) (stop func()) {
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for i := 0; ; i++ {
			select {
			case <-done:
				if i >= len(commands) {
					return
				}
			default:
			}
			line := commands[i%len(commands)]
			// Git gives up on a ref that is locked or has moved, as it does beside another git.
			out, err := p.command("git", strings.Fields(line)...).CombinedOutput()
			if err != nil && !strings.Contains(string(out), "cannot lock ref") {
				p.t.Errorf("git %s: %v\n%s", line, err, out)
			}
		}
	}()
	stop = sync.OnceFunc(func() {
		close(done)
		<-stopped
	})
	p.t.Cleanup(stop)
	return stop
}

func TestOneClaimWinsARace(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("task", "create", "Contested")
	trees, replies := fourTrees(p), make([]reply, 32)
	inParallel(len(replies), func(i int) { replies[i] = trees[i%4].run("task", "claim", "1", "--agent", fmt.Sprint("agent-", i)) })

	holder, wins := p.ok("task", "show", "1", "--bare").Get("claimed_by").Str, 0
	for i, r := range replies {
		if r.exit == 0 {
			wins++
			equal(t, "the holder", holder, fmt.Sprint("agent-", i))
			continue
		}
		equal(t, "a loser's exit status", r.exit, 1)
		equal(t, "a loser's code", r.code(), "conflict")
		equal(t, "a loser's error", r.Get("error").Str, "task 1 is already claimed by "+holder)
	}
	equal(t, "wins", wins, 1)
}

func TestWritesSurviveGitMaintenance(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("clone", "--quiet", "--bare", ".", "../origin.git")
	p.git("remote", "add", "origin", "../origin.git")
	p.ok("task", "create", "First")
	trees, replies := fourTrees(p), make([]reply, 200)

	stop := p.beside("gc --quiet", "pack-refs --all", "fetch --quiet --prune origin", "repack -adq")
	inParallel(20, func(worker int) {
		for i := worker; i < len(replies); i += 20 {
			if text := fmt.Sprint("write ", i); i%2 == 0 {
				replies[i] = trees[i%4].run("task", "create", text)
			} else {
				replies[i] = trees[i%4].run("note", "add", "--task", "1", "--body", text)
			}
		}
	})
	stop()

	lists := [2]string{p.ok("task", "list", "--fields", "id,title").Raw, p.ok("note", "list", "--task", "1", "--fields", "id,body").Raw}
	for i, r := range replies {
		want := fmt.Sprintf(`{"id":%d,"%s":"write %d"}`, r.Get("data.id").Int(), []string{"title", "body"}[i%2], i)
		if r.exit != 0 || !strings.Contains(lists[i%2], want) {
			t.Errorf("write %d is lost or refused: %s", i, r.stdout)
		}
	}
	equal(t, "commits", p.git("rev-list", "--count", "refs/stint"), "202")
	p.fsck()
}

func TestAFleetWorksAPlanToItsEnd(t *testing.T) {
	t.Parallel()
	const tasks = 48
	p := newProject(t)
	var phases []string
	for n := 0; n < tasks; n += 2 {
		phases = append(phases, fmt.Sprintf(`{"title":"P","tasks":[{"key":"%d","title":"T"},{"key":"%d","title":"U","deps":["%d"]}]}`, n, n+1, n/2))
	}
	p.ok("plan", "import", "--content", `{"title":"Fleet","phases":[`+strings.Join(phases, ",")+`]}`)
	p.ok("plan", "submit", "fleet")

	trees := fourTrees(p)
	inParallel(8, func(i int) {
		tree := trees[i%4].with(fmt.Sprint("STINT_ACTOR=agent-", i))
		for {
			next := tree.run("task", "next")
			id := next.Get("data.id").String()
			if next.code() == "not_found" {
				return // whoever frees more work will take it
			}
			for _, r := range []reply{
				next, tree.run("note", "add", "--task", id, "--body", "done"),
				tree.run("task", "update", id, "--status", "review"), tree.run("task", "approve", id, "--actor", "reviewer"),
			} {
				if r.exit != 0 {
					t.Error(r.stdout)
					return
				}
			}
		}
	})

	equal(t, "the plan's status", p.ok("plan", "show", "fleet").Get("status").Str, "archived")
	deps, claimed, done := p.ok("task", "list", "--fields", "id,depends_on"), map[int64]bool{}, map[int64]bool{}
	for _, event := range p.ok("events").Array() {
		id := event.Get("task_id").Int()
		done[id] = done[id] || event.Get("payload").Str == "review->done"
		if event.Get("kind").Str != "claimed" {
			continue
		}
		equal(t, fmt.Sprint("an earlier claim of task ", id), claimed[id], false)
		claimed[id] = true
		for _, dep := range deps.Get(fmt.Sprintf("#(id==%d).depends_on", id)).Array() {
			equal(t, fmt.Sprintf("task %s done before task %d was claimed", dep, id), done[dep.Int()], true)
		}
	}
	equal(t, "tasks claimed", len(claimed), tasks)
}
