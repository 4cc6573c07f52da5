package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// exportedProject returns the export of a project that has every kind of record, and a deleted task.
func exportedProject(t *testing.T) (place, string) {
	t.Helper()
	p := newProject(t)
	p.write("plan.json", `{"title": "MVP", "review_perspectives": ["risk"], "phases": [{"title": "One", "acceptance": ["it works"], "tasks": [
		{"key": "a", "title": "A <&> é", "acceptance_check": "exit 0"}, {"title": "B", "deps": ["a"]}, {"title": "C"}]}]}`)
	for _, line := range []string{
		"plan import plan.json", "plan submit mvp", "plan approve mvp --perspective risk", "task delete 3",
		"task claim 1 --actor dev", "task update 1 --status review --actor dev", "task approve 1 --body fine --waive untested",
		"issue open --task 1 --kind review --severity minor --body nit", "issue link 2 --to-task 2",
		"artifact add --task 2 --type design --title Sketch --body text",
		"agent register --id dev --role developer", "config set verify-template {scope}",
	} {
		p.ok(strings.Fields(line)...)
	}
	return p, p.exportAll()
}

func (p place) exportAll() string { return p.run("export", "all").stdout }

func (p place) importStint(export string) reply {
	p.write("export.jsonl", export)
	return p.run("import", "stint", "export.jsonl")
}

// editLine sets a value in the first line of an export that has a kind and, unless it is zero, an id.
func editLine(t *testing.T, export, kind string, id int64, path string, value any) string {
	t.Helper()
	for line := range strings.Lines(export) {
		if gjson.Get(line, "kind").Str == kind && (id == 0 || gjson.Get(line, "record.id").Int() == id) {
			edited, err := sjson.Set(strings.TrimSpace(line), path, value)
			must(t, err)
			return strings.Replace(export, line, edited+"\n", 1)
		}
	}
	t.Fatalf("the export has no %s %d", kind, id)
	return ""
}

func TestExportRoundTrips(t *testing.T) {
	t.Parallel()
	_, export := exportedProject(t)
	p := newProject(t)
	equal(t, "records", p.importStint("\ufeff"+strings.ReplaceAll(export, "\n", "\r\n")).Get("data.records").Int(), 9)
	equal(t, "second export", p.exportAll(), export)
	p.fsck()

	equal(t, "records the second time", p.importStint(export).Get("data.records").Int(), 0)
	equal(t, "export after a second import", p.exportAll(), export)
	equal(t, "id after a deleted one", p.ok("task", "create", "New", "--phase", "1").Get("id").Int(), 4)
	equal(t, "next note", p.ok("note", "add", "--task", "4", "--body", "x").Get("id").Int(), 3)
	if _, err := os.Stat(filepath.Join(p.dir, ".git", "stint", "trusted")); err == nil {
		t.Error("the import trusted a command")
	}
}

func TestExportKeepsWhatItDoesNotKnow(t *testing.T) {
	t.Parallel()
	_, export := exportedProject(t)
	export = editLine(t, export, "task", 2, "record.colour", "red")
	export = editLine(t, export, "task", 2, "record.links.0.shade", 2)
	export = editLine(t, export, "export", 0, "records", 10) + `{"kind":"sprint","path":"sprints/1.json","record":{"days":10}}` + "\n"
	p := newProject(t)
	equal(t, "error", p.importStint(export).Get("error").Str, "")
	_, want, _ := strings.Cut(export, "\n")
	_, got, _ := strings.Cut(p.exportAll(), "\n")
	equal(t, "records", got, want)
}

func TestImportIntoUsedStoreRenumbers(t *testing.T) {
	t.Parallel()
	_, export := exportedProject(t)
	p := newProject(t)
	p.ok("plan", "create", "--title", "MVP")
	p.ok("task", "create", "Mine")
	p.ok("note", "add", "--task", "1", "--body", "mine")
	equal(t, "ids", p.importStint(export).Get("data.ids").Raw, `{"1":2,"2":3}`)
	equal(t, "own task", p.ok("task", "show", "1", "--bare").Get("title").Str, "Mine")
	equal(t, "references", p.ok("task", "show", "3", "--bare").Get("[plan_id,phase_id,depends_on,links.0.value]").Raw, `[3,2,[2],"3"]`)
	equal(t, "verdict's note", p.ok("task", "show", "2", "--bare").Get("reviews.0.note_id").Int(), 2)
	equal(t, "slug", p.ok("plan", "show", "3").Get("slug").Str, "mvp-2")
	equal(t, "records the second time", p.importStint(export).Get("data.records").Int(), 0)
	equal(t, "next id", p.ok("task", "create", "Next").Get("id").Int(), 4)
}

