package web

import (
	"fmt"
	"strings"
	"testing"
)

// drawsInOrder waits until some words stand from left to right, in the first element that a selector picks.
func (b tab) drawsInOrder(selector string, words ...string) {
	b.t.Helper()
	const order = `((root, words) => {
		const left = word => {
			const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
			while (texts.nextNode() && !texts.currentNode.data.includes(word));
			const range = new Range(), at = texts.currentNode.data.indexOf(word);
			range.setStart(texts.currentNode, at);
			range.setEnd(texts.currentNode, at + word.length);
			return range.getBoundingClientRect().left;
		};
		return words.sort((a, b) => left(a) - left(b)).join(' ');
	})(document.querySelector(%q), %q.split(' '))`
	want := strings.Join(words, " ")
	b.await(fmt.Sprintf(order, selector, want), want)
}

func TestTextRunsInItsOwnDirection(t *testing.T) {
	const hebrew, arabic = "תקן API מהר", "خطة 42 SQL جديدة"
	p := agedProject(t)
	p.at(9 * day).plan(fmt.Sprintf(`{"title": %[2]q, "slug": "p", "phases": [{"title": %[1]q, "tasks": [
		{"key": "a", "title": %[1]q, "role": "developer", "labels": [%[1]q], "description": %[3]q},
		{"title": "Next", "role": "developer", "deps": ["a"]}]}]}`, hebrew, arabic, hebrew+"\n\n- "+arabic+"\n\nLeft to right"))
	p.as("דנה 7").at(2*day).run("task claim", "id=1")
	b := newTab(t).on(p.serve(), "task/1")
	b.drawsInOrder("h1", "#1", "מהר", "API", "תקן")
	b.drawsInOrder(".crumbs", "جديدة", "SQL", "42", "خطة", "מהר", "API", "תקן")
	b.drawsInOrder(".prose p", "מהר", "API", "תקן")
	b.drawsInOrder(".prose li", "جديدة", "SQL", "42", "خطة")
	b.drawsInOrder(".prose p:last-child", "Left", "to", "right")
	b.drawsInOrder(".badge.label", "מהר", "API", "תקן")
	b.drawsInOrder("#view .agent", "7", "דנה")
	b.photograph("direction")
	for page, selector := range map[string]string{
		"phase/1": "[href='#/task/1']", "graph": ".node", "timeline": ".hold", "search?q=API&kind=task": ".hit",
	} {
		b.visit(page)
		b.drawsInOrder(selector, "#1", "מהר", "API", "תקן")
	}
	b.visit("board")
	b.drawsInOrder("[data-key=task-1] .title", "מהר", "API", "תקן")
	b.visit("board?at=1d")
	b.drawsInOrder(".past-bar .change", "claim", "מהר", "API", "תקן", "7", "דנה")

	// A title that is too long loses its end, on the left.
	p.run("task update", "id=2", "title="+hebrew+strings.Repeat(" מאוד", 40))
	b.visit("phase/1")
	b.await(`(title => {
		const range = new Range();
		range.setStart(title.firstChild, 0);
		range.setEnd(title.firstChild, 3);
		return title.textContent.length > 200 && Math.abs(range.getBoundingClientRect().right - title.getBoundingClientRect().right) < 2;
	})(document.querySelector("[href='#/task/2'] .title"))`, "true")
}
