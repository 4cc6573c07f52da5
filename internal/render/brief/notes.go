package brief

import (
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

const (
	// longestMessage bounds, in runes, each text that a supervised brief never cuts to fit.
	longestMessage = 20_000
	// notesRead bounds how far back a brief looks in a list of notes.
	notesRead = 200
)

// A background is what every brief has, whatever its subject.
type background struct {
	plan      *record.Plan
	messages  []*record.Note
	decisions []*record.Note
	// last is the attempt that a resumed conversation goes on from. It is zero in a fresh one.
	last record.Attempt
}

func (b *background) gather(v *workflow.View, o Order, plan record.PlanID) (err error) {
	b.plan, err = v.Plan(plan)
	if err != nil {
		return err
	}
	for _, id := range o.Messages {
		n, err := v.Note(id)
		if record.CodeOf(err) == record.NotFound { // its author took it back
			continue
		}
		if err != nil {
			return err
		}
		b.messages = append(b.messages, n)
	}
	b.decisions, err = latestNotes(v, 0)
	b.decisions = slices.DeleteFunc(b.decisions, func(n *record.Note) bool { return !n.AppliesTo(plan) })
	return err
}

func latestNotes(v *workflow.View, task record.TaskID) ([]*record.Note, error) {
	ids := v.NoteIDs(task)
	return lists.MapErr(ids[max(0, len(ids)-notesRead):], v.Note)
}

// resume finds the last attempt of the conversation that an order goes on with.
func (b *background) resume(o Order, attempts []record.Attempt) {
	for _, a := range attempts {
		sameAgent := a.Holder == o.Holder && (o.Holder || a.Role == o.Role && a.Perspective == o.Perspective)
		if o.Resumed && sameAgent {
			b.last = a
		}
	}
}

// isNew reports whether the agent cannot know yet of something that happened at some time.
func (b *background) isNew(at time.Time) bool { return !at.Before(b.last.StartedAt) }

// unseen returns those of some notes that are new, and that are not quoted as messages.
func (b *background) unseen(p *page, notes []*record.Note) []*record.Note {
	return slices.DeleteFunc(slices.Clone(notes), func(n *record.Note) bool {
		return !b.isNew(n.CreatedAt) || slices.Contains(p.Messages, n.ID)
	})
}

// essential bounds a text that the agent must act on. A supervised agent may have no other way to read it.
func (p *page) essential(s string) string {
	if p.Supervised {
		return text.Cut(s, longestMessage)
	}
	return p.cut(s)
}

// writeSetback opens the section on why the work came back.
func (p *page) writeSetback() {
	p.section("Why it came back")
	if p.Setback != "" {
		p.line("The last attempt did not count:")
		p.quote(p.essential(p.Setback))
	}
	p.paths("Resolve the conflict markers first, keeping what both sides meant, in", p.Conflicts)
}

func (p *page) writeRejection(r record.Review, body string) {
	by := shortName(r.By)
	if r.Perspective != "" {
		by += " (" + shortName(r.Perspective) + ")"
	}
	p.line("%s rejected it:", by)
	p.quote(p.essential(body))
}

func (b *background) writeMessages(p *page) {
	p.section("Messages")
	for _, n := range b.messages {
		p.line("From %s (%s):", shortName(n.Author), n.Kind)
		p.writeNote(n)
	}
}

// writeNote quotes a note whole, after the line that it is about.
func (p *page) writeNote(n *record.Note) {
	if n.Place != nil {
		p.line("On %s", text.Line(n.Place.String()))
		if strings.TrimSpace(n.Place.Text) != "" {
			p.code(n.Place.Text)
		}
	}
	p.quote(p.essential(n.Body))
}

func (b *background) writeDecisions(p *page) {
	p.section("Lasting decisions")
	for _, n := range latest(p, "older decisions", b.unseen(p, b.decisions)) {
		p.line("- %s", p.short(n.Body))
	}
}

// writePurpose says what a plan or a phase is for. A description of several lines keeps them.
func (p *page) writePurpose(label, title, description string) {
	description = strings.TrimSpace(description)
	if description != "" && !strings.Contains(description, "\n") {
		title, description = title+". "+description, ""
	}
	p.line("%s: %s", label, p.short(title))
	p.quote(p.cut(description))
}
