package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestADamagedIndexChangesNoAnswer(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("plan", "import", "--content", `{"title":"P","phases":[{"title":"A","tasks":[`+strings.Repeat(`{"title":"Some task"},`, 400)+`{"title":"T"}]}]}`)
	p.ok("plan", "submit", "p")
	dir := filepath.Join(p.dir, ".git/stint/index")
	stale := os.DirFS(p.sub("../stale").dir)
	must(t, os.CopyFS(p.sub("../stale").dir, os.DirFS(dir)))
	p.ok("task", "next")
	p.ok("task", "delete", "2")
	p.ok("issue", "open", "--task", "3", "--severity", "major", "--body", "x")

	rewrite := func(change func([]byte) []byte) func() {
		return func() {
			files, _ := filepath.Glob(filepath.Join(dir, "*"))
			for _, file := range files {
				data, err := os.ReadFile(file)
				must(t, err)
				must(t, os.WriteFile(file, change(data), 0o666))
			}
		}
	}
	for name, damage := range map[string]func(){
		"deleted":   func() { must(t, os.RemoveAll(dir)) },
		"stale":     func() { must(t, os.RemoveAll(dir)); must(t, os.CopyFS(dir, stale)) },
		"truncated": rewrite(func(data []byte) []byte { return data[:len(data)/2] }),
		"flipped":   rewrite(func(data []byte) []byte { data[len(data)/2] ^= 4; return data }),
	} {
		for _, query := range []string{"task list", "ready --limit 5", "status", "task show 3", "issue list --open"} {
			want := p.ok(strings.Fields(query)...).Raw
			damage()
			equal(t, query+" with an index that is "+name, p.ok(strings.Fields(query)...).Raw == want, true)
		}
		want := p.ok("ready", "--limit", "1").Get("0.id").Int()
		damage()
		equal(t, "the next task with an index that is "+name, p.ok("task", "next").Get("id").Int(), want)
	}
}
