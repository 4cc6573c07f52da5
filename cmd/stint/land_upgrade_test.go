//go:build unix

package main

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// format1Project is a clone as format 1 left it, with one phase of work in every
// state: three tasks in trees of their own, and four in the main checkout.
func format1Project(t *testing.T) place {
	t.Helper()
	t.Parallel()
	p := newPlace(t)
	here := place{dir: "testdata/unlanded"}
	p.git("init", "--quiet")
	load := p.command("git", "fast-import", "--quiet")
	load.Stdin = strings.NewReader(here.content("format-1.stream"))
	must(t, load.Run())
	p.sh("git reset --hard; for n in 1 2 3; do git worktree add ../.stint-worktrees/project/task-$n task-$n; done")
	for _, file := range txtar.Parse([]byte(here.content("format-1.txtar"))).Files {
		content := string(file.Data)
		if strings.Contains(file.Name, "task-trees") {
			content = strings.TrimSpace(content)
		}
		p.sub("..").write(file.Name, content)
	}
	return p
}

func (p place) storeFormat() string {
	return strings.Join(strings.Fields(p.git("show", stateRef+":format.json")), "")
}

func TestWorkFromFormat1IsFinishedAndLanded(t *testing.T) {
	p := format1Project(t)
	equal(t, "a change in review", p.ownFiles("2"), `[["two",1,0]]`)
	equal(t, "the format after a read", p.storeFormat(), `{"version":1,"epoch":1}`)

	// Its evidence and its signatures hold.
	p.do("task approve 2 --actor rev", "task approve 4 --actor rev")
	equal(t, "the format after a write", p.storeFormat(), `{"version":2,"epoch":1}`)
	p.do("undo --actor rev", "task approve 4 --actor rev")
	equal(t, "the format after an undo", p.storeFormat(), `{"version":2,"epoch":1}`)

	p.do("task update 3 --status review --actor c", "task update 5 --status review --actor e", "task approve 3", "task approve 5")
	equal(t, "the change of the claimed tree", p.ownFiles("3"), `[["three",1,0]]`)
	equal(t, "the change on an earlier hand-off", p.ownFiles("5"), `[["other",1,1]]`)

	// What only the earlier rules let through is asked for now.
	holds(t, p.refusesToLand("must approve").Result, "data.obstacles.#.[task_id,kind]", `[[6,"review"],[7,"gate"]]`)
	p.do("task approve 6", "task verify 7", "phase land 1")
	equal(t, "the commit", p.lastChange(), "M other\nM poem\nA seven\nA six\nA three\nA two")
	equal(t, "status", p.git("status", "--porcelain"), "")
	p.do("worktree cleanup --all", "plan close p --no-coverage none", "doctor")
	equal(t, "the branches", p.git("branch", "--format=%(refname:short)"), "main")
}

func TestATreeFromFormat1IsRefreshed(t *testing.T) {
	p := format1Project(t)
	p.sh("put moved")
	tree := p.taskTree("3")
	equal(t, "the files", tree.content("moved")+tree.content("three")+tree.content("poem"), "moved\nthree\n"+verse("1", "one"))
	tree.do("task update 3 --status review --actor c")
	equal(t, "its change", p.ownFiles("3"), `[["three",1,0]]`)
}

func TestDeletingANoteOfFormat1DeletesTheCopyOfItsOutput(t *testing.T) {
	p := format1Project(t)
	p.shows("task show 1 --bare", "evidence.0.run.output", "one\n")
	p.do("note delete 1")
	p.shows("task show 1 --bare", "evidence.0.run.output", "", "evidence.0.passed", "true")
}
