package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// The most characters shown of what users wrote.
const (
	titleLength = 100
	nameLength  = 40
)

// A Period is the report on some days of work.
type Period struct{ *insight.Report }

// Markdown renders the report.
func (p Period) Markdown() string {
	var doc markdown.Doc
	doc.Addf("# %s: %s to %s", shorten(p.Project, titleLength), record.DateOf(p.Since), record.DateOf(p.Until))
	if p.Scope != insight.EveryPlanTerm {
		doc.Addf("The tasks of %s.", markdown.Code(text.Line(p.Scope)))
	}
	stuck := p.Blocked.Total + p.Stale.Total + p.LongInReview.Total
	doc.Addf("%d finished, %d dropped and %d created. %d open, of which %d late and %d stuck.",
		p.Finished.Total, p.Dropped, p.Created, p.Open, p.Late.Total, stuck)

	writeSection(&doc, "## Finished", p.Finished, func(t insight.ReportTask) string { return string(record.DateOf(t.At)) })
	writeSection(&doc, "## Late", p.Late, func(t insight.ReportTask) string { return "due " + string(t.Due) })
	if stuck > 0 {
		doc.Addf("## Stuck (%d)", stuck)
	}
	idle := func(t insight.ReportTask) string { return "last changed " + span(p.Until.Sub(t.At)) + " ago" }
	writeSection(&doc, "### Blocked", p.Blocked, idle)
	writeSection(&doc, "### Stale claims", p.Stale, idle)
	writeSection(&doc, "### In review for over a day", p.LongInReview, idle)
	writeWorkloads(&doc, p.Workloads)
	p.writeTimes(&doc)
	writeSpending(&doc, p.Cost)
	return doc.String()
}

func shorten(s string, most int) string { return markdown.Line(text.Cut(text.Line(s), most)) }

func writeSection(doc *markdown.Doc, heading string, list insight.ReportList, detail func(insight.ReportTask) string) {
	if list.Total == 0 {
		return
	}
	doc.Addf("%s (%d)", heading, list.Total)
	doc.List(lists.Map(list.Tasks, func(t insight.ReportTask) string {
		facts := []string{fmt.Sprint("task ", t.ID)}
		if t.Who != "" {
			facts = append(facts, shorten(t.Who, nameLength))
		}
		return fmt.Sprintf("%s (%s)", shorten(t.Title, titleLength), strings.Join(append(facts, detail(t)), ", "))
	}))
	writeLeftOut(doc, list.Total-len(list.Tasks), "task", list.Query)
}

func writeLeftOut(doc *markdown.Doc, n int, noun, query string) {
	if n > 0 {
		quoted := "'" + strings.ReplaceAll(text.Line(query), "'", `'\''`) + "'"
		doc.Addf("This leaves out %s: %s", text.Count(n, noun), markdown.Code("stint task list -q "+quoted))
	}
}

func writeWorkloads(doc *markdown.Doc, w insight.Workloads) {
	if w.Total == 0 {
		return
	}
	row := func(name string, load insight.Workload) []string {
		open := load.Open
		counts := []int{
			open.Of(record.Todo), open.Of(record.InProgress), open.Of(record.InReview), open.Of(record.Blocked),
			load.Late, load.Finished,
		}
		return append([]string{name}, lists.Map(counts, strconv.Itoa)...)
	}
	rows := lists.Map(w.ByName, func(load insight.Workload) []string { return row(shorten(load.Name, nameLength), load) })
	if w.Nobody != (insight.Workload{}) {
		rows = append(rows, row("*nobody*", w.Nobody))
	}
	doc.Add("## Who has what")
	doc.Table([]string{"Who", "To do:", "In progress:", "In review:", "Blocked:", "Late:", "Finished:"}, rows)
	writeLeftOut(doc, w.Total-len(w.ByName), "name", w.Query)
}

func (p Period) writeTimes(doc *markdown.Doc) {
	var rows [][]string
	add := func(name string, s insight.Spread) {
		if s.Tasks > 0 {
			rows = append(rows, []string{name, strconv.Itoa(s.Tasks), millis(s.MedianMS), millis(s.P90MS)})
		}
	}
	add("From claimed to done", p.CycleTime)
	add("From created to done", p.LeadTime)
	if rows != nil {
		doc.Add("## Cycle time")
		doc.Table([]string{"Time", "Tasks:", "Median:", "90th percentile:"}, rows)
	}
}

func writeSpending(doc *markdown.Doc, s insight.Spending) {
	if s.Attempts == 0 {
		return
	}
	doc.Add("## What agents cost")
	doc.Add(Totals(s.Totals) + ".")
	doc.List(lists.Map(s.ByRole, func(r insight.RoleSpending) string {
		return shorten(string(r.Role), nameLength) + ": " + Totals(r.Totals)
	}))
}

func millis(ms int64) string { return span(time.Duration(ms) * time.Millisecond) }

// span words a length of time in its largest unit.
func span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%.0fs", max(d, 0).Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%.0fm", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.1fh", d.Hours())
	}
	return fmt.Sprintf("%.1fd", d.Hours()/24)
}
