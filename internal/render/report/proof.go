package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/land/changemap"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// longestRemark bounds each user's text in a proof, which names the note that has the rest.
const longestRemark = 500

// A Proof is the evidence for a plan's work.
type Proof struct{ *insight.Proof }

// NewProof adds what only the code's history knows: the files of commits that
// were linked by hand, and the commits that are not there.
func NewProof(p *insight.Proof, changes *changemap.Map) Proof {
	for _, t := range changes.Tasks {
		p.Files = append(p.Files, lists.Map(t.Files, func(file string) insight.ProofFile {
			return insight.ProofFile{Path: file, TaskID: t.TaskID, Agent: t.Agent}
		})...)
	}
	slices.SortFunc(p.Files, func(a, b insight.ProofFile) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.TaskID, b.TaskID))
	})
	p.Files = slices.Compact(p.Files)
	if p.Closure != nil {
		return Proof{p}
	}
	for _, c := range changes.Unmeasured {
		fix := remedy.Advice("git fetch, or %s", remedy.ListLinks(c.TaskID))
		if len(p.NotDone) == 0 {
			p.Next = fix
		}
		p.NotDone = append(p.NotDone, judge.PlanObstacle{
			Kind:   judge.UnreachableCommit,
			TaskID: c.TaskID,
			Problem: fmt.Sprintf("task %d links the commit %.80q, which this clone cannot show",
				c.TaskID, c.Commit),
			Fix: fix,
		})
	}
	return Proof{p}
}

// Markdown renders the proof.
func (p Proof) Markdown() string {
	doc := p.evidence()
	doc.Add("## Next step")
	doc.Add(code(p.Next.String()))
	return doc.String()
}

func (p Proof) evidence() *markdown.Doc {
	var doc markdown.Doc
	doc.Add("# Proof: " + markdown.Line(p.Plan.Title))
	doc.Add(p.statusText())
	section(&doc, "Gates", lists.Map(p.Gates, p.gateItem))
	section(&doc, "Verdicts", lists.Map(p.Verdicts, verdictItem))
	section(&doc, "Decisions", lists.Map(p.Decisions, decisionItem))
	section(&doc, "Findings", lists.Map(p.Findings, findingItem))
	section(&doc, "Files", lists.Map(p.Files, func(f insight.ProofFile) string {
		return fmt.Sprintf("%s: %s, in task %d", code(f.Path), remark(cmp.Or(f.Agent, "nobody yet")), f.TaskID)
	}))
	if len(p.Artifacts) > 0 {
		section(&doc, "Artifacts", lists.Map(p.Artifacts, func(a record.ArtifactRow) string {
			subject := insight.ProofSubject{TaskID: a.TaskID, PhaseID: a.PhaseID}
			return fmt.Sprintf("%s, artifact %d (%s, version %d): %s",
				subject, a.ID, remark(a.Type), a.Version, remark(a.Title))
		}))
	}
	if len(p.Agents) > 0 {
		section(&doc, "Agents", append(lists.Map(p.Agents, func(a insight.ProofAgents) string {
			return fmt.Sprintf("%s, in %s: %s", remark(string(a.Role)), code(a.Client+" "+a.Model), Totals(a.Totals))
		}), "In all: "+Totals(p.Usage)))
	}
	section(&doc, "Not done", lists.Map(p.NotDone, func(o judge.PlanObstacle) string { return remark(o.Problem) }))
	return &doc
}

func section(doc *markdown.Doc, title string, items []string) {
	doc.Add("## " + title)
	doc.List(items)
	if len(items) == 0 {
		doc.Add("None.")
	}
}

func remark(s string) string { return markdown.Line(text.Cut(s, longestRemark)) }

func code(s string) string { return markdown.Code(text.Line(s)) }

