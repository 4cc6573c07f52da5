package web

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

func TestAnAbandonedPlanLeavesTheCharts(t *testing.T) {
	p := agedProject(t)
	p.at(9 * day).plan(numbered(true, 4))
	p.at(8 * day).plan(strings.Replace(numbered(true, 2), "Numbered", "Kept", 1))
	p.at(2*day).run("plan update", "plan=numbered", "status=abandoned")
	b := newTab(t).on(p.serve(), "graph")
	b.shows(".node .id", "#5", "#6")
	b.counts(".node.on-path", 2)
	b.visit("burnup")
	b.shows(".tile strong", "2", "0", "2", "0%")

	b.visit("graph?plan=numbered")
	b.shows(".node:not(.on-path) .id", "#1", "#2", "#3", "#4")
	b.visit("burnup?plan=numbered")
	b.shows(".tile strong", "4", "0", "4", "0%")
	b.visit("graph?at=3d")
	b.shows(".node.on-path .id", "#1", "#2", "#3", "#4")
}

func TestTheGraphRevealsATask(t *testing.T) {
	p := newProject(t)
	p.plan(numbered(true, 40))
	b := newTab(t).on(p.serve(), "task/30")
	for _, width := range []int64{1280, 390} {
		b.do(chromedp.EmulateViewport(width, 700))
		b.visit("task/30")
		b.pressButton("#view", "Show in the graph")
		b.shows(".node[aria-current]:focus", "#30 Task 30")
		b.inView(".node[aria-current]")
	}
	b.eval("document.querySelector('.canvas').scrollLeft = 0; document.getElementById('view').focus()")
	p.run("task update", "id=30", "title=Renamed")
	b.shows(".node[aria-current]:not(:focus)", "#30 Renamed")
	b.await("document.querySelector('.canvas').scrollLeft", "0")
}

func TestTheTimelineLeadsToOlderWork(t *testing.T) {
	p := agedProject(t)
	p.at(9 * day).plan(numbered(false, 26))
	p.as("early").at(8*day).run("task claim", "id=26")
	p.as("early").at(7*day).run("task release", "id=26")
	dev := p.as("dev")
	var ids []string
	for id := 1; id <= 25; id++ {
		ids = append(ids, "id="+strconv.Itoa(id))
		dev.at(6*day).run("task claim", ids[id-1])
	}
	for round := range 25 {
		status := []string{"status=blocked", "status=in_progress"}[round%2]
		dev.at(5*day-time.Duration(round)*time.Hour).run("task update", append(ids, status)...)
	}
	b := newTab(t).on(p.serve(), "timeline")
	b.shows(".pages span, .holder .name", "The latest 600 holds", "dev")
	b.pressButton(".pages", "Older work")
	b.shows(".holder .name", "dev", "early")
	b.shows(".pages a", "Latest work")
	b.await("document.documentElement.scrollWidth <= innerWidth", "true")
	b.photograph("timeline-older")

	b.visit("timeline?limit=20") // all of these still last
	b.pressButton(".pages", "Older work")
	b.isAt("timeline?limit=40")
}
