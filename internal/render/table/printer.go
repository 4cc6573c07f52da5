// Package table shows replies to people. It works from their JSON, so every
// command has a readable form without code of its own. It touches nothing but
// the [Printer]'s stream.
package table

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// A Printer writes to one stream.
type Printer struct {
	Out   io.Writer
	Width int // in terminal cells; zero for no limit
	Color bool
	Now   time.Time
}

// A page collects output, so that it is written in one piece.
type page struct {
	Printer
	strings.Builder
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

// printEach shows a list whose items draw themselves, or says that it is empty.
func printEach[T any](p Printer, items []T, draw func(*page, T)) error {
	page := &page{Printer: p}
	if len(items) == 0 {
		page.line(page.paint(dim, "(none)"))
	}
	for _, item := range items {
		draw(page, item)
	}
	_, err := io.WriteString(p.Out, page.String())
	return err
}

// Print shows a list as a table, and a record as its fields with a section for each part.
func (p Printer) Print(value any) error {
	return p.write(value, func(page *page, data json.RawMessage) {
		page.value(data)
		if page.Len() == 0 {
			page.line(page.paint(dim, "(none)"))
		}
	})
}

// Aside shows remarks about a reply, if there are any.
func (p Printer) Aside(value any) error { return p.write(value, (*page).value) }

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

// Failure shows an error, its details and the next step.
func (p Printer) Failure(code, message, hint string, details any) error {
	return p.write(details, func(page *page, data json.RawMessage) {
		page.line(page.paint(red, code+":") + " " + text.Safe(message))
		page.value(data)
		if hint != "" {
			page.line(page.paint(dim, "next:") + " " + text.Line(hint))
		}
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
		p.grid(rows)
	} else if !jsonx.Blank(data) {
		p.line(p.cell("", data).text)
	}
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
	for _, member := range shown(o) {
		if member.Name != countsField && (asObject(member.Value) != nil || len(asRows(member.Value)) > 0) {
			parts = append(parts, member)
		} else {
			fields = append(fields, member)
			width = max(width, uniseg.StringWidth(label(member.Name)))
		}
	}
	for _, member := range fields {
		p.field(member, width)
	}
	// A task comes before its surroundings.
	if at := slices.IndexFunc(parts, func(m jsonx.Member) bool { return m.Name == "task" }); at > 0 {
		parts = slices.Concat(parts[at:at+1], parts[:at], parts[at+1:])
	}
	for _, member := range parts {
		if p.Len() > 0 {
			p.line("")
		}
		p.line(p.paint(bold, strings.ToUpper(label(member.Name))))
		p.part(member)
	}
}

// part shows one section of a record.
func (p *page) part(member jsonx.Member) {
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
	switch {
	case member.Name == countsField:
		content += gap + breakdown(member.Value)
	case c.whole != "":
		content = c.whole
	}
	name := label(member.Name)
	for _, line := range wrap(content, p.Width-width-len(gap)) {
		p.line(p.paint(dim, pad(name, width)) + gap + p.paint(c.style, line))
		name = ""
	}
}

func label(name string) string {
	if name == countsField {
		return "progress"
	}
	return text.Line(strings.ReplaceAll(strings.TrimSuffix(name, "_id"), "_", " "))
}
