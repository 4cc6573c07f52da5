package web

import "testing"

const oneTask = `{"title": "Shop", "phases": [{"title": "Base", "acceptance": ["It starts"], "tasks": [
	{"title": "Design the schema", "role": "developer", "scope": ["schema.sql"], "gates": [{"kind": "test", "spec": "false"}]}]}]}`

func TestTheDiffShowsWhatAReviewerMustKnow(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.plan(oneTask)
	ada := p.as("ada")
	ada.run("task claim", "id=1")
	ada.dir = ada.run("worktree setup", "task=1").Get("path").Str
	ada.write("schema.sql", "items\n")
	ada.write("Makefile", "all:\n")
	ada.write(".env", "TOKEN=1\n")
	ada.run("task update", "id=1", "status=review")
	p.run("task reject", "id=1", "body=No carts")
	ada.write("schema.sql", "items\ncarts\n")
	commit := ada.run("task update", "id=1", "status=review").Get("work.commit").Str[:12]

	b = b.on(p.serve(), "task/1")
	b.shows("[data-key=Change] code", commit, ".env")
	b.visit("task/1/diff")
	b.shows(".verdict .command", "stint task approve 1 --commit "+commit+" --waive REASON", "stint task reject 1 --commit "+commit+" --body TEXT")
	b.shows("[data-key^=Outside] .surprise", "Makefile")
	b.shows("[data-key^=Left] .surprise", ".env")
	b.shows(".patch .added", "+carts")
	b.pressButton(".rounds", "The whole change")
	b.shows(".patch .added", "+all:", "+items", "+carts")
}

func TestADoneTaskShowsItsWaiverAndWhatKeepsItFromLanding(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.plan(oneTask)
	p.as("ada").work("1", "schema.sql", "items\n")
	p.as("ada").run("task update", "id=1", "status=review")
	p.run("task approve", "id=1", "waive=<b>No</b> database")

	b = b.on(p.serve(), "phase/1")
	b.shows(".decision .command", "stint phase approve 1", "stint phase reject 1 --body TEXT")
	b.visit("task/1")
	b.shows(".obstacle .command", "stint phase approve 1")
	b.shows(".gate .badge, .waiver", "waived", "Gates waived: <b>No</b> database")
	p.run("phase approve", "id=1")
	b.shows(".obstacle .command", "stint phase land 1")
	p.run("phase land", "id=1")
	b.counts(".obstacle", 0)
}

func TestANewRequirementCountsAsAReopen(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.plan(twoTasks)
	p.as("ada").handOff("1")
	p.run("task approve", "id=1")
	s := p.serve()
	s.has("/api/burnup", "@reverse.0.done", "1")

	p.run("task update", "id=1", "acceptance=It has carts", "reason=The client asked")
	s.has("/api/burnup", "@reverse.0.done", "0")
	s.has("/api/timeline", "#.outcome", `["done","review"]`)
	b = b.on(s, "task/1/history")
	b.await("document.querySelector('.history').textContent.includes('reopened, since its requirement changed')", "true")
}

func TestASearchHitWithoutANumberLinksToAPage(t *testing.T) {
	b, p := newTab(t), newProject(t)
	p.plan(twoTasks)
	p.run("agent register", "id=demo-1", "role=developer")
	p.run("agent register", "id=demo-2", "role=developer")
	b = b.on(p.serve(), "search?q=demo")
	b.await("[...document.querySelectorAll('.hit')].map(hit => hit.hash).sort()", "#/,#/match/agent?q=demo&title=demo-1,#/match/agent?q=demo&title=demo-2")
}
