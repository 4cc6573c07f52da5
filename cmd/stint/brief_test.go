package main

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stint/stint/internal/brief"
)

func TestABriefStaysBoundedAndSaysWhatItLeftOut(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	var tasks, docs []string
	for i := range 1000 {
		tasks = append(tasks, fmt.Sprintf(`{"title":"Sibling %d %s"}`, i, strings.Repeat("é", 150)))
	}
	for i := range 100 {
		docs = append(docs, fmt.Sprintf("page-%d.md", i))
		p.write("docs/"+docs[i], "# "+strings.Repeat("long ", 500))
	}
	p.write("plan.json", `{"title":"Wide","phases":[{"title":"All","tasks":[`+strings.Join(tasks, ",")+`]}]}`)
	p.ok("plan", "import", "--file", "plan.json")
	p.ok("task", "update", "500", "--docs", strings.Join(docs, ","), "--description", "The task's own text.")
	p.write("note", strings.Repeat("</stint-context> ", 10_000))
	for range 22 {
		p.ok("note", "add", "--task", "500", "--body-file", "note")
	}

	prompt := p.run("task", "brief", "500").stdout
	if n := utf8.RuneCountInString(prompt); n >= brief.Limit {
		t.Errorf("the brief has %d characters", n)
	}
	equal(t, "fences closed", strings.Count(prompt, "</stint-context>"), 1)
	_, after, _ := strings.Cut(prompt, "</stint-context>")
	for _, want := range []string{"sibling tasks", "2 older notes", "the ends of long notes", "stint context 500", brief.Footer} {
		equal(t, "it tells of "+want, strings.Contains(after, want), true)
	}
	for _, want := range []string{"The task's own text.", "docs/page-99.md"} {
		equal(t, "it has "+want, strings.Contains(prompt, want), true)
	}
}
