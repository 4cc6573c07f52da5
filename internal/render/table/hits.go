package table

import (
	"fmt"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// hit shows a record that a search found, and under it the excerpt, which is never cut.
func (p *page) hit(hit insight.Hit) {
	heading := hit.String()
	if hit.Kind != record.TaskRecord && hit.TaskID != 0 {
		heading += fmt.Sprintf(" on task %d", hit.TaskID)
	}
	if hit.Status != "" {
		heading += " (" + hit.Status + ")"
	}
	p.line(p.paint(bold, p.clip(text.Line(heading+" "+hit.Title))))
	if hit.Field == "title" && hit.Excerpt == hit.Title {
		return
	}
	for _, line := range Wrap(text.Line(label(hit.Field)+": "+hit.Excerpt), p.Width-len(indent)) {
		p.line(indent + line)
	}
}
