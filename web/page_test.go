package web

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

const shopPlan = `{"title": "Shop", "review_perspectives": ["cost", "risk"], "phases": [
	{"title": "Base", "acceptance": ["It starts"], "tasks": [
		{"key": "schema", "title": "Design the schema", "role": "developer", "changelog": "added: A schema"}]},
	{"title": "Sell", "deps": ["Base"], "tasks": [
		{"key": "cart", "title": "Build the cart", "role": "developer", "deps": ["schema"], "labels": ["api"],
		 "description": "Keep **every** item, see https://example.com/cart.\n\n- [x] add\n- [ ] remove",
		 "gates": [{"kind": "test", "spec": "echo 3 passed"}, {"kind": "manual", "spec": "Try it"}]},
		{"key": "pay", "title": "Take payments", "role": "developer", "deps": ["cart"]},
		{"key": "mail", "title": "Send receipts", "role": "developer", "deps": ["pay"]},
		{"title": "Test the cart", "role": "tester", "deps": ["cart"]},
		{"title": "Write the guide", "role": "developer"}]}]}`

// shop returns a project with a landed phase, a task in review and a stale claim.
func shop(t *testing.T) project {
	p := newProject(t)
	early := p.at(3 * time.Hour)
	early.plan(shopPlan)
	early.run("plan reject", "plan=shop", "perspective=risk", "reason=No refunds")
	early.run("plan amend", "plan=shop", "reason=Refunds")
	early.run("plan submit", "plan=shop")
	early.run("plan approve", "plan=shop", "perspective=cost")
	early.run("plan approve", "plan=shop", "perspective=risk")

	ada := p.as("ada").at(2 * time.Hour)
	ada.work("1", "schema.sql", "create table items;\ncreate table carts;\n")
	ada.at(100*time.Minute).run("task update", "id=1", "status=review")
	p.at(90*time.Minute).run("task approve", "id=1")
	p.at(90*time.Minute).run("phase approve", "id=1")
	p.run("phase land", "id=1")

	p.as("bob").at(time.Hour).run("task claim", "id=6")
	ada = ada.at(time.Hour)
	ada.work("2", "schema.sql", "create table items;\ncreate table baskets;\n")
	ada.try("task verify", "id=2")
	ada.run("note add", "task=2", "body=Carts expire after `1h`")
	ada.run("artifact add", "task=2", "type=design", "title=Cart states", "body=# Open")
	ada.run("artifact update", "id=1", "body=# Open or paid")
	ada.at(time.Minute).run("task update", "id=2", "status=review")
	return p
}

// work claims a task and changes a file for it.
func (p project) work(id, file, content string) {
	p.t.Helper()
	p.run("task claim", "id="+id)
	p.write(file, content)
	p.run("task link add", "id="+id, "kind=file", "value="+file)
}

