package brief

import (
	"fmt"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A phaseBrief is for the reviewer of a phase's combined work.
type phaseBrief struct {
	background
	phase  *record.Phase
	tasks  []record.TaskRow
	change *change
}

func (b *phaseBrief) name() string { return fmt.Sprintf("phase %d", b.phase.ID) }

func (s Source) gatherPhase(o Order) (b *phaseBrief, err error) {
	err = s.View(func(v *workflow.View) (err error) {
		b = &phaseBrief{}
		b.phase, err = v.Phase(o.Subject.Phase)
		if err != nil {
			return err
		}
		b.tasks = lists.Collect(v.TasksIn(b.phase.ID))
		b.resume(o, b.phase.Attempts)
		return b.gather(v, o, b.phase.PlanID)
	})
	if err != nil || s.Code == nil {
		return b, err
	}
	diff, err := s.Code.PhaseDiff(b.phase.ID)
	b.change = &change{
		Diff:    land.Diff{Files: diff.Files, Patch: diff.Patch},
		command: fmt.Sprintf("stint phase diff %d --patch", b.phase.ID),
	}
	return b, err
}

func (b *phaseBrief) describe(p *page) {
	p.writeSetback()
	b.writeMessages(p)
	rejected := record.LastRejected(b.phase.Reviews)
	if !p.Resumed {
		b.writePhase(p)
	}
	b.writeDecisions(p)
	if rejected && !p.Resumed {
		p.section("The last round")
		last := b.phase.Reviews[len(b.phase.Reviews)-1]
		p.writeRejection(last, last.Body)
	}
	if b.change != nil && (!p.Resumed || b.last.Result == record.GaveRejection) {
		p.section("The combined change")
		b.change.write(p)
	}
}

func (b *phaseBrief) writePhase(p *page) {
	phase := b.phase
	p.section("The phase")
	p.line("%s", text.Line(phase.Title))
	p.quote(phase.Description)
	p.criteria("Acceptance", strings.Join(phase.Acceptance, "\n"))
	for _, g := range first(p, "gates", phase.Gates) {
		p.line("Gate, %s: %s", record.ResultOf(record.Latest(phase.Evidence, g), nil), p.gate(g))
	}
	p.writePurpose("Plan", b.plan.Title, b.plan.Description)
	p.section("Its tasks, which are reviewed one by one: judge how they fit together")
	for _, t := range first(p, "tasks", b.tasks) {
		p.line("- task %d (%s): %s", t.ID, t.Status, p.short(t.Title))
	}
}
