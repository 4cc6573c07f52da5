package table

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/undo"
)

// recordChanges shows each record on a line, and under a changed one its fields.
func (p *page) recordChanges(changes []history.RecordChange) {
	for _, change := range changes {
		p.recordChange(change)
	}
}

// undo shows which commit was taken back, and what that changed.
func (p *page) undo(r Reply, undo undo.Result) {
	p.say("", fmt.Sprintf("%s %.10s by %s: %s", r.did("undo", "Undid"), undo.Commit, undo.Actor, undo.Subject))
	p.recordChanges(undo.Changes)
}

func (p *page) recordChange(change history.RecordChange) {
	heading := fmt.Sprintf("%s: %s", change.Ref, text.Line(change.Title))
	switch change.Change {
	case history.RecordAdded:
		p.line(p.paint(green, p.clip("+ "+heading)))
	case history.RecordRemoved:
		p.line(p.paint(red, p.clip("- "+heading)))
	case history.RecordChanged:
		p.line(p.paint(bold, p.clip("~ "+heading)))
		fields := slices.DeleteFunc(slices.Clone(change.Fields), func(f history.FieldChange) bool {
			return opaque(f.Field) || f.Field == "updated_at"
		})
		width := 0
		for _, field := range fields {
			width = max(width, len(label(field.Field)))
		}
		for _, field := range fields {
			p.fieldChange(indent+pad(label(field.Field), width)+gap, field)
		}
	}
}

// fieldChange shows both values on one line if they fit, and otherwise each whole.
func (p *page) fieldChange(name string, field history.FieldChange) {
	show := func(value json.RawMessage) string {
		if jsonx.Blank(value) {
			return "(none)"
		}
		return p.cell("", value).text // with no name, a time stays exact
	}
	from := show(field.From)
	to := show(field.To)
	if cellsOf(name+from+" → "+to) <= cmp.Or(p.Width, boardWidth) {
		p.line(p.paint(dim, name) + p.paint(red, from) + " → " + p.paint(green, to))
		return
	}
	for _, side := range []struct {
		mark, text string
		style      style
	}{{"- ", from, red}, {"+ ", to, green}} {
		for _, line := range Wrap(side.text, p.Width-len(name)-len(side.mark)) {
			p.line(p.paint(dim, name) + p.paint(side.style, side.mark+line))
			name = pad("", len(name))
		}
	}
}

// clip cuts a line to the terminal, if there is one.
func (p *page) clip(line string) string {
	if p.Width <= 0 {
		return line
	}
	return clip(line, p.Width)
}