// TestEachView uses a phone's screen, which no view may overflow.
func TestEachView(t *testing.T) {
	alsoInFirefox(t, TestEachView)
	p := shop(t)
	change := " 2 --commit " + p.run("task diff", "id=2").Get("commit").Str[:12]
	approve, reject := "stint task approve"+change, "stint task reject"+change+" --body TEXT"
	b := newTab(t).on(p.serve(), "")
	b.resize(360, 700)
	for page, check := range map[string]func(tab){
		"overview": func(b tab) {
			b.await("document.title", "(2) Overview · demo")
			b.shows(".concerns h3", "Stale claims1", "Reviews waiting1")
			b.shows(".concern .command", "stint task release 6 --admin",
				"stint task attest 2 --gate 2 --evidence TEXT", reject, "stint task diff 2")
			b.shows(".tile strong", "1", "1", "1", "2", "0", "1")
		},
		"plans": func(b tab) { b.shows(".row > *", "Shop", "approved", "1/6") },
		"plan/shop": func(b tab) {
			b.shows("td:nth-child(-n+3)", "cost", "–", "approved", "risk", "rejected", "approved")
			b.shows(".row .figure", "1/1", "0/5")
		},
		"plan/shop/changelog": func(b tab) { b.shows(".panel :is(h2, .title)", "Added1", "A schema") },
		"plan/shop/changes":   func(b tab) { b.shows("[data-key='By file'] :is(.file-path, .lines)", "schema.sql", "+2 −0") },
		"phase/1":             func(b tab) { b.shows("p.entry, .row .title", "It starts", "Design the schema") },
		"board": func(b tab) {
			b.shows("[data-key=waiting] .title", "Take payments", "Send receipts")
			b.shows("[data-key=in_progress] .marks > *", "#6", "stale", "bob")
		},
		"board?role=tester":               func(b tab) { b.shows(".card .title", "Test the cart") },
		"board?label=api":                 func(b tab) { b.shows(".card .title", "Build the cart") },
		"board?q=label:api+-is:done+CART": func(b tab) { b.shows(".card .title", "Build the cart") },
		"board?q=lable:api": func(b tab) {
			b.shows(".empty strong", `query, column 1: "lable" is no key; the nearest is label`)
			b.counts(".filters input[name=q]", 1)
		},
		"board?q=label:apu": func(b tab) { b.shows(".summary", `no task has the label "apu"; the nearest is "api"`) },
		"board?agent=ada":   func(b tab) { b.shows(".card .title", "Build the cart", "Design the schema") },
		"graph": func(b tab) {
			b.shows(".node.on-path .id", "#2", "#3", "#4")
			b.counts(".edge.critical", 2)
			b.counts(".edge", 3)
		},
		"graph?finished=true": func(b tab) { b.shows(".node.done", "#1 Design the schema", "Phase Base") },
		"timeline": func(b tab) {
			b.shows(".holder .name, .hold.in_progress", "ada", "#1 Design the schema", "#2 Build the cart", "bob", "#6 Write the guide")
		},
		"burnup": func(b tab) {
			b.shows(".tile strong", "6", "1", "5", "16%")
			b.await("document.querySelector('.done .line').getBBox().height.toFixed()", "17")
		},
		"search?q=EXPIRE":       func(b tab) { b.shows(".hit :is(.title, mark)", "Build the cart", "expire") },
		"search?q=(&regex=true": func(b tab) { b.counts(".filters input, .empty", 2) },
		"search?q=demo":         func(b tab) { b.shows(".hit[href='#/'] .badge", "project") },
		"task/2": func(b tab) {
			b.shows(".obstacle :is(.command, .button)", "stint task attest 2 --gate 2 --evidence TEXT", "Review the change")
			b.shows(".entry:not(.gate) .output pre", "3 passed")
			b.shows(".prose :is(strong, a, code)", "every", "https://example.com/cart", "1h")
			b.counts(".prose input:checked", 1)
			b.shows(".gate :is(.badge, pre)", "passed", "3 passed", "not attested")
			b.shows("aside .row .title", "Design the schema", "Take payments", "Test the cart", "Cart states")
		},
		"task/1/diff": func(b tab) { b.shows(".patch .added", "+create table items;", "+create table carts;") },
		"task/2/diff": func(b tab) {
			b.shows(".path, .patch :is(.added, .removed)", "schema.sql", "-create table carts;", "+create table baskets;")
			b.shows(".verdict .command:first-child", approve+" --waive REASON")
		},
		"task/3/diff": func(b tab) { b.shows(".empty strong", "There is no diff to show.") },
		"task/6/history": func(b tab) {
			b.shows(".history .title", "claimed bob", "created")
			b.click(".history a:last-child")
			b.shows(".heading .badge, .past-bar a", "Back to the present", "todo")
		},
		"artifact/1":           func(b tab) { b.shows(".prose h1", "Open or paid") },
		"artifact/1?version=1": func(b tab) { b.shows(".prose h1", "Open") },
		"task/99":              func(b tab) { b.shows(".empty strong", "task 99 does not exist") },
		"nowhere":              func(b tab) { b.shows(".empty strong", "There is no such page.") },
	} {
		t.Run(page, func(t *testing.T) {
			b := b.in(t)
			b.visit(page)
			b.await("document.documentElement.scrollWidth <= innerWidth", "true")
			check(b)
		})
	}
}

