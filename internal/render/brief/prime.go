package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/render/table"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

const (
	// primeLimit bounds [Prime], in bytes and so in characters.
	primeLimit = 4000
	// PrimeRows is the most that it shows of any list.
	PrimeRows = 12
)

// Prime writes an orientation as plain text, after a warning if there is one.
// It shortens every list and line alike until it fits, and says what it left out.
func Prime(o *insight.Orientation, warning string) string {
	sizes := []struct{ rows, runes int }{
		{PrimeRows, 400}, {PrimeRows, 160}, {8, 120}, {5, 100}, {4, 70}, {2, 60}, {1, 20},
	}
	var p *primer
	for _, room := range sizes {
		p = &primer{rows: room.rows, runes: room.runes}
		p.write(o, warning)
		if p.Len() < primeLimit {
			break
		}
	}
	return p.String()
}

type primer struct {
	strings.Builder
	rows, runes int
}

// cut puts a user's text on one short line, so that it cannot pass for ours.
func (p *primer) cut(s string) string {
	return plain(text.Cut(text.Line(s[:min(len(s), 16*p.runes)]), p.runes))
}

func (p *primer) write(o *insight.Orientation, warning string) {
	fmt.Fprintf(p, "stint tracks the work of %s. You act as %s.\n", p.cut(o.Project.Name), p.cut(o.Actor))
	if warning != "" {
		fmt.Fprintf(p, "Warning: %s\n", p.cut(warning))
	}
	if o.Plan != nil {
		p.plan(o.Plan, o.Phases)
	} else {
		section(p, "Plans, of which none is active (stint plan use SLUG)", whole(o.Plans), "stint plan list", p.planLine)
	}
	section(p, "You hold", whole(o.Held), "stint task list --plan '*' --holder NAME", p.taskLine)
	section(p, "Stopped until a person decides", whole(o.Capped), "stint task list --status blocked", p.taskLine)
	section(p, "In review", whole(o.InReview), "stint task list --status review", p.heldLine)
	section(p, "Others hold", whole(o.Others), "stint board", p.heldLine)
	section(p, "Done, and not landed", whole(o.Unlanded), "stint orchestrate", func(phase record.PhaseRow) string {
		return fmt.Sprintf("phase %d: %s", phase.ID, p.cut(phase.Title))
	})
	section(p, "Ready", o.Ready, "stint ready", p.taskLine)
	section(p, "Open blockers", o.Blockers, "stint issue list --open --severity blocker", func(n *record.Note) string {
		return fmt.Sprintf("issue %d on task %d: %s", n.ID, n.TaskID, p.cut(n.Remark()))
	})
	section(p, "Lasting decisions, the latest first", o.Decisions, "stint note list", func(n *record.Note) string {
		return fmt.Sprintf("note %d: %s", n.ID, p.cut(n.Body))
	})
	fmt.Fprintf(p, "\nNext: %s\n", nextStep(o))
}

func (p *primer) plan(plan *record.Plan, phases []insight.PhaseSummary) {
	terms := string(cmp.Or(record.PlanStatus(plan.Outcome), plan.Status))
	if plan.Strict() {
		terms += ", strict"
	}
	fmt.Fprintf(p, "\nPlan %s (%s): %s\n", p.cut(plan.Slug), terms, p.cut(plan.Title))
	if description := p.cut(plan.Description); description != "" {
		fmt.Fprintf(p, "  %s\n", description)
	}
	title := "Phases"
	current := slices.IndexFunc(phases, func(phase insight.PhaseSummary) bool { return phase.Status != record.PhaseDone })
	if skipped := min(current, len(phases)-p.rows); skipped > 0 {
		title = fmt.Sprintf("Phases, after %d that are done", skipped)
		phases = phases[skipped:]
	}
	section(p, title, whole(phases), "stint phase list", p.phaseLine)
}

func whole[T any](items []T) insight.Sample[T] { return insight.Sample[T]{Items: items} }

// section lists what there is room for, and names the command that has the rest.
func section[T any](p *primer, title string, list insight.Sample[T], rest string, line func(T) string) {
	if len(list.Items) == 0 {
		return
	}
	fmt.Fprintf(p, "\n%s:\n", title)
	for _, item := range list.Items[:min(len(list.Items), p.rows)] {
		fmt.Fprintf(p, "  %s\n", line(item))
	}
	if left := len(list.Items) - p.rows; list.More {
		fmt.Fprintf(p, "  more are left out: %s\n", rest)
	} else if left > 0 {
		fmt.Fprintf(p, "  %d more are left out: %s\n", left, rest)
	}
}

func (p *primer) planLine(plan insight.PlanSummary) string {
	return fmt.Sprintf("%s  %s (%s): %s", table.Progress(plan.TaskCounts), p.cut(plan.Slug), plan.Status, p.cut(plan.Title))
}

func (p *primer) phaseLine(phase insight.PhaseSummary) string {
	status := string(phase.Status)
	if phase.Capped {
		status = "stopped until a person decides"
	}
	return fmt.Sprintf("%s  phase %d (%s): %s", table.Progress(phase.TaskCounts), phase.ID, status, p.cut(phase.Title))
}

func (p *primer) taskLine(t record.TaskRow) string {
	state := string(t.Status)
	if t.Status == record.Todo {
		state = string(t.Role)
	}
	return fmt.Sprintf("task %d (%s): %s", t.ID, state, p.cut(t.Title))
}

func (p *primer) heldLine(t record.TaskRow) string {
	return fmt.Sprintf("task %d (%s, %s): %s", t.ID, t.Status, p.cut(t.ClaimedBy), p.cut(t.Title))
}

func nextStep(o *insight.Orientation) string {
	working := slices.IndexFunc(o.Held, func(t record.TaskRow) bool { return t.Status == record.InProgress })
	switch {
	case working >= 0:
		return fmt.Sprintf("stint task show %d", o.Held[working].ID)
	case len(o.Ready.Items) > 0:
		return "stint task next --role ROLE --with-context"
	case len(o.InReview) > 0:
		return fmt.Sprintf("stint task brief %d --role reviewer", o.InReview[0].ID)
	case len(o.Unlanded) > 0:
		return fmt.Sprintf("stint phase land %d", o.Unlanded[0].ID)
	case o.Plan != nil && (o.Plan.Status == record.PlanDraft || o.Plan.Status == record.PlanRejected):
		return fmt.Sprintf("stint plan show %d, and when it is complete, stint plan submit %[1]d", o.Plan.ID)
	case len(o.Plans) == 0:
		return "stint task create TITLE, or stint plan import --file PLAN"
	}
	return "stint status"
}