func TestImportSkipsNoGateAndTakesNoFault(t *testing.T) {
	t.Parallel()
	source, export := exportedProject(t)
	finished := editLine(t, export, "task", 2, "record.status", "done")
	unjudged := editLine(t, export, "plan", 1, "record.reviews", nil)
	p := newProject(t)
	before := p.exportAll()
	for want, file := range map[string]string{
		"task 2: it is done without a review": finished,
		"without its acceptance review":       editLine(t, export, "phase", 1, "record.status", "done"),
		"is approved without the approval":    unjudged,
		"was approved without the approval":   editLine(t, unjudged, "plan", 1, "record.status", "archived"),
		"dependency cycle":                    editLine(t, export, "task", 1, "record.depends_on", []int{2}),
		"task 7, which does not exist":        editLine(t, export, "task", 1, "record.depends_on", []int{7}),
		"task 1.priority":                     editLine(t, export, "task", 1, "record.priority", -9),
		"has the id of":                       editLine(t, export, "task", 1, "record.id", 2),
		"in the file twice":                   editLine(t, export, "task", 1, "path", "tasks/0/0/2.json"),
		"the path of one":                     editLine(t, export, "task", 1, "path", "../x.json"),
		"needs an id and a uid of its own":    editLine(t, export, "task", 1, "record.uid", ""),
		"reads only up to format":             editLine(t, export, "export", 0, "format", 99),
		"cut short":                           export[:strings.LastIndex(export, `{"kind"`)],
		"line 10: not valid JSON":             export[:len(export)-9],
		"is not the header of a stint export": "{}",
	} {
		if r := p.importStint(file); r.code() != "invalid" || !strings.Contains(r.Get("error").Str, want) {
			t.Errorf("want %q, got %s", want, r.stdout)
		}
	}
	equal(t, "store after refusals", p.exportAll(), before)

	equal(t, "records over their own store", source.importStint(finished).Get("data.records").Int(), 0)
	equal(t, "that store", source.exportAll(), export)
}

// Whatever the edges and the parents, a backlog comes in whole, and can be worked to its end.
func TestTangledBacklogImports(t *testing.T) {
	t.Parallel()
	const size = 40
	p := newProject(t)
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		var lines []string
		for i := range size {
			var edges []string
			for range random.IntN(4) {
				edges = append(edges, fmt.Sprintf(`{"type":%q,"depends_on_id":"x-%d"}`, []string{"blocks", "parent-child"}[random.IntN(2)], random.IntN(size+2)))
			}
			status := []string{"open", "open", "open", "closed", "wontfix", "tombstone"}[random.IntN(6)]
			lines = append(lines, fmt.Sprintf(`{"id":"x-%d","title":"T%d","status":%q,"dependencies":[%s]}`, i, i%5, status, strings.Join(edges, ",")))
		}
		for _, n := range []int{size / 2, size} {
			p.write("issues.jsonl", strings.Join(lines[:n], "\n"))
			result := p.ok("import", "beads", "issues.jsonl", "--slug", fmt.Sprint("seed-", seed))
			accounted := result.Get("tasks").Int() + result.Get("updated.#").Int() + result.Get("skipped.#").Int()
			equal(t, "records accounted for", accounted, int64(n))
		}
	}
	export := p.exportAll()
	equal(t, "faults", newProject(t).importStint(export).Get("error").Str, "")
	tasks := gjson.Get(export, `..#(kind=="task")#.record`)
	for _, task := range tasks.Get(`#(status=="todo")#`).Array() {
		for _, dep := range task.Get("depends_on").Array() {
			if tasks.Get(`#(id==`+dep.Raw+`).status`).Str == "abandoned" {
				t.Errorf("task %s waits for the abandoned task %s", task.Get("id"), dep)
			}
		}
	}
}
