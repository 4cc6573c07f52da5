package web

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

const cartTask = `{"title": "Shop", "phases": [{"title": "Base", "acceptance": ["It starts"], "tasks": [
	{"title": "Add up the cart", "role": "developer", "gates": [{"kind": "manual", "spec": "Try it in the shop"}]}]}]}`

const cartSource = `package shop

// Total adds up a cart.
func Total(prices []int) (sum int) {
	for _, price := range prices {
		sum += price * %s
	}
	log("<b>done</b>")
	return sum
}
`

// inOwnTree has ada claim the first task, and returns her in its worktree.
func (p project) inOwnTree() project {
	ada := p.as("ada")
	ada.run("task claim", "id=1")
	ada.dir = ada.run("worktree setup", "task=1").Get("path").Str
	return ada
}

func (p project) submitFirst() (commit string) {
	return p.run("task update", "id=1", "status=review").Get("work.commit").Str
}

func numberedLines(format string, n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, format+"\n", i)
	}
	return lines.String()
}

func TestAReviewOfTwoRounds(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.plan(cartTask)
	ada := p.inOwnTree()
	ada.write("cart.go", fmt.Sprintf(cartSource, "2"))
	ada.write("notes.txt", "one\n")
	first := ada.submitFirst()

	b = b.on(p.serveWritable(), "task/1/diff")
	b.shows(".syntax-string", `"<b>done</b>"`)
	b.press("]]")
	b.shows(":focus .path", "notes.txt")
	b.press("[jjjjjjc")
	b.await("document.activeElement.ariaLabel", "Comment on cart.go:6")
	b.press("Why twice")
	b.eval("window.firstLine = document.querySelector('.code-line')")
	p.run("note add", "task=1", "body=Name it", "file=cart.go", "line=9")
	b.shows(".comment .prose", "Name it")
	b.await("firstLine.isConnected && document.activeElement.value", "Why twice")
	b.photograph("review-comment")
	b.pressButton(".draft", "Comment")
	b.shows(".comment .prose", "Why twice", "Name it")
	b.shows(".code-line:focus .text", "sum += price * 2")
	b.click(".changed-file:last-of-type .gutter")
	b.await("document.activeElement.ariaLabel", "Comment on notes.txt:1")
	b.pressButton(".draft", "Cancel")

	b.pressButton(".verdict", "Reject")
	b.fill("dialog textarea", "See the lines")
	b.pressButton("dialog.form", "Reject")
	b.counts(".verdict, dialog.form", 0)
	equal(t, "the rejected change", p.run("task show", "id=1").Get("task.reviews.0.commit").Str, first)

	ada.write("cart.go", "// Package shop sells.\n"+fmt.Sprintf(cartSource, "1"))
	second := ada.submitFirst()
	b.shows(".superseded code", second[:12])
	b.shows(".summary code", first[:12])
	b.pressButton(".verdict", "Reject")
	b.fill("dialog textarea", "Still wrong")
	b.pressButton("dialog.form", "Reject")
	b.await("document.querySelector('dialog .refusal').textContent.includes('read it before you reject it')", "true")
	b.pressButton("dialog.form", "Cancel")

	b.pressButton(".superseded", "Read the new change")
	b.shows(".patch .added .text", "// Package shop sells.", "sum += price * 1")
	const commented = "diff-lines:has(+ .comment) > .code-line:last-child .text"
	b.shows(commented, "sum += price * 2", "return sum")
	b.eval("document.documentElement.dataset.theme = 'dark'")
	b.photograph("review-second-round")
	b.pressButton(".rounds", "The whole change")
	b.shows(commented, "return sum")
	b.shows(".patch > .comment:first-child pre", "sum += price * 2")

	b.pressButton(".verdict", "Waive the gates")
	b.fill("dialog [name=waive]", "The shop is shut")
	b.pressButton("dialog.form", "Approve")
	b.shows(".heading .badge", "done")
	equal(t, "the approved change", p.run("task show", "id=1").Get("task.reviews.1.commit").Str, second)
}

func TestADiffHasTrueNamesAndTotals(t *testing.T) {
	const moved = "a/very/long/path/that/no/phone/has/room/for/moved.txt"
	b, p := newTab(t), newProject(t)
	p.write("old.txt", numberedLines("line %d", 500))
	p.git("add", "old.txt")
	p.git("commit", "--quiet", "--message", "old")
	p.plan(cartTask)
	ada := p.inOwnTree()
	for _, dir := range []string{"dir b", filepath.Dir(moved)} {
		must(t, os.MkdirAll(filepath.Join(ada.dir, dir), 0o777))
	}
	ada.git("mv", "old.txt", moved)
	ada.write("dir b/f g.txt", "diff --git a/7 b/7\n")
	ada.write(`né"e.html`, "<p>hi</p>")
	ada.write("huge.txt", numberedLines("%d", 60_000))
	ada.write("long.go", numberedLines("var x = %d", 5_000))
	land := func() {
		ada.submitFirst()
		p.run("task approve", "id=1", "waive=no shop")
		p.run("phase approve", "id=1")
		p.run("phase land", "id=1")
	}
	land()
	p.run("task reopen", "id=1", "body=One more", "severity=minor")
	ada = p.inOwnTree()
	ada.write("dir b/f g.txt", "diff --git a/7 b/7\nmore\n")
	land()

	b = b.on(p.serve(), "task/1/diff")
	b.shows(".file-head .path", "old.txt → "+moved, "dir b/f g.txt", "huge.txt", "long.go", `né"e.html`)
	b.shows(".file-head .lines", "+0 −0", "+2 −0", "+60,000 −0", "+5,000 −0", "+1 −0")
	b.shows(".summary .lines", "+65,003 −0")
	b.counts(".code-line.added", 5_003)
	b.photograph("review-files")
	b.pressButton(".no-lines", "Show the lines")
	b.counts(".code-line.added", 65_003)

	b.visit("plan/1/changes")
	b.do(chromedp.EmulateViewport(390, 800))
	b.shows("[data-key='By task'] .lines", "+65,003 −0")
	b.await(`(e => e.textContent + (e.getBoundingClientRect().right <= e.parentNode.getBoundingClientRect().right + 1))(
		document.querySelector('[data-key$="moved.txt"] .name'))`, "moved.txttrue")
	b.await("document.documentElement.scrollWidth <= innerWidth", "true")
	b.photograph("review-change-map")
}

func TestNoVerdictIsOfferedThatWouldBeRefused(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.plan(twoTasks)
	p.handOff("1")
	p.as("dev").handOff("2")
	b = b.on(p.serveWritable(), "task/1")
	b.shows("[data-key=Verdict] :is(.obstacle, button)", "lead holds task 1, and cannot approve its own work", "Reject")
	b.visit("task/2")
	b.shows(".verdict button", "Approve", "Reject")
	b.press("A")
	b.pressButton("dialog.form", "Approve")
	b.shows(".heading .badge", "done")
}
