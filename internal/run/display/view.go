package display

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/render/report"
	"github.com/stint/stint/internal/render/table"
	"github.com/stint/stint/internal/run"
)

// mostNeeds is how many of the things that need a person the view has room for.
const mostNeeds = 3

// draw lays a status out: the plan's progress, a line for each step that is under way, and what needs a person.
func draw(s run.Status, width, height int, now time.Time) []string {
	if s.Plan == "" {
		return nil
	}
	lines := []string{"", heading(s, now)}
	var needs []string
	for _, need := range s.Needs[:min(len(s.Needs), mostNeeds)] {
		needs = append(needs, "Needs you: "+need.Reason, "  "+need.Fix.String())
	}
	if more := len(s.Needs) - mostNeeds; more > 0 {
		needs = append(needs, fmt.Sprintf("%d more need you", more))
	}
	shown := len(s.Activities)
	if room := height - len(lines) - len(needs); shown > room {
		shown = max(room-1, 0)
	}
	for _, a := range s.Activities[:shown] {
		lines = append(lines, activity(a, width, now))
	}
	if more := len(s.Activities) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	lines = append(lines, needs...)
	lines = lines[:min(len(lines), max(height, 0))]
	for i, line := range lines {
		lines[i] = strings.TrimRight(table.Fit(strings.ReplaceAll(text.Safe(line), "\n", " "), width), " ")
	}
	return lines
}

func heading(s run.Status, now time.Time) string {
	parts := []string{s.Plan, table.Progress(s.Tasks), report.Cost(s.Cost)}
	if s.Budget > 0 {
		parts = append(parts, fmt.Sprintf("budget $%.2f", s.Budget))
	}
	if s.PausedUntil.After(now.Add(time.Second)) {
		parts = append(parts, "paused until "+s.PausedUntil.Format(time.TimeOnly))
	}
	return strings.Join(lists.Without(parts, ""), "  ")
}

func activity(a run.Activity, width int, now time.Time) string {
	doing := cmp.Or(string(a.Role), strings.ReplaceAll(string(a.Do), "_", " "))
	cost := ""
	if a.Cost.USD > 0 {
		cost = fmt.Sprintf("$%.2f", a.Cost.USD)
	}
	took := now.Sub(a.Since).Truncate(time.Second)
	start := fmt.Sprintf("  %-9s %-13s %6s %6s  ", a.Owner(), doing, took, cost)
	titleWidth := max(width-len(start), 0) * 2 / 5
	return start + table.Fit(text.Line(a.Title), titleWidth) + "  " + text.Line(a.Action)
}
