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
	p := b.loaded(b.usualPlan(10_000))
	defer p.remove()
	before := p.diskUse()
	p.age()
	b.figure("Disk for each write", float64(p.diskUse()-before)/agedWrites/1024, "KB", 2)
	p.all("10000 tasks", unusualLimits())
	show := p.ours("task", "show", "50")
	b.compare("`task events`, beside `task show`", 10, p.ours("task", "events", "50"), show)
	b.compare("`events --limit 20`, beside `task show`", 10, p.ours("events", "--limit", "20"), show)
	url, stop := p.serve()
	defer stop()
	b.compareN(1, "The first `GET /api/timeline`", 0, getJob(url+"/api/timeline"), nil)
}

// age replaces a project of 10,000 tasks by a copy of one that has since had [agedWrites] writes.
func (p project) age() {
	original := filepath.Join(p.kept, "aged")
	if _, err := os.Stat(original); err != nil {
		p.transact(agedWrites, everydayWrite)
		check(os.CopyFS(original+".part", os.DirFS(p.dir)))
		check(os.Rename(original+".part", original))
	}
	check(os.RemoveAll(p.dir))
	check(os.CopyFS(p.dir, os.DirFS(original)))
	p.data("status") // it builds the index, if that was another version's
	settle()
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
