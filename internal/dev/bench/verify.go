package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// verifySuite measures what task verify adds to its command, in a repository
// with one changed file and one new one.
func verifySuite(b *bench) {
	const files = 1000
	p := b.newProject()
	write := func(i int, line string) {
		name := filepath.Join(p.dir, fmt.Sprintf("pkg%d", i/25), fmt.Sprintf("file%d.go", i))
		check(os.MkdirAll(filepath.Dir(name), 0o777))
		check(os.WriteFile(name, []byte(strings.Repeat(fmt.Sprintln(line, i), 200)), 0o666))
	}
	for i := range files {
		write(i, "// a line of file")
	}
	time.Sleep(time.Second) // git reads a file again and again while it is as new as the index
	p.git("add", "--all")
	p.git("commit", "--quiet", "--message", "files")
	write(0, "// changed")
	write(files, "// new")
	p.data("task", "create", "Change two files", "--acceptance-check", "true")
	p.data("task", "claim", "1")
	p.data("task", "link", "add", "1", "--changed")
	settle()

	t := timeInTurn(b.runs, p.ours("task", "verify", "1"), p.job("sh", "-c", "true"))
	b.figure(fmt.Sprintf("`task verify` beyond its command, %d files", files), t[0].median()-t[1].median(), "ms", 30)
	p.data("task", "update", "1", "--status", "review")
	t = timeInTurn(b.runs, p.ours("task", "verify", "1"), p.job("sh", "-c", "true"))
	b.figure("The same, for a task in review", t[0].median()-t[1].median(), "ms", 30)
	p.remove()
}
