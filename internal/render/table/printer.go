// Package table shows replies to people. The daily ones have views of their own. The others are
// drawn from their JSON, so every command has a readable form without code of its own.
// It touches nothing but the [Printer]'s stream.
package table

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// A Printer writes to one stream.
type Printer struct {
	Out    io.Writer
	Width  int // in terminal cells; zero for no limit
	Height int // in lines; zero if it is not known
	Color  bool
	Now    time.Time
}

// A page collects output, so that it is written in one piece.
type page struct {
	Printer
	strings.Builder
	// picked is set if the user chose the fields, so that each is shown.
	picked bool
}

func (p Printer) write(value any, draw func(*page, json.RawMessage)) error {
	data, err := jsonx.Marshal(value)
	if err != nil {
		return err
	}
	page := &page{Printer: p}
	draw(page, data)
	_, err = io.WriteString(p.Out, page.String())
	return err
}

// Line shows one item of a stream.
func (p Printer) Line(value any) error {
	return p.write(value, func(page *page, data json.RawMessage) {
		var parts []string
		page.Now = time.Time{} // a line stays on the screen, so "just now" would not stay true
		for _, member := range shown(asObject(data)) {
			c := page.cell(member.Name, member.Value)
			parts = append(parts, page.paint(c.style, c.text))
		}
		page.line(strings.Join(parts, gap))
	})
}

func (p *page) line(s string) { p.WriteString(strings.TrimRight(s, " ") + "\n") }

func asObject(data json.RawMessage) (o jsonx.Object) {
	_ = o.UnmarshalJSON(data) // nil says that it is something else
	return o
}

func asRows(data json.RawMessage) (rows []jsonx.Object) {
	if json.Unmarshal(data, &rows) != nil {
		return nil
	}
	return rows
}

func (p *page) value(data json.RawMessage) {
	if object := asObject(data); object != nil {
		p.record(object)
	} else if rows := asRows(data); len(rows) > 0 {
		p.table(rows, data)
	} else if !jsonx.Blank(data) {
		p.lines(Wrap(p.cell("", data).text, p.Width))
	}
}

// table shows a list of records. Tasks look the same in any reply, unless it adds fields to them.
func (p *page) table(rows []jsonx.Object, data json.RawMessage) {
	s, _ := subjectOf(rows[0])
	added := slices.ContainsFunc(rows[0], func(m jsonx.Member) bool { return !slices.Contains(s.fields, m.Name) })
	var tasks []record.TaskLine
	if s.noun == "task" && !p.picked && !added && json.Unmarshal(data, &tasks) == nil {
		p.tasks(tasks)
		return
	}
	p.grid(rows)
}

// members returns the fields to show of a record.
func (p *page) members(o jsonx.Object) jsonx.Object {
	if p.picked {
		return o
	}
	return shown(o)
}

// shown drops what is empty, and what means nothing to a person.
func shown(o jsonx.Object) jsonx.Object {
	return slices.DeleteFunc(slices.Clone(o), func(m jsonx.Member) bool { return jsonx.Blank(m.Value) || opaque(m.Name) })
}

func opaque(field string) bool {
	return slices.Contains([]string{"uid", "claim_token", "hand_off", "starts", "linked_in"}, field)
}

func (p *page) record(o jsonx.Object) {
	var fields, parts jsonx.Object
	width := 0
	for _, member := range p.members(o) {
		if s, ok := subjectOf(asObject(member.Value)); ok && !p.picked {
			p.line(p.clip(text.Line(s.titled(s.standing())))) // a record within a reply is only what it is about
		} else if isPart(member) || !p.picked && proseOf(member) != "" {
			parts = append(parts, member)
		} else {
			fields = append(fields, member)
			width = max(width, cellsOf(label(member.Name)))
		}
	}
	for _, member := range fields {
		p.field(member, width)
	}
	for _, member := range parts {
		if p.Len() > 0 {
			p.line("")
		}
		p.line(p.paint(bold, strings.ToUpper(label(member.Name))))
		p.part(member)
	}
}

// isPart reports whether a field needs a section of its own.
func isPart(m jsonx.Member) bool {
	return !isCounts(m.Name, m.Value) && (len(asObject(m.Value)) > 0 || len(asRows(m.Value)) > 0)
}

// proseOf returns the Markdown in a field, if it holds more than a line of that.
func proseOf(m jsonx.Member) (prose string) {
	if m.Name != "body" && m.Name != "description" || json.Unmarshal(m.Value, &prose) != nil ||
		!strings.Contains(prose, "\n") {
		return ""
	}
	return prose
}

// part shows one section of a record.
func (p *page) part(member jsonx.Member) {
	if prose := proseOf(member); prose != "" {
		p.lines(p.markdown(prose))
		return
	}
	if obstacles := asObstacles(member); obstacles != nil {
		p.obstacles(obstacles)
		return
	}
	p.value(member.Value)
	if member.Name == "gates" {
		p.failedRuns(member.Value)
	}
}

// failedRuns shows what each failed gate of a landing printed, for which its row has no room.
func (p *page) failedRuns(gates json.RawMessage) {
	var results []struct {
		Run *record.Run `json:"run"`
	}
	if err := json.Unmarshal(gates, &results); err != nil {
		return
	}
	for _, result := range results {
		run := result.Run
		if run == nil || run.Passed() {
			continue
		}
		p.line("")
		p.line(p.paint(red, "$ "+text.Line(run.Command)))
		p.line(strings.TrimRight(text.Safe(run.Output), "\n"))
		if run.Log != "" {
			p.line(p.paint(dim, "log: "+text.Line(run.Log)))
		}
	}
}

// field shows a name and its whole value, wrapped beside it.
func (p *page) field(member jsonx.Member, width int) {
	c := p.cell(member.Name, member.Value)
	content := c.text
	var counts record.Counts
	var files []string
	switch {
	case isCounts(member.Name, member.Value) && json.Unmarshal(member.Value, &counts) == nil:
		content += gap + breakdown(counts)
	case member.Name == "created" && !p.picked && json.Unmarshal(member.Value, &files) == nil:
		content = text.Line(few(files)) // git status lists them all
	case c.whole != "":
		content = c.whole
	}
	p.beside(pad(label(member.Name), width), c.style, content)
}

func label(name string) string {
	if name == countsField {
		return "progress"
	}
	for _, suffix := range []string{"_id", "_at", "_ms"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return text.Line(strings.ReplaceAll(name, "_", " "))
}
