package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

const (
	backlogSize = 100_000
	batchSize   = 1000
)

func querySuite(b *bench) {
	p := b.loaded(b.usualPlan(backlogSize))
	p.triage(backlogSize)
	show := p.ours("task", "show", "50")
	for _, query := range []string{
		"label:common sort:due", "label:rare sort:updated", "label:rare", "assignee:@me is:open sort:priority,due",
		"is:overdue sort:due", "closed:>-7d sort:closed", "sort:due", "sort:updated", "priority:>=high no:assignee",
		"gateway sort:updated", "nowhere", "is:ready label:common sort:due",
		"label:common -label:rare assignee:@me is:overdue priority:>=high sort:due vault",
	} {
		work := fmt.Sprintf("20 of %d tasks by `%s`, beside `task show`", backlogSize, query)
		b.compare(work, 3, p.ours("task", "list", "--limit", "20", "--query", query), show)
	}
	b.timeBatch(p, backlogSize)
	p = b.loaded(b.usualPlan(backlogSize / 10))
	p.triage(backlogSize / 10)
	b.timeBatch(p, backlogSize/10)
}

func (b *bench) timeBatch(p project, tasks int) {
	b.compareN(15, fmt.Sprintf("One edit of %d tasks, scattered over %d, beside `note add`", batchSize, tasks), 20,
		p.ours("task", "update", "--query", "label:batch", "--add-label", "x%d"),
		p.ours("note", "add", "--task", "50", "--body", "note %d"))
	p.remove()
}

// triage edits every task, in a random order and over 90 days, so that no field follows the ids.
// The first tasks in that order get the label "batch".
func (p project) triage(tasks int) {
	const days = 90
	random := rand.New(rand.NewPCG(2, uint64(tasks)))
	now := time.Now().AddDate(0, 0, -days)
	clock := func() time.Time { return now }
	tracker := workflow.Open(must(gitstore.RepoAt(p.dir)), workflow.Options{Now: clock})
	edited := 0
	for day := range slices.Chunk(random.Perm(tasks), tasks/days+1) {
		now = now.AddDate(0, 0, 1)
		check(tracker.Update("bench", func(tx *workflow.Tx) error {
			for i, n := range day {
				id := record.TaskID(n + 1)
				must(tx.UpdateTask(id, randomTriage(random, edited+i < batchSize)))
				if random.IntN(20) == 0 {
					must(tx.Abandon(id, "not needed"))
				}
			}
			return nil
		}))
		edited += len(day)
	}
	check(tracker.Store().Compact())
	check(tracker.Close())
	settle()
}

func randomTriage(random *rand.Rand, inBatch bool) record.TaskEdit {
	labels := []string{fmt.Sprint("area-", random.IntN(30))}
	if random.IntN(3) == 0 {
		labels = append(labels, "common")
	}
	if random.IntN(2000) == 0 {
		labels = append(labels, "rare")
	}
	if inBatch {
		labels = append(labels, "batch")
	}
	edit := record.TaskEdit{Labels: &labels}
	if who := random.IntN(40); who == 0 {
		edit.Assignee = new("bench")
	} else if who < 20 {
		edit.Assignee = new(fmt.Sprint("person-", who))
	}
	if random.IntN(3) == 0 {
		edit.Due = new(record.DateOf(time.Now().AddDate(0, 0, random.IntN(200)-20)))
	}
	return edit
}
