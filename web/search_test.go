package web

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestEachHitLeadsToItsText(t *testing.T) {
	p := agedProject(t)
	early := p.at(9 * day)
	early.plan(twoTasks)
	early.run("note add", "kind=decision", "body=Prices are in cents, ~~not euros~~")
	early.run("note add", "task=1", "body=The port is 50312")
	early.run("note add", "kind=decision", "plan=mvp", "body=Receipts are immutable")
	for i := range 50 {
		p.at(day).run("note add", "task=1", fmt.Sprint("body=Step ", i))
	}
	for i := range 20 {
		p.at(day).run("note add", "kind=decision", "plan=mvp", fmt.Sprint("body=Rule ", i))
	}
	p.run("task link add", "id=2", "kind=doc", "value=https://example.com/handbook", "label=Guide")
	p.run("agent register", "id=ada", "role=developer", "label=Works at night")
	b := newTab(t).on(p.serve(), "")
	for _, hit := range []struct{ typed, text, crumbs string }{
		{"50312", "The port is 50312", "MVPStart#1 First"},
		{"immutable", "Receipts are immutable", "demoMVP"},
		{"handbook", "https://example.com/handbook\nGuide", "Search"},
		{"night", "Works at night", "Search"},
		{"cents", "Prices are in cents, not euros", "demo"},
	} {
		b.press("/" + hit.typed + kb.Enter)
		b.isAt("search?q=" + hit.typed)
		b.click(".hit")
		b.shows(".crumbs, .prose, .passage", hit.crumbs, hit.text)
	}
	b.await("getComputedStyle(document.querySelector('.prose del')).textDecorationLine", "line-through")
	b.press("/2" + kb.Enter)
	b.isAt("task/2")
}