func (p Proof) statusText() string {
	plan := "Plan " + code(p.Plan.Slug)
	switch c := p.Closure; {
	case c != nil:
		coverage := "There is no coverage report: " + remark(c.NoCoverage)
		if c.Coverage != nil {
			coverage = fmt.Sprintf("Coverage is %.1f%% (%d of %d), by %s.",
				c.Coverage.Percent, c.Coverage.Covered, c.Coverage.Total, code(c.Coverage.File))
		}
		return fmt.Sprintf("%s was closed by %s on %s, at commit %s. %s",
			plan, remark(c.By), c.At.Format(time.DateOnly), short(c.Commit), coverage)
	case p.Plan.Outcome == record.OnlyArchived:
		return fmt.Sprintf("%s was archived, and not completed: %s",
			plan, remark(cmp.Or(p.Reason, "no reason was given")))
	}
	return fmt.Sprintf("%s is %s.", plan, cmp.Or(string(p.Plan.Outcome), string(p.Plan.Status)))
}

// gateItem shows a command whole, and what a failed one printed.
func (p Proof) gateItem(g insight.ProofGate) string {
	item := fmt.Sprintf("%s, %s %s", gateOwner(g), g.Kind, code(g.Spec))
	below := ""
	if strings.Contains(g.Spec, "\n") {
		item = fmt.Sprintf("%s, %s", gateOwner(g), g.Kind)
		below = "\n" + markdown.Fence("sh", text.Safe(g.Spec))
	}
	if g.Cwd != "" {
		item += " in " + code(g.Cwd)
	}
	item += ": **" + string(g.Result) + "**"
	if g.Result == record.GateWaived {
		item += p.waiverOf(g.TaskID)
	}
	switch e := g.Evidence; {
	case e == nil:
	case e.Run == nil:
		item += fmt.Sprintf(", attested by %s: %s", remark(e.By), remark(e.Statement))
	default:
		item += fmt.Sprintf(", %s, run by %s", e.Run.Outcome(), remark(e.By))
		if output := strings.TrimRight(e.Run.Output, "\r\n"); !e.Passed && output != "" {
			below += "\n" + markdown.Fence("text", text.Safe(output))
		}
	}
	return item + below
}

// waiverOf says who waived a task's gates, and why. Only its last verdict can have done so.
func (p Proof) waiverOf(task record.TaskID) string {
	for _, v := range slices.Backward(p.Verdicts) {
		if v.TaskID == task {
			return fmt.Sprintf(" by %s (%s)", remark(v.By), remark(v.Waiver))
		}
	}
	return ""
}

func gateOwner(g insight.ProofGate) string {
	switch {
	case g.ProofSubject != insight.ProofSubject{}:
		return g.ProofSubject.String()
	case g.Evidence != nil:
		return "at the close"
	}
	return "project"
}

func verdictItem(v insight.ProofVerdict) string {
	item := fmt.Sprintf("%s, round %d: **%s** by %s", v.ProofSubject, v.Round, remark(string(v.Verdict)), remark(v.By))
	if v.Perspective != "" {
		item += " for " + remark(v.Perspective)
	}
	if v.Waiver != "" {
		item += fmt.Sprintf(", with its gates **waived** (%s)", remark(v.Waiver))
	}
	return withRemark(item, v.Body)
}

func decisionItem(n *record.Note) string {
	subject := insight.ProofSubject{TaskID: n.TaskID}.String()
	if n.TaskID == 0 && n.PlanID == 0 {
		subject = "project"
	}
	return fmt.Sprintf("%s, note %d by %s: %s", subject, n.ID, remark(n.Author), remark(n.Remark()))
}

func findingItem(n *record.Note) string {
	end := "**open**"
	if n.ResolvedAt != nil {
		end = withRemark(fmt.Sprintf("**%s** by %s", remark(string(n.ResolvedAs)), remark(n.ResolvedBy)), n.Resolution)
	}
	return fmt.Sprintf("task %d, issue %d (%s) by %s: %s\n- %s",
		n.TaskID, n.ID, n.Severity, remark(n.Author), remark(n.Remark()), end)
}

func withRemark(item, s string) string {
	s = remark(s)
	if s != "" {
		return item + ": " + s
	}
	return item
}
