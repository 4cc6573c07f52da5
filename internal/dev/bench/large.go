package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// all times the hot commands beside the yardstick, and then the others. It leaves the store much changed.
func (p project) all(where string, limit limits) {
	p.hot(where, limit)
	for _, held := range p.data("task", "list", "--status", "in_progress").Array() { // or a chain would have nothing to claim
		p.data("task", "release", held.Get("id").String(), "--admin")
	}
	p.slowest(where)
}

func largeSuite(b *bench) {
	p := b.loaded(b.usualPlan(100_000))
	p.hot("100000 tasks", unusualLimits())
	p.remove()

	p = b.loaded(b.usualPlan(10_000))
	b.compareN(5, "`status` with no index, 10000 tasks", 0, func(run int) {
		check(os.RemoveAll(filepath.Join(p.dir, ".git", "stint", "index")))
		p.ours("status")(run)
	}, p.theirs("status"))
	b.compareN(5, "`search` with no index, 10000 tasks", 0, func(run int) {
		check(os.RemoveAll(filepath.Join(p.dir, ".git", "stint", "search")))
		p.ours("search", "gateway sandbox vault")(run)
	}, nil)
	p.fillRepository(500_000)
	p.git("gc", "--quiet")
	settle()
	p.all("10000 tasks, among 500,000 objects, after `git gc`", unusualLimits())
	p.remove()
}

// fillRepository adds a branch with about that many objects.
func (p project) fillRepository(objects int) {
	cmd := p.command("git", "fast-import", "--quiet", "--depth=0")
	stdin := must(cmd.StdinPipe())
	check(cmd.Start())
	stream := bufio.NewWriter(stdin)
	fmt.Fprint(stream, "commit refs/heads/filler\ncommitter bench <bench@example.com> 0 +0000\ndata 0\n")
	for i := range objects {
		fmt.Fprintf(stream, "M 100644 inline %d/%d/%d\ndata 10\n%010d\n", i/10_000, i/100%100, i, i)
	}
	check(stream.Flush())
	check(stdin.Close())
	check(cmd.Wait())
}

func shapesSuite(b *bench) {
	b.loaded(b.planFile(shape{tasks: 10_000, perPhase: 10_000})).all("one phase of 10000", unusualLimits())
	b.loaded(b.planFile(shape{tasks: 10_000, perPhase: 20, chain: true})).all("a chain 10000 deep", unusualLimits())

	p := b.loaded(b.usualPlan(10_000))
	p.transact(1, func(tx *workflow.Tx, _ int) {
		for i := range 5000 {
			must(tx.AddNote(record.NewNote{Task: 50, Body: fmt.Sprint("note ", i)}))
		}
	})
	p.all("5000 notes on the task", unusualLimits())

	p = b.loaded(b.usualPlan(10_000))
	p.transact(1, func(tx *workflow.Tx, _ int) {
		for id := range record.TaskID(9500) {
			must(tx.Claim(id+1, "dev"))
			must(tx.HandOff(id+1, nil))
			must(tx.ApproveTask(id+1, ""))
		}
	})
	p.all("95% done", unusualLimits())

	p = b.loaded(b.usualPlan(100))
	p.transact(1, func(tx *workflow.Tx, _ int) {
		for range 499 {
			must(tx.SubmitPlan(must(transfer.ImportPlan(tx, shape{tasks: 20, perPhase: 20}.plan(), false)).Plan.ID))
		}
	})
	p.all("500 plans", unusualLimits())

	if b.realPlan != "" {
		usual := b.loaded(b.usualPlan(1500))
		usual.in(b.loaded(b.realPlan).dir).all("a real plan, against a made-up one of 1500", limits{2, 2})
	}
}

// transact makes commits in this process, which is quicker than through the binary.
func (p project) transact(commits int, fn func(tx *workflow.Tx, commit int)) {
	tracker := workflow.Open(must(gitstore.RepoAt(p.dir)), workflow.Options{})
	for i := range commits {
		check(tracker.Update("bench", func(tx *workflow.Tx) error {
			fn(tx, i)
			return nil
		}))
	}
	check(tracker.Store().Compact())
	check(tracker.Close())
	settle()
}
