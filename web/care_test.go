package web

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestWhatWasTypedOutlastsEscape(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.plan(twoTasks)
	b = b.on(p.serveWritable(), "tasks")
	const guarded = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
	b.press("c")
	b.fill("dialog [name=title]", "Half a thought")
	b.press(kb.Escape)
	b.counts("dialog.form", 0)
	b.await(guarded, "true")
	b.press("c")
	b.await("document.querySelector('dialog [name=title]').value", "Half a thought")
	b.pressButton("dialog.form", "Add")
	b.counts("dialog.form", 0)
	b.await(guarded, "false")

	b.press(kb.Escape + "z")
	b.shows(".toast > div", "Undone.")
	b.shows(".row .title", "First", "Second")
}

func TestATaskOffersOnlyTheStepsThatCanBeTaken(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.plan(twoTasks)
	p.write("private.txt", "not the task's")
	s := p.serveWritable()
	b = b.on(s, "task/1")
	b.shows(".obstacle button", "Claim")
	b.visit("task/1/diff")
	b.shows(".empty :is(strong, .button)", "There is no diff to show.")
	b.visit("task/%")
	b.shows(".empty strong", "There is no such page.")

	b.visit("task/1")
	b.press("e")
	b.fill("form.inline textarea", "Unsaved")
	s.Stop()
	b.pressButton("form.inline", "Save")
	b.shows(".toast > div", "The server did not answer, so this may not be saved.")
	b.fill("form.inline textarea", "") // or the browser would ask before it closes the tab
}
