package table

import (
	"encoding/json"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// asObstacles returns what the judge found, or nil if a part of a reply is something else.
func asObstacles(part jsonx.Member) []record.Obstacle {
	if part.Name != "obstacles" && part.Name != "landing" {
		return nil
	}
	var obstacles []record.Obstacle
	if err := json.Unmarshal(part.Value, &obstacles); err != nil || len(obstacles) == 0 || obstacles[0].Reason == "" {
		return nil
	}
	return obstacles
}

// obstacles shows each reason whole, and under it the command that removes it.
// A grid would cut both, and a command that is cut cannot be copied.
func (p *page) obstacles(obstacles []record.Obstacle) {
	width := 0
	for _, o := range obstacles {
		width = max(width, cellsOf(text.Line(string(o.Kind))))
	}
	for _, o := range obstacles {
		kind := text.Line(string(o.Kind))
		for _, line := range Wrap(text.Line(o.Reason), p.Width-width-len(gap)) {
			p.line(p.paint(dim, pad(kind, width)) + gap + line)
			kind = ""
		}
		if !o.Fix.IsZero() {
			p.line(pad("", width) + gap + p.paint(cyan, text.Line(o.Fix.String())))
		}
	}
}
