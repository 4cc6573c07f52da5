package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

// phaseTasks is how many of its tasks a phase shows.
const phaseTasks = 15

func (p *page) status(s insight.Status) {
	p.heading(s.Project.Name)
	if s.Project.Description != "" {
		p.line(p.clip(text.Line(s.Project.Description)))
	}
	p.progress(s.TaskCounts)
	if s.OpenIssues > 0 {
		p.say(yellow, text.Count(s.OpenIssues, "open issue")+": stint issue list --open")
	}
	if len(s.Plans) == 0 {
		p.say(dim, "There are no plans yet.")
	}
	p.lines(p.section("", p.planRows(s.Plans)))
	p.record(jsonx.ObjectOf(struct {
		Conflicts []record.MergeConflict `json:"conflicts"`
		Sync      *replica.SyncState     `json:"sync"`
	}{s.Conflicts, s.Sync}))
}

func (p *page) progress(c record.Counts) { p.lines(Wrap(Progress(c)+gap+breakdown(c), p.Width)) }

func (p *page) planRows(plans []insight.PlanSummary) []string {
	type plan = insight.PlanSummary
	return p.rows(list(p, plans, []listColumn[plan]{
		{"ID", 20, false, func(s plan) cell { return idCell(s.ID) }},
		{"SLUG", 24, false, func(s plan) cell { return plain(s.Slug) }},
		{"TITLE", 0, false, func(s plan) cell { return plain(s.Title) }},
		{"STATUS", 9, false, func(s plan) cell { return statusCell(cmp.Or(string(s.Outcome), string(s.Status))) }},
		{"PROGRESS", 26, false, func(s plan) cell { return plain(Progress(s.TaskCounts)) }},
	}))
}

func (p *page) phaseRows(phases []insight.PhaseSummary) []string {
	type phase = insight.PhaseSummary
	return p.rows(list(p, phases, []listColumn[phase]{
		{"ID", 20, false, func(s phase) cell { return idCell(s.ID) }},
		{"TITLE", 0, false, func(s phase) cell { return plain(s.Title) }},
		{"STATUS", 11, false, func(s phase) cell { return statusCell(s.Status) }},
		{"PROGRESS", 26, false, func(s phase) cell { return plain(Progress(s.TaskCounts)) }},
		{"ENDS", 14, false, func(s phase) cell { return p.phaseEnd(s.End, s.Status) }},
		{"AFTER", 10, true, func(s phase) cell { return faint(joined(s.DependsOn)) }},
		{"PLAN", 20, true, func(s phase) cell { return idCell(s.PlanID) }},
	}))
}

func (p *page) phaseEnd(end record.Date, status record.PhaseStatus) cell {
	if status == record.PhaseDone {
		return faint(string(end))
	}
	return p.due(end, record.Todo)
}

func (p *page) plan(plan insight.PlanDetail) {
	p.heading(plan.Slug + ": " + plan.Title)
	p.line(p.dotted(statusCell(plan.Status), plain(string(plan.Outcome)), plain(fmt.Sprintf("plan %d", plan.ID))))
	p.progress(plan.TaskCounts)
	var f facts
	f.add("created", p.byWhom(plan.CreatedAt, plan.CreatedBy))
	f.add("reason", plan.OutcomeReason)
	f.add("goal", plan.Goal)
	f.add("perspective", plan.Perspective)
	f.add("review", string(plan.Review))
	f.add("evidence", string(plan.Evidence))
	f.add("stamp", fmt.Sprintf("%.10s", plan.Stamp))
	f.add("reads", strings.Join(plan.Reads, ", "))
	for _, v := range plan.Verdicts {
		verdict := v.Perspective + " " + string(v.Verdict)
		if v.By != "" {
			verdict += " by " + v.By
		}
		f.add("verdict", strings.TrimSuffix(verdict+": "+record.Gist(v.Body), ": "))
	}
	p.facts(f)
	p.description(plan.Description, "stint plan show "+text.Line(plan.Slug))
	p.lines(p.section("PHASES", p.phaseRows(plan.Phases)))
}

func (p *page) phase(phase insight.PhaseDetail) {
	p.heading(fmt.Sprintf("Phase %d: %s", phase.ID, phase.Title))
	p.line(p.dotted(statusCell(phase.Status), plain(fmt.Sprintf("plan %d", phase.PlanID))))
	p.progress(phase.TaskCounts)
	var f facts
	f.add("starts", string(phase.Start))
	f.add("ends", string(phase.End))
	if phase.End != "" && phase.Status != record.PhaseDone {
		f[len(f)-1].value += ", " + p.phaseEnd(phase.End, phase.Status).text
	}
	f.add("after phase", joined(phase.DependsOn))
	for _, criterion := range phase.Acceptance {
		f.add("acceptance", criterion)
	}
	f.add("gates", joined(phase.Gates))
	f.add("reviewed by", phase.ReviewedBy)
	if pr := phase.PullRequest; pr != nil {
		f.add("pull request", fmt.Sprintf("%s (%s)", pr.URL, pr.State))
	}
	if phase.Capped {
		f.add("capped", "rejected "+text.Count(phase.ReviewRound, "time"))
	}
	p.facts(f)
	p.description(phase.Description, fmt.Sprintf("stint phase show %d", phase.ID))
	tasks := record.LinesOf(insight.UnfinishedFirst(phase.Tasks))
	p.taskSection("TASKS", tasks[:min(len(tasks), phaseTasks)])
	if more := len(tasks) - phaseTasks; more > 0 {
		p.line(p.paint(dim, fmt.Sprintf("and %d more: stint task list --phase %d", more, phase.ID)))
	}
	if len(phase.Landing) > 0 {
		p.lines([]string{"", p.paint(bold, "LANDING")})
		p.obstacles(phase.Landing)
	}
}

// description shows at most a screen of the description of a record that a command shows.
func (p *page) description(source, command string) {
	lines := p.markdown(source)
	most := max(p.Height, screenHeight) / 2
	if more := len(lines) - most; more > 1 {
		rest := fmt.Sprintf("%d more lines: %s --fields description", more, command)
		lines = slices.Concat(lines[:most], []string{p.paint(dim, rest)})
	}
	p.lines(p.section("", lines))
}
