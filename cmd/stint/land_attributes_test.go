//go:build unix

package main

import (
	"strings"
	"testing"
)

func withAttributes(t *testing.T, tasks int, attributes string) place {
	t.Helper()
	p := landingProject(t, tasks)
	p.write(".gitattributes", attributes+"\n")
	p.commitAll()
	return p
}

func TestAUnionMergeJoinsApprovedLines(t *testing.T) {
	p := withAttributes(t, 2, "poem merge=union")
	p.taskTree("1").deliver("1", "poem", poem+"news\none\n")
	p.taskTree("2").deliver("2", "poem", poem+"news\ntwo\n")
	p.do("phase land 1")
	equal(t, "the file", p.content("poem"), poem+"news\none\ntwo\n")
}

func TestAUnionMergeBringsNoLineFromAChangesBase(t *testing.T) {
	for name, setting := range map[string]string{"attribute": "echo 'poem merge=union' > .git/info/attributes", "default": "git config merge.default union"} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t, 2)
			p.sh(setting + "; stint task dep add 2 --on 1")
			p.taskTree("1").deliver("1", "poem", poem+"withdrawn\n")
			p.taskTree("2").deliver("2", "poem", poem+"withdrawn\ntwo\n")
			p.do("task reopen 1 --body wrong --severity minor", "task abandon 1 --reason wrong")
			p.refusesToLand("collides")
		})
	}
}

func TestAMergeDriverNeitherDropsNorMakesUpLines(t *testing.T) {
	for name, driver := range map[string]string{"drops": "true", "makes up": "git merge-file %A %O %B && echo extra >> %A"} {
		t.Run(name, func(t *testing.T) {
			p := withAttributes(t, 2, "poem merge=mine")
			p.git("config", "merge.mine.driver", driver)
			p.taskTree("1").deliver("1", "poem", verse("1", "one"))
			tree := p.taskTree("2")
			tree.deliver("2", "poem", verse("9", "nine"))
			p.refusesToLand("tasks 1, 2 collides in poem")

			p.do("task reopen 2 --body collides --severity minor", "task dep add 2 --on 1")
			p.shows("worktree setup --task 2", "conflicts", `["poem"]`)
			tree.write("poem", verse("1", "one", "9", "nine"))
			tree.git("add", "poem")
			tree.deliver("2")
			p.do("phase land 1")
			equal(t, "the file", p.content("poem"), verse("1", "one", "9", "nine"))
		})
	}
}

func TestAChangeCannotHideItsLinesFromItsReviewer(t *testing.T) {
	p := landingProject(t, 1)
	tree := p.taskTree("1")
	tree.handIn("1", ".gitattributes", "poem -diff\n", "poem", verse("5", "hidden"))
	for _, reader := range []place{p, tree} {
		diff := reader.ok("task", "diff", "1")
		equal(t, "the patch has the line", strings.Contains(diff.Get("diff").String(), "\n+hidden\n"), true)
		holds(t, diff, "files.1.added", "1")
	}
}

func TestABinaryFileIsShownThroughItsTextconv(t *testing.T) {
	p := withAttributes(t, 1, "*.enc diff=plain")
	p.git("config", "diff.plain.textconv", `tr -d '\000' <`)
	p.taskTree("1").handIn("1", "notes.enc", "\x00readable\n", "image", "\x00", "poem", verse("5", "five"))
	patch := p.ok("task", "diff", "1").Get("diff").String()
	for _, part := range []string{"\n+readable\n", "\n+five\n", "b/image differ", "b/notes.enc differ"} {
		equal(t, "how often the patch has "+part, strings.Count(patch, part), 1)
	}
}
