package web

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const day = 24 * time.Hour

// agedProject returns a project that began ten days ago.
func agedProject(t *testing.T) project { return agedProjectCalled(t, "demo") }

func agedProjectCalled(t *testing.T, name string) project {
	p := project{t: t, dir: t.TempDir(), actor: "lead"}
	p.git("init", "--quiet")
	p.git("commit", "--quiet", "--allow-empty", "--message", "start")
	p.at(10*day).run("init", "name="+name, "no-scaffold=true")
	return p
}

// inView waits until all of an element is on the screen, with nothing over its middle.
func (b tab) inView(selector string) {
	b.t.Helper()
	const check = `(e => (r => r.top >= 0 && r.left >= 0 && r.bottom <= innerHeight && r.right <= innerWidth &&
		e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2)))(e.getBoundingClientRect()))`
	b.await(fmt.Sprintf("%s(document.querySelector(%q))", check, selector), "true")
}

func TestThePast(t *testing.T) {
	p := agedProject(t)
	p.at(9 * day).plan(numbered(false, 3))
	ada := p.as("ada")
	ada.at(8*day).run("task claim", "id=1")
	ada.at(8*day-time.Hour).run("task heartbeat", "id=1")
	ada.at(6*day).run("task update", "id=1", "status=review")
	p.at(5*day).run("task approve", "id=1")
	p.at(2*day).run("task update", "id=3", "title=Doomed")
	p.at(day).run("task delete", "id=3")
	s := p.serve()
	b := newTab(t)
	_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
	must(t, err)
	b = b.on(s, "task/1")
	heartbeat := s.data("/api/tasks/1/events").Get(`#(payload=="heartbeat").at`).Time()
	then := heartbeat.Add(3*time.Minute + 30*time.Second).Truncate(time.Second)
	at := "at=" + then.In(time.FixedZone("", 3600)).Format(time.RFC3339)

	t.Run("an offset is read as it was typed", func(t *testing.T) {
		s := s
		s.t = t
		s.has("/api/tasks/1?"+at, "task.status", `"in_progress"`)
		s.has("/api/tasks/1?at="+url.QueryEscape(then.Local().Format(time.DateTime)), "task.status", `"in_progress"`)
		s.has("/api/events?limit=1&since="+at[len("at="):], "#.payload", `["in_progress->review"]`)
	})
	t.Run("times are as of then", func(t *testing.T) {
		b := b.in(t)
		b.visit("task/1/history?" + at)
		b.shows("#live, .history time", "past", "3m ago", "1h ago", "1d ago")
		b.visit("board?" + at)
		b.counts(".badge.stale", 0)
		b.visit("board?at=7d")
		b.counts(".badge.stale", 1)
		b.visit("timeline?" + at)
		b.await("document.querySelector('.hold').title.endsWith('for 1h so far')", "true")
		b.visit("burnup?at=7d")
		// Two days have a tick each 12 hours: four, or three at the times of day when one would fall on the edge.
		b.await("[3, 4].includes(document.querySelectorAll('.tick').length) && document.querySelector('.ticks').textContent.includes(':')", "true")
		b.visit("task/1/history")
		b.shows("#live, .history a:last-child time, #past", "live", "", "9d ago")
	})
	t.Run("the sign stays in view", func(t *testing.T) {
		b := b.in(t)
		for _, width := range []int64{390, 1280} {
			b.do(chromedp.EmulateViewport(width, 400))
			b.visit("task/1?" + at)
			b.await("(scrollTo(0, 200), scrollY)", "200")
			b.inView(".past-bar time")
			b.inView(".past-bar .present")
		}
	})
	t.Run("the keys step through the changes", func(t *testing.T) {
		b := b.in(t)
		b.visit("task/1")
		for _, step := range []struct{ key, change string }{
			{",", "delete task 3: Doomed"}, {",", "update task 3: Doomed"}, {".", "delete task 3: Doomed"},
		} {
			b.press(step.key)
			b.shows(".past-bar .title", step.change)
		}
		b.counts("[aria-label='Next change'][aria-disabled]", 1)

		b.fill(".past-bar input", then.In(time.FixedZone("", 9*3600)).Format("2006-01-02T15:04:05"))
		b.pressButton(".past-bar", "Go")
		b.isAt("task/1?at=" + url.QueryEscape(then.UTC().Format(time.RFC3339)))
		b.shows(".past-bar .title", "claim task 1: Task 1")
		b.click("[aria-label='Next change']")
		b.shows(".heading .badge", "review")
		b.click("[aria-label='Previous change']") // and not to the heartbeat
		b.shows(".past-bar .title", "claim task 1: Task 1")
		b.await(fmt.Sprint("Date.parse(document.querySelector('.past-bar time').dateTime) < ", heartbeat.UnixMilli()), "true")
		b.pressButton(".past-bar", "Back to the present")
		b.isAt("task/1")
	})
	t.Run("a time before the first change leaves a way out", func(t *testing.T) {
		b := b.in(t)
		b.visit("board?at=20d")
		b.shows(".past-bar strong, .empty strong", "As of 20d", `the store has no commit at "20d", which is before its first`)
	})
	t.Run("a deleted task is shown as it last was", func(t *testing.T) {
		b := b.in(t)
		b.visit("overview")
		b.counts("a[href^='#/task/3?at=']", 2)
		b.click("a[href^='#/task/3']")
		b.shows("h1", "#3Doomed")
	})
	t.Run("the present has the server's clock", func(t *testing.T) {
		b := b.in(t).on(p.at(-3*day).serve(), "task/1/history")
		b.shows(".history a:last-child time", "12d ago")
	})
}
