package brief

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// writeTask writes the task's own text, which is never cut.
func (b *taskBrief) writeTask(p *page) {
	t := b.task
	p.section("The task")
	p.line("%s", text.Line(t.Title))
	p.quote(t.Description)
	if t.MayChangeNothing() && p.Holder {
		p.line("If it turns out to need no change, make none, and say why.")
	} else if t.MayChangeNothing() && !t.LastWork().HasFiles() {
		p.line("No file was changed. Approve only if the task is met without.")
	}
	p.criteria("Acceptance", t.Acceptance)
	p.paths("Scope", t.Scope)
	for _, g := range first(p, "gates", b.gates) {
		if p.Holder {
			p.line("Gate: %s", p.gate(g.Gate))
		} else {
			p.line("Gate, %s: %s", b.result(g), p.gate(g.Gate))
		}
	}
	if p.Holder {
		for _, g := range first(p, "gates of the project", b.projectGates) {
			if !slices.Contains(t.Gates, g) {
				p.line("Gate of the project: %s", p.gate(g))
			}
		}
	}
}

func (b *taskBrief) result(g insight.GateStanding) record.GateResult {
	return record.ResultOf(g.Evidence, b.task.LastWork())
}

// unproven reports whether a command among the gates has yet to pass on the change.
func (b *taskBrief) unproven() bool {
	return slices.ContainsFunc(b.gates, func(g insight.GateStanding) bool {
		return g.Kind != record.ManualGate && b.result(g) != record.GatePassed
	})
}

func (p *page) gate(g record.Gate) string {
	spec := strings.ReplaceAll(text.Safe(p.cut(strings.TrimSpace(g.Spec))), "\n", "\n    ")
	switch {
	case g.Kind == record.ManualGate:
		return "a person checks: " + spec
	case g.Cwd != "":
		return "`" + spec + "` in " + p.path(g.Cwd)
	}
	return "`" + spec + "`"
}

func (b *taskBrief) writeSurroundings(p *page) {
	if b.plan.Slug != workflow.InboxSlug {
		p.writePurpose("Plan", b.plan.Title, b.plan.Description)
		p.writePurpose("Phase", b.phase.Title, b.phase.Description)
	}
	if b.parent != nil {
		p.writePurpose("Part of", b.parent.Title, b.parent.Description)
	}
	b.writeBuiltOn(p)

	p.section("Read first")
	for i, r := range b.reading {
		switch {
		case r.missing:
			p.line("- %s is missing: say so", p.path(r.Name))
		case r.Description != "" && i < p.room.rows:
			p.line("- %s: %s", p.path(r.Path), p.short(r.Description))
		default:
			p.line("- %s", p.path(cmp.Or(r.Path, r.Name)))
		}
	}
	for _, a := range latest(p, "artifacts", b.artifacts) {
		switch {
		case a.TaskID == b.task.ID && len(b.results) > 0: // it is quoted below
		case a.Path != "":
			p.line("- %s: %s", p.path(a.Path), p.short(a.Title))
		default:
			p.line("- `stint artifact show %d`: %s", a.ID, p.short(a.Title))
		}
	}

	p.section("Known faults in this scope, put off earlier")
	for _, n := range latest(p, "deferred findings", b.deferred) {
		p.line("- %s (deferred: %s)", p.short(n.Remark()), p.short(n.Resolution))
	}
}

func (b *taskBrief) writeBuiltOn(p *page) {
	for _, t := range first(p, "dependencies", b.builtOn) {
		if b.task.Role != record.Tester {
			p.line("It builds on task %d: %s", t.ID, p.short(t.Title))
			continue
		}
		p.section("The tested work, task %d: %s", t.ID, p.short(t.Title))
		p.line("Its status is %s.", t.Status)
		p.quote(p.cut(t.Description))
		p.criteria("Its criteria", p.cut(t.Acceptance))
		if work := t.LastWork(); work != nil {
			p.paths("Its files", work.ChangedPaths())
		}
	}
}

func (b *taskBrief) writeForReviewer(p *page) {
	p.section("Earlier findings")
	b.writeLastRejection(p)
	b.writeIssues(p)
	fixed := b.notesWhere(func(n *record.Note) bool {
		return n.ResolvedAs == record.Fixed && n.Severity != record.Blocker
	})
	for _, n := range latest(p, "fixed issues", fixed) {
		p.line("Said to be fixed, issue %d: %s", n.ID, p.short(n.Remark()))
	}

	p.section("The change")
	if b.task.Changelog != "" {
		p.line("Changelog: %s", p.short(b.task.Changelog))
	}
	if last := b.task.LastWorkAttempt(); last != nil && last.Result == record.HandedOff && last.Ending != record.Exited {
		p.line("Its author was cut short (%s), so check that it is whole.", last.Ending.Words())
	}
	if !b.task.LastWork().HasFiles() {
		p.line("No file has been handed off, so judge its notes and artifacts.")
	}
	for _, a := range latest(p, "artifacts", b.results) {
		p.line("Artifact %d: %s %s", a.ID, p.short(a.Title), p.path(a.Path))
		p.quote(p.essential(a.Body))
	}
	if b.change != nil {
		b.change.write(p)
	}
}