func TestEmptyStatesSayWhatToDo(t *testing.T) {
	b := newTab(t).on(newProject(t).serve(), "")
	for page, want := range map[string]string{
		"overview": "There are no plans yet.", "plans": "There are no plans yet.", "board": "There are no plans yet.",
		"graph": "No unfinished task waits for another.", "timeline": "Nobody held a task in this time.",
		"burnup": "There are no tasks to chart yet.", "search?q=x": "Nothing matches “x”.",
	} {
		b.visit(page)
		b.shows(".empty strong", want)
	}
}

func TestLiveUpdates(t *testing.T) {
	alsoInFirefox(t, TestLiveUpdates)
	b, p := newTab(t), newProject(t)
	p.plan(twoTasks)
	s := p.serve()
	// Without the page's timer, only the stream can bring a change.
	b.beforeLoad("setInterval = () => {}")
	b = b.on(s, "board")
	b.shows("#live", "live")

	b.press("ffir")
	b.shows(".card .title", "First")
	elsewhere := p.beside("worktree", "add", "--quiet", "--detach").as("dev")
	elsewhere.run("task claim", "id=1")
	b.shows("[data-key=in_progress] .agent", "dev")
	b.await("document.activeElement.value", "fir")

	p.git("gc", "--quiet", "--prune=now")
	if _, err := os.Stat(filepath.Join(p.dir, ".git/refs/stint/state")); err == nil {
		t.Fatal("git gc left the ref loose")
	}
	elsewhere.run("task update", "id=1", "status=review")
	b.shows("[data-key=review] .title", "First")

	s.Stop()
	b.shows("#live", "offline")
	b.shows(".card .title", "First")
	p.run("task approve", "id=1")
	// BindAny spares the open page a new token, on a system where reads need one.
	p.serveWith(Options{Bind: strings.TrimPrefix(s.origin, "http://"), BindAny: true})
	b.shows("#live, [data-key=done] .title", "live", "First")
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `<img src=x onerror="injected=1"><script>injected=1</script> &amp; '"</title>`
	b, p := newTab(t), newProject(t)
	p.plan(strings.ReplaceAll(`{"title": M, "slug": "p", "description": M, "phases": [{"title": M, "acceptance": [M], "tasks": [
		{"key": "a", "title": M, "role": "developer", "description": M, "labels": [M], "acceptance_check": M},
		{"title": M, "role": "developer", "deps": ["a"]}]}]}`, "M", fmt.Sprintf("%q", markup)))
	p.as(markup).run("task claim", "id=1")
	p.as(markup).run("issue open", "task=1", "severity=blocker", "body=[click](javascript:injected=1) "+markup)
	p.run("task link add", "id=1", "kind=doc", "value=javascript:injected=1", "label="+markup)
	p.run("artifact add", "task=1", "type=note", "title="+markup, "body="+markup)
	b = b.on(p.serve(), "")
	for _, page := range []string{"overview", "plans", "plan/p", "phase/1", "board", "graph", "timeline", "search?q=img", "task/1", "task/1/history", "artifact/1"} {
		b.visit(page)
		b.await(fmt.Sprintf("document.getElementById('view').textContent.includes(%q)", markup), "true")
		b.counts("#view :is(img, script), a[href^=javascript]", 0)
	}
	b.await("document.title", "(1) "+markup+" · demo")
	b.await("typeof injected", "undefined")
}

func TestKeyboard(t *testing.T) {
	alsoInFirefox(t, TestKeyboard)
	b, p := newTab(t), newProject(t)
	p.plan(numbered(false, 3))
	p.run("task claim", "id=3")
	b = b.on(p.serve(), "")
	b.press("3")
	b.isAt("board")
	b.press("jjl")
	b.shows(":focus .title", "Task 3")
	b.press("hj" + kb.Enter)
	b.isAt("task/2")
	b.press("/#1" + kb.Enter)
	b.isAt("task/1")
	b.press("/task 3" + kb.Enter)
	b.shows(".hit .title", "Task 3")

	const background = "getComputedStyle(document.body).backgroundColor"
	b.await(background, "rgb(245, 246, 248)")
	b.press("d")
	b.reload()
	b.await(background, "rgb(15, 18, 23)")
	b.press("?")
	b.counts("dialog[open]", 1)
	b.press(kb.Escape)
	b.counts("dialog[open]", 0)
}
