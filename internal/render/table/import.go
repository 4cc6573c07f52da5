package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/transfer"
)

func (p *page) backlogImport(r Reply, result *transfer.BacklogResult) {
	p.imported(r, result.Plan,
		text.Count(result.Tasks, "task"), text.Count(result.Phases, "phase"), text.Count(result.Notes, "note"))
	p.remarks(r, "updated", result.Updated)
	p.remarks(r, "conflicts", result.Conflicts)
	p.remarks(r, "skipped", result.Skipped)
	p.remarks(r, "warnings", result.Warnings)
	p.nextStep(r, result.Plan)
}

func (p *page) planImport(r Reply, result *transfer.ImportResult) {
	p.imported(r, result.Plan, text.Count(result.Tasks, "task"), text.Count(result.Phases, "phase"))
	if merge := result.MergeResult; merge != nil {
		p.say("", fmt.Sprintf("It had %s and %s already.",
			text.Count(merge.MatchedTasks, "task"), text.Count(merge.MatchedPhases, "phase")))
		p.sample(r, "removed_candidates", "NOT IN THE FILE, AND KEPT",
			lists.Map(merge.RemovedCandidates, func(c transfer.RemovedCandidate) string {
				return fmt.Sprintf("%s %d: %s", c.Kind, c.ID, c.Title)
			}))
		p.sample(r, "followed", "FOLLOWED", merge.Followed)
		p.lines(p.section("IGNORED", lists.Map(merge.Ignored, text.Line))) // whole, since each ends with a command
		p.rest(r, "ignored")
	}
	if result.Outline != nil {
		p.outline(result.Outline)
	}
	p.nextStep(r, result.Plan)
}

func (p *page) restored(r Reply, result *transfer.Restored) {
	p.imported(r, nil,
		text.Count(result.Tasks, "task"), text.Count(result.Plans, "plan"), text.Count(result.Records, "record")+" in all")
	var moved []string
	for _, id := range slices.Sorted(maps.Keys(result.IDs)) {
		moved = append(moved, fmt.Sprintf("%d → %d", id, result.IDs[id]))
	}
	if len(moved) > 0 {
		p.say("", "New task ids: "+joined(moved))
		p.rest(r, "ids")
	}
	p.remarks(r, "skipped", result.Skipped)
	p.remarks(r, "warnings", result.Warnings)
}

func (p *page) imported(r Reply, plan *record.Plan, counts ...string) {
	sentence := r.did("import", "Imported") + " " + joined(counts)
	if plan != nil {
		sentence += " into plan " + plan.Slug
	}
	p.say("", sentence)
}

func (p *page) nextStep(r Reply, plan *record.Plan) {
	if plan != nil && !r.DryRun && plan.Status == record.PlanDraft {
		p.line("")
		p.line(p.paint(dim, "The plan is a draft. next: ") + text.Line(remedy.SubmitPlan(plan.Slug).String()))
		if plan.Review != record.ReviewNone {
			p.line(p.paint(dim, "To close tasks in one step, first: ") + "stint plan update " + plan.Slug + " --review none")
		}
	}
}

func (p *page) remarks(r Reply, field string, remarks []transfer.Remark) {
	p.sample(r, field, strings.ToUpper(field), lists.Map(remarks, func(remark transfer.Remark) string {
		return strings.TrimPrefix(remark.Key+": "+remark.Reason, ": ")
	}))
}

// sample shows what the reply has of a list, an item to a line.
func (p *page) sample(r Reply, field, heading string, items []string) {
	p.lines(p.section(heading, lists.Map(items, func(item string) string { return p.clip(text.Line(item)) })))
	p.rest(r, field)
}

// rest says how to get what the reply has left out of a list.
func (p *page) rest(r Reply, field string) {
	if at := slices.IndexFunc(r.LeftOut, func(o insight.Omission) bool { return o.Field == field }); at >= 0 {
		p.line(p.paint(dim, fmt.Sprintf("and %d more: %s", r.LeftOut[at].Items, text.Line(r.LeftOut[at].Command))))
	}
}
