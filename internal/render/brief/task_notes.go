package brief

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func (b *taskBrief) notesWhere(keep func(*record.Note) bool) []*record.Note {
	return slices.DeleteFunc(slices.Clone(b.notes), func(n *record.Note) bool { return !keep(n) })
}

func (b *taskBrief) writeLastRejection(p *page) {
	reviews := b.task.Reviews
	if !record.LastRejected(reviews) {
		return
	}
	r := reviews[len(reviews)-1]
	if !b.isNew(r.At) || p.Resumed && !p.Holder {
		return
	}
	body := r.Body
	if at := slices.IndexFunc(b.notes, func(n *record.Note) bool { return n.ID == r.Note }); at >= 0 {
		body = b.notes[at].Body
	}
	if slices.Contains(p.Messages, r.Note) {
		body = "See the messages."
	}
	p.writeRejection(r, body)
}

func (b *taskBrief) writeFailedGates(p *page) {
	failed := slices.DeleteFunc(slices.Clone(b.gates), func(g insight.GateStanding) bool {
		e := g.Evidence
		return e == nil || e.Passed || e.Run == nil || !b.isNew(e.At)
	})
	for _, g := range first(p, "failed gates", failed) {
		run := g.Evidence.Run.Tail(p.room.runes)
		p.line("The gate %s failed (%s).", p.gate(g.Gate), run.Outcome())
		const telling = 200 // bytes of its end, by which the setback is seen to quote the same output
		if !strings.Contains(p.Setback, strings.TrimSpace(run.Tail(telling).Output)) {
			p.code(run.Output)
		}
	}
}

// writeIssues lists the open issues. A supervised brief has them all, since its hand-off resolves them.
func (b *taskBrief) writeIssues(p *page) {
	issues := b.issues
	if !p.Supervised {
		issues = latest(p, "open issues", issues)
	}
	for _, n := range issues {
		if slices.Contains(b.last.Told, n.ID) || slices.Contains(p.Messages, n.ID) {
			p.line("Issue %d (%s) is still open.", n.ID, n.Severity)
			continue
		}
		p.line("Open issue %d (%s), from %s:", n.ID, n.Severity, shortName(n.Author))
		p.writeNote(n)
	}
}

// writeLineComments writes the comments on lines that are no issues. A supervised brief has them all.
func (b *taskBrief) writeLineComments(p *page) {
	comments := b.unseen(p, b.notesWhere(func(n *record.Note) bool { return n.Place != nil && n.Severity == "" }))
	if !p.Supervised {
		comments = latest(p, "older comments on lines", comments)
	}
	p.section("Comments on lines")
	for _, n := range comments {
		round := ""
		if last := b.task.LastWork(); last != nil && last.Commit != n.Place.Commit {
			round = ", on an earlier change"
		}
		p.line("From %s%s:", shortName(n.Author), round)
		p.writeNote(n)
	}
}

// writeAnswers writes the questions that stopped the task, with what a person has answered.
func (b *taskBrief) writeAnswers(p *page) {
	answered := b.notesWhere(func(n *record.Note) bool {
		return n.Severity == record.Blocker && n.ResolvedAt != nil && b.isNew(*n.ResolvedAt)
	})
	for _, n := range latest(p, "answered questions", answered) {
		p.line("It had stopped for this:")
		p.quote(p.cut(n.Body))
		p.line("%s resolved that as %s.", shortName(n.ResolvedBy), n.ResolvedAs)
		p.quote(p.essential(n.Resolution))
	}
}

// writeNotes writes the notes that no other part of the brief has.
func (b *taskBrief) writeNotes(p *page) {
	notes := b.unseen(p, b.notesWhere(func(n *record.Note) bool {
		isVerdict := slices.ContainsFunc(b.task.Reviews, func(r record.Review) bool { return r.Note == n.ID })
		return n.Run == nil && n.Place == nil && n.Severity == "" && n.Kind != record.RequirementNote && !isVerdict
	}))
	p.section("Notes")
	if p.Supervised {
		if len(notes) > 0 && !p.Resumed {
			p.line("`stint note list --task %d` has %d more.", b.task.ID, len(notes))
		}
		return
	}
	if b.noteCount > len(b.notes) {
		p.omit("the oldest notes")
	}
	for _, n := range latest(p, "older notes", notes) {
		p.line("- %s (%s): %s", shortName(n.Author), n.Kind, p.short(n.Body))
	}
}
