package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// inbox returns a project with tasks of these titles.
func inbox(t *testing.T, titles ...string) project {
	p := newProject(t)
	for _, title := range titles {
		p.at(3*time.Hour).run("task create", "title="+title)
	}
	return p
}

func (b tab) focusOn(id int) {
	b.t.Helper()
	b.await(fmt.Sprintf("document.querySelector('[data-key=task-%d]').focus()", id), "undefined")
}

// choose opens a menu by its key, narrows it and takes the first option.
func (b tab) choose(key, text string) {
	b.t.Helper()
	b.press(key)
	b.counts(".picker[open]", 1)
	b.press(text + kb.Enter)
}

// drag drops a task on the upper edge of an element.
func (b tab) drag(id int, onto string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`const from = document.querySelector('[data-key=task-%d]'), to = document.querySelector(%q);
		const options = {bubbles: true, cancelable: true, clientY: to.getBoundingClientRect().top + 1};
		for (const [node, type] of [[from, 'dragstart'], [to, 'dragover'], [to, 'drop'], [from, 'dragend']]) {
			node.dispatchEvent(new DragEvent(type, options));
		}`, id, onto))
}

func TestTasksAreEditedInTheList(t *testing.T) {
	b, p := newTab(t), inbox(t, "One", "Two", "Three")
	s := p.serveWritable()
	b = b.on(s, "tasks")
	b.choose("jp", "urg")
	b.shows("[data-key=task-1]:focus .badge", "urgent")

	p.run("task update", "id=2", "type=bug")
	b.shows("[data-key=task-2] .badge", "bug")
	b.press("z")
	b.shows(".row .badge", "bug")

	b.press("x")
	b.eval("document.querySelector('[data-key=task-3]').dispatchEvent(new MouseEvent('click', {bubbles: true, cancelable: true, shiftKey: true}))")
	b.shows(".batch strong", "3 selected")
	b.choose("t", "a,b")
	b.shows(".row .label", "a", "b", "a", "b", "a", "b")
	b.choose("D", "someday")
	b.counts(".picker[open] .refusal", 1)
	b.await("document.querySelector('.picker[open] input').value", "someday")
	b.photograph("picker")
	b.eval("document.querySelector('.picker[open]').close()")
	b.choose("m", "inbox /")
	b.counts("dialog[open]", 0)
	b.photograph("tasks")
	b.press(kb.Escape)
	b.counts(".selected", 0)

	b.focusOn(3)
	b.press("K")
	b.shows(".row .title", "One", "Three", "Two")
	b.shows(":focus .title", "Three")
	b.drag(2, "[data-task='1']")
	b.shows(".row .title", "Two", "One", "Three")

	b.press("c")
	b.fill("dialog [name=title]", "Four")
	b.pressButton("dialog", "Add")
	b.shows(".row .title", "Two", "One", "Three", "Four")
	b.counts("dialog[open]", 0)
	b.focusOn(4)
	b.press("e")
	b.fill("dialog [name=title]", "Last")
	b.pressButton("dialog", "Save")
	b.counts("dialog[open]", 0)

	b.visit("tasks?q=label:b+sort:title&limit=1")
	b.shows(".row .title", "One")
	b.press("*")
	b.shows(".batch strong", "3 selected")
	b.choose("a", "ada")
	b.shows(".row .agent", "ada")
	s.has("/api/tasks?query=assignee:ada", "#.id", "[2,1,3]")

	b.pressButton(".chips", "Save the query")
	b.fill("dialog [name=name]", "both")
	b.pressButton("dialog", "Save")
	b.shows(".chip[aria-current]", "@both")
	b.counts(".selected", 0)
}

func TestCardsAreDraggedAsTheRulesAllow(t *testing.T) {
	b, p := newTab(t), inbox(t, "One", "Two", "Three")
	p.run("task update", "id=1", "priority=high", "due=2020-01-02", "estimate=3", "type=bug", "parent=3", "related=2")
	p.run("task create", "title=Four", "deps=3")
	b = b.on(p.serveWritable(), "board")
	b.shows("[data-key=task-1] .marks > *", "#1", "high", "bug", "in #3", "1 related", "3 pt", "overdue 2020-01-02")
	b.drag(2, "[data-task='1']")
	b.shows("[data-key=ready] .title", "Two", "One", "Three")
	b.drag(2, "[data-key=in_progress]")
	b.shows("[data-key=in_progress] .title", "Two")
	b.drag(4, "[data-key=in_progress]")
	b.counts(".toast .refusal", 1)
	b.shows("[data-key=waiting] .title", "Four")
	b.click("[data-task='1'] input")
	b.counts(".selected", 1)
	b.photograph("board-editing")
	b.drag(2, "[data-key=done]")
	b.shows("[data-key=done] .title", "Two")
}

