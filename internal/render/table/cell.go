package table

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

const countsField = "task_counts_by_status"

// A style is the parameter of a terminal's "select graphic rendition".
type style string

const (
	bold    style = "1"
	dim     style = "2"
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
	switch {
	case name == countsField && json.Unmarshal(data, &counts) == nil:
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
		var parts []string
		for _, member := range shown(asObject(data)) {
			parts = append(parts, label(member.Name)+" "+p.cell(member.Name, member.Value).text)
		}
		return cell{text: strings.Join(parts, ", ")}
	case data[0] == 't':
		return cell{text: "yes"}
	case data[0] == 'f':
		return cell{text: "no"}
	}
	return cell{text: string(data), number: true}
}

func (p *page) textCell(name, s string) cell {
	switch {
	case name == "at" || strings.HasSuffix(name, "_at"):
		if t, err := time.Parse(time.RFC3339, s); err == nil {
			return cell{text: p.when(t), style: dim}
		}
	case name == "commit" && len(s) >= 40:
		return cell{text: text.Line(s[:10]), whole: text.Line(s), style: dim}
	case name == "status" || name == "severity" || name == "verdict":
		return cell{text: text.Line(s), style: styleOf(s)}
	}
	return cell{text: text.Line(s), whole: strings.ReplaceAll(text.Safe(s), "\t", "    ")}
}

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

func (p *page) when(t time.Time) string {
	switch ago := p.Now.Sub(t); {
	case p.Now.IsZero():
		return t.Local().Format(time.TimeOnly)
	case ago < -time.Minute || ago >= 48*time.Hour:
		return t.Local().Format("2006-01-02 15:04")
	case ago < time.Minute:
		return "just now"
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
func breakdown(counts json.RawMessage) string {
	var parts []string
	for _, member := range asObject(counts) {
		if string(member.Value) != "0" {
			parts = append(parts, string(member.Value)+" "+label(member.Name))
		}
	}
	return strings.Join(parts, ", ")
}
