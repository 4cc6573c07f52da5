package table

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

const countsField = "task_counts_by_status"

// A style is the parameter of a terminal's "select graphic rendition".
type style string

const (
	bold    style = "1"
	dim     style = "2"
	italic  style = "3"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	magenta style = "35"
	cyan    style = "36"
)

func (p *page) paint(s style, content string) string {
	if !p.Color || s == "" || content == "" {
		return content
	}
	return "\x1b[" + string(s) + "m" + content + "\x1b[0m"
}

// A cell is one value, safe to show.
type cell struct {
	text   string // on one line
	whole  string // with its line breaks, if it is a text
	style  style
	number bool
}

func (p *page) cell(name string, data json.RawMessage) cell {
	var s string
	var items []json.RawMessage
	var counts record.Counts
	var priority record.Priority
	switch {
	case jsonx.Blank(data):
		return cell{}
	case name == "priority" && json.Unmarshal(data, &priority) == nil:
		return cell{text: priority.Name(), style: priorityCell(priority).style}
	case name == "duration_ms":
		if took, err := time.ParseDuration(string(data) + "ms"); err == nil {
			return cell{text: took.String(), number: true}
		}
	case isCounts(name, data) && json.Unmarshal(data, &counts) == nil:
		return cell{text: Progress(counts)}
	case json.Unmarshal(data, &s) == nil:
		return p.textCell(name, s)
	case json.Unmarshal(data, &items) == nil:
		parts := make([]string, len(items))
		for i, item := range items {
			parts[i] = p.cell("", item).text
		}
		return cell{text: strings.Join(parts, ", ")}
	case data[0] == '{':
		return p.recordCell(name, data)
	case data[0] == 't':
		return cell{text: "yes"}
	case data[0] == 'f':
		return cell{text: "no"}
	}
	return cell{text: string(data), number: true}
}

// isCounts reports whether a field counts tasks by their status.
func isCounts(name string, data json.RawMessage) bool {
	return name == countsField || (name == "progress" || name == "tasks") && asObject(data).Get("in_progress") != nil
}

// recordCell puts a record on one line.
func (p *page) recordCell(name string, data json.RawMessage) cell {
	var gate record.Gate
	var run record.Run
	object := asObject(data)
	if s, ok := subjectOf(object); ok {
		return plain(s.titled(s.name()))
	}
	switch {
	case object.Get("spec") != nil && object.Get("passed") == nil && json.Unmarshal(data, &gate) == nil:
		return plain(gate.String())
	case name == "run" && json.Unmarshal(data, &run) == nil:
		return plain(fmt.Sprintf("exit %d", run.ExitCode))
	}
	var parts []string
	for _, member := range shown(object) {
		parts = append(parts, label(member.Name)+" "+p.cell(member.Name, member.Value).text)
	}
	return cell{text: strings.Join(parts, ", ")}
}

func (p *page) textCell(name, s string) cell {
	switch {
	case name == "at" || name == "since" || name == "last_sync" || name == "defer_until" || strings.HasSuffix(name, "_at"):
		if t, err := time.Parse(time.RFC3339, s); err == nil {
			return cell{text: p.relative(t), style: dim}
		}
	case slices.Contains([]string{"commit", "base", "head", "tree", "fork"}, name) && isHash(s):
		return cell{text: s[:10], whole: s, style: dim}
	case name == "status" || name == "severity" || name == "verdict":
		return cell{text: text.Line(s), style: styleOf(s)}
	}
	return cell{text: text.Line(s), whole: safeText(s)}
}

func isHash(s string) bool { return len(s) >= 40 && strings.Trim(s, "0123456789abcdef") == "" }

func styleOf(word string) style {
	switch word {
	case "done", "approved":
		return green
	case "in_progress":
		return cyan
	case "review", "in_review":
		return magenta
	case "pending", "major", "draft":
		return yellow
	case "blocked", "rejected", "blocker":
		return red
	case "abandoned", "archived":
		return dim
	}
	return ""
}

// when is [page.relative] for the narrow lanes of the board.
func (p *page) when(t time.Time) string {
	switch ago := p.Now.Sub(t); {
	case ago < time.Minute || ago >= 2*day:
		return p.relative(t)
	case ago < 2*time.Hour:
		return fmt.Sprintf("%dm ago", int(ago.Minutes()))
	default:
		return fmt.Sprintf("%dh ago", int(ago.Hours()))
	}
}

// Progress draws how many of the tasks that were not abandoned are done.
func Progress(c record.Counts) string {
	const cells = 10
	total := c.Total() - c.Abandoned
	filled := cells * c.Done / max(total, 1)
	return fmt.Sprintf("%s%s %d/%d", strings.Repeat("█", filled), strings.Repeat("░", cells-filled), c.Done, total)
}

// breakdown lists the counts that are not zero.
func breakdown(counts record.Counts) string {
	var parts []string
	for _, member := range jsonx.ObjectOf(counts) {
		if string(member.Value) != "0" {
			parts = append(parts, string(member.Value)+" "+label(member.Name))
		}
	}
	return strings.Join(parts, ", ")
}
