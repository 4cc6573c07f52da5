package table

import (
	"fmt"
	"io"

	"github.com/stint/stint/internal/text"
	"github.com/stint/stint/workflow"
)

// Hits shows each record that a search found, and under it the excerpt, which is never cut.
func (p Printer) Hits(hits []workflow.Hit) error {
	page := &page{Printer: p}
	if len(hits) == 0 {
		page.line(page.paint(dim, "(none)"))
	}
	for _, hit := range hits {
		heading := hit.String()
		if hit.Kind != workflow.TaskRecord && hit.TaskID != 0 {
			heading += fmt.Sprintf(" on task %d", hit.TaskID)
		}
		if hit.Status != "" {
			heading += " (" + hit.Status + ")"
		}
		page.line(page.paint(bold, page.clip(text.Line(heading+" "+hit.Title))))
		if hit.Field == "title" && hit.Excerpt == hit.Title {
			continue
		}
		for _, line := range wrap(text.Line(label(hit.Field)+": "+hit.Excerpt), p.Width-len(indent)) {
			page.line(indent + line)
		}
	}
	_, err := io.WriteString(p.Out, page.String())
	return err
}