func TestATaskIsEditedOnItsPage(t *testing.T) {
	b, p := newTab(t), inbox(t, "One", "Two")
	p.as("dev").run("task claim", "id=1")
	s := p.serveWritable()
	b = b.on(s, "task/1")
	b.press("e")
	b.fill("[name=description]", "**Mine**")
	p.as("other").run("task update", "id=1", "description=Theirs", "title=Renamed")
	b.shows("h1 bdi", "Renamed")
	b.pressButton("form.inline", "Save")
	b.shows(".overtaken pre", "Theirs", "**Mine**")
	b.photograph("overtaken")
	b.pressButton(".overtaken", "Go back")
	b.counts("form.inline .refusal", 1)
	b.await("document.querySelector('[name=description]').value", "**Mine**")
	s.has("/api/tasks/1", "task.description", `"Theirs"`)
	b.pressButton("form.inline", "Save")
	b.pressButton(".overtaken", "Overwrite with mine")
	b.shows(".prose strong", "Mine")

	b.press("A")
	b.fill("[name=acceptance]", "It works")
	b.pressButton("form.inline", "Save")
	b.await("document.querySelector('form.inline .refusal').textContent.includes('needs a reason')", "true")
	b.fill("[name=reason]", "It was missing")
	b.pressButton("form.inline", "Save")
	b.shows("[data-key=Acceptance] .prose", "It works")

	b.choose("w", "two")
	b.shows("[data-key='Waits for'] .title", "Two")
	b.choose("E", "4h")
	b.counts("[aria-label='Estimate: 4h']", 1)
	b.pressButton("aside", "Related…")
	b.choose("", "#2")
	b.shows("[data-key=Related] .title", "Two")
	b.pressButton("aside", "Other fields")
	b.fill("dialog [name=scope]", "api\nweb")
	b.pressButton("dialog", "Save")
	b.shows(".facts code", "api", "web")
	b.counts("dialog[open]", 0)
	b.press("n")
	b.fill("[name=body]", "It leaks")
	b.fill("[name=severity]", "minor")
	b.photograph("task-editing")
	b.pressButton("form.inline", "Add")
	b.counts("form.inline", 0)
	s.has("/api/issues", "#.[body,severity]", `[["It leaks","minor"]]`)
	b.click("[aria-label='Remove #2 from Waits for']")
	b.counts("[data-key='Waits for']", 0)

	for _, step := range [][2]string{{"Release", "todo"}, {"Abandon", "abandoned"}, {"Reopen", "todo"}} {
		b.pressButton("[data-key=endings]", step[0])
		b.eval("for (const field of document.querySelectorAll('dialog.form :is(input, textarea)')) field.value = 'Because'")
		b.pressButton("dialog", step[0])
		b.shows(".heading > .badge", step[1])
		b.counts("dialog.form", 0)
	}
	b.pressButton("[data-key=endings]", "Delete")
	b.pressButton("dialog", "Delete")
	b.shows(".task-list .title", "Two")
	b.pressButton(".toast", "Undo")
	b.shows(".task-list .title", "Renamed", "Two")
}

func TestAnEditInALiveCloneIsDecidedOnTheRemote(t *testing.T) {
	t.Parallel()
	ours, theirs := twoClones(t)
	s := ours.serveWritable()
	_, read := s.request(http.MethodGet, "/api/tasks/1?calls=1")
	theirs.run("task update", "id=1", "title=Theirs")
	status, reply := s.post("task/update", fmt.Sprintf(`{"id": 1, "title": "Ours", "read": %q}`, read.Get("commit")))
	equal(t, "the status", status, http.StatusConflict)
	equal(t, "the values", reply.Get("data.overtaken.#.[theirs,yours]").Raw, `[["Theirs","Ours"]]`)

	_, reply = s.post("task/update", fmt.Sprintf(`{"id": 1, "type": "bug", "read": %q}`, read.Get("commit")))
	equal(t, "the commit", reply.Get("commit").Str, ours.git("rev-parse", "refs/stint/state"))
	_, reply = s.post("task/update", `{"id": 1, "type": "bug"}`)
	equal(t, "the commit of no change", reply.Get("commit").Raw, "")
}

func TestControlsAndRowsShowWhatIsThere(t *testing.T) {
	b, p := newTab(t), inbox(t, "A title that must be read on a phone")
	p.run("task update", "id=1", "priority=urgent", "labels="+strings.Repeat("long", 15))
	p.as("an-agent-with-a-long-name").at(2*time.Hour).run("task claim", "id=1")
	p.run("task create", "title=Next", "deps=1")
	b = b.on(p.serve(), "board?plan=1")
	b.shows("[name=plan] :checked", "Inbox")
	b.visit("board?phase=1")
	b.await("document.querySelector('[name=phase]').value", "1")
	b.visit("board?plan=gone&lane=odd")
	b.shows(":is([name=plan], [name=lane]) :checked", "gone", "odd")

	b.visit("task/2")
	b.await("getComputedStyle(document.querySelector('.obstacle a'), '::first-letter').textTransform", "none")
	b.counts(".value, .selectable, [data-opens]", 0)

	b.do(chromedp.EmulateViewport(390, 800))
	for _, page := range []string{"board", "tasks", "overview", "task/1", "task/2"} {
		b.visit(page)
		b.await("[...document.querySelectorAll('.id ~ .title, .card .title')].every(title => title.offsetWidth > 150)", "true")
		b.await("[...document.querySelectorAll('main, .badge')].every(e => e.getBoundingClientRect().right <= 390)", "true")
		b.photograph("narrow-" + strings.ReplaceAll(page, "/", "-"))
	}
}
