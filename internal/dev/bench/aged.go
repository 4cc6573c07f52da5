package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

const agedWrites = 100_000

func agedSuite(b *bench) {
	p := b.aged()
	defer p.remove()
	b.figure("Disk for each write", float64(p.diskUse()-b.loaded(b.usualPlan(10_000)).diskUse())/agedWrites/1024, "KB", 2)
	p.all("10000 tasks", unusualLimits())
	show := p.ours("task", "show", "50")
	b.compare("`task events`, beside `task show`", 10, p.ours("task", "events", "50"), show)
	b.compare("`events --limit 20`, beside `task show`", 10, p.ours("events", "--limit", "20"), show)
	url, stop := p.serve()
	defer stop()
	b.compareN(1, "The first `GET /api/timeline`", 0, getJob(url+"/api/timeline"), nil)
}

// aged returns a copy of a project of 10,000 tasks after [agedWrites] writes.
func (b *bench) aged() project {
	original := filepath.Join(b.kept, "aged")
	if _, err := os.Stat(original); err != nil {
		made := b.loaded(b.usualPlan(10_000))
		made.transact(agedWrites, everydayWrite)
		check(os.CopyFS(original+".part", os.DirFS(filepath.Dir(made.db))))
		check(os.Rename(original+".part", original))
		made.remove()
	}
	p := b.emptyProject()
	check(os.CopyFS(filepath.Dir(p.db), os.DirFS(original)))
	settle()
	return p
}

// everydayWrite adds a note to one of 10,000 tasks, or relabels it.
func everydayWrite(tx *workflow.Tx, i int) {
	id := record.TaskID(1 + i*7919%10_000)
	if i%2 == 0 {
		must(tx.AddNote(record.NewNote{Task: id, Body: fmt.Sprint("progress report ", i)}))
	} else {
		must(tx.UpdateTask(id, record.TaskEdit{Labels: &[]string{fmt.Sprint("pass-", i)}}))
	}
}

func (p project) diskUse() (bytes int64) {
	check(filepath.WalkDir(filepath.Join(p.dir, ".git"), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			bytes += must(entry.Info()).Size()
		}
		return err
	}))
	return bytes
}
