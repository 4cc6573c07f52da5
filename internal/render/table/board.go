package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

const (
	boardWidth    = 120 // where there is no terminal to fit
	narrowestLane = 24
	mostPlans     = 4
	roomyBand     = 6 // lines, from which bands are set apart
)

// Board draws a board to fit the printer's width, and a height unless that is zero.
func (p Printer) Board(b insight.Board, height int) string {
	p.Width = cmp.Or(max(p.Width, 0), boardWidth)
	page := &page{Printer: p}
	lines := page.boardHeader(b, height)
	across := lanesAcross(len(b.Columns), p.Width)
	bands := slices.Collect(slices.Chunk(b.Columns, across))
	width := (p.Width+len(gap))/across - len(gap)
	spaced := height == 0 || height >= roomyBand*len(bands)
	rooms := make([]int, len(bands))
	if height > 0 {
		rooms = page.shareLines(bands, height-len(lines), spaced)
	}
	for i, band := range bands {
		if spaced {
			lines = append(lines, "")
		}
		lines = append(lines, page.band(band, width, rooms[i])...)
	}
	for _, line := range lines[:min(len(lines), cmp.Or(height, len(lines)))] {
		page.line(line)
	}
	return page.String()
}

// shareLines divides the lines that are left among the bands. Each gets one for its heading, and then they
// take turns while they have more to show.
func (p *page) shareLines(bands [][]insight.BoardColumn, left int, spaced bool) []int {
	rooms := slices.Repeat([]int{1}, len(bands))
	wants := make([]int, len(bands))
	for i, band := range bands {
		wants[i] = len(p.band(band, narrowestLane, 0))
		left-- // the heading
		if spaced {
			left--
		}
	}
	for range slices.Max(wants) {
		for i := range rooms {
			if left > 0 && rooms[i] < wants[i] {
				rooms[i]++
				left--
			}
		}
	}
	return rooms
}

// lanesAcross returns how many lanes, one for each status, fit side by side. It divides the number of lanes,
// so that every row of lanes, or band, is full.
func lanesAcross(lanes, width int) int {
	across := max(1, (width+len(gap))/(narrowestLane+len(gap)))
	for lanes%across != 0 {
		across--
	}
	return across
}

func (p *page) boardHeader(b insight.Board, height int) []string {
	summary := text.Cut(text.Line(b.Project), comfortable) + gap + Progress(b.TaskCounts)
	if b.OpenIssues > 0 {
		summary += fmt.Sprintf("%sopen issues: %d", gap, b.OpenIssues)
	}
	lines := []string{p.paint(bold, clip(summary, p.Width))}
	most := min(len(b.Plans), mostPlans, cmp.Or(height, 100)/10)
	slugs := 0
	for _, plan := range b.Plans[:most] {
		slugs = max(slugs, min(uniseg.StringWidth(plan.Slug), comfortable))
	}
	for _, plan := range b.Plans[:most] {
		status := pad(text.Line(string(plan.Status)), len(record.PlanInReview))
		line := Fit(text.Line(plan.Slug), slugs) + gap + status + gap + Progress(plan.TaskCounts)
		lines = append(lines, p.paint(dim, clip(line, p.Width)))
	}
	if more := len(b.Plans) - most; more > 0 && most > 0 {
		lines = append(lines, p.paint(dim, clip(fmt.Sprintf("+ %d more plans", more), p.Width)))
	}
	return lines
}

// band draws lanes side by side, in at most room lines unless that is zero.
func (p *page) band(columns []insight.BoardColumn, width, room int) (lines []string) {
	lanes := make([][]cell, len(columns))
	tallest := 0
	for i, column := range columns {
		lanes[i] = p.lane(column, width, room)
		tallest = max(tallest, len(lanes[i]))
	}
	for row := range tallest {
		parts := make([]string, len(lanes))
		for i, lane := range lanes {
			var c cell
			if row < len(lane) {
				c = lane[row]
			}
			content := clip(c.text, width)
			parts[i] = p.paint(c.style, content) + Fit(content, width)[len(content):]
		}
		lines = append(lines, strings.Join(parts, gap))
	}
	return lines
}

func (p *page) lane(column insight.BoardColumn, width, room int) []cell {
	heading := fmt.Sprintf("%s %d ", strings.ToUpper(label(string(column.Name))), column.Total)
	lines := []cell{{
		text:  heading + strings.Repeat("─", max(0, width-len(heading))),
		style: cmp.Or(styleOf(string(column.Name)), bold),
	}}
	left := column.Total
	for _, task := range column.Tasks {
		card := p.card(task)
		if needed := len(lines) + len(card) + min(left-1, len(lines)-1, 1); room > 0 && needed > room {
			break
		}
		lines = append(lines, card...)
		left--
	}
	if left > 0 && len(lines) != room {
		lines = append(lines, cell{text: fmt.Sprintf("+ %d more", left), style: dim})
	}
	return lines
}

// card draws a task's title, and under it its holder. Whatever a colour shows is also in the text.
func (p *page) card(task insight.Card) []cell {
	id := fmt.Sprintf("%d ", task.ID)
	title := cell{text: id + text.Line(task.Title)}
	if task.Priority > 0 && !task.Status.Finished() {
		title = cell{text: id + strings.Repeat("!", int(task.Priority)) + " " + text.Line(task.Title), style: yellow}
	}
	if task.HeartbeatAt == nil {
		return []cell{title}
	}
	under := pad("", len(id))
	holder := text.Line(task.ClaimedBy) + ", " + p.when(*task.HeartbeatAt)
	switch {
	case task.Stale:
		return []cell{title, {text: under + "stale: " + holder, style: red}}
	case task.Capped:
		return []cell{title, {text: under + "capped: " + holder, style: red}}
	}
	return []cell{title, {text: under + holder, style: dim}}
}
