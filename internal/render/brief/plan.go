package brief

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// recordsRead bounds the phases and tasks that the brief of a plan reads. No brief has room for more.
const recordsRead = 1000

// A planBrief is for a planner or a plan reviewer.
type planBrief struct {
	background
	phases       []plannedPhase
	taskCount    int
	projectGates []record.Gate
}

type plannedPhase struct {
	*record.Phase
	tasks []*record.Task
}

func (b *planBrief) name() string { return fmt.Sprintf("plan %d", b.plan.ID) }

func (s Source) gatherPlan(o Order) (b *planBrief, err error) {
	err = s.View(func(v *workflow.View) error {
		b = &planBrief{}
		if err := b.gather(v, o, o.Subject.Plan); err != nil {
			return err
		}
		b.resume(o, b.plan.Attempts)
		project, err := v.Project()
		if err != nil {
			return err
		}
		b.projectGates = project.Gates
		return b.readPhases(v)
	})
	return b, err
}

func (b *planBrief) readPhases(v *workflow.View) error {
	left := recordsRead
	for row := range v.Phases(b.plan.ID) {
		ids := lists.Collect(v.TaskIDsIn(row.ID))
		b.taskCount += len(ids)
		if left <= 0 {
			continue
		}
		phase, err := v.Phase(row.ID)
		if err != nil {
			return err
		}
		tasks, err := lists.MapErr(ids[:min(len(ids), left)], v.Task)
		if err != nil {
			return err
		}
		left -= 1 + len(tasks)
		b.phases = append(b.phases, plannedPhase{phase, tasks})
	}
	return nil
}

func (b *planBrief) describe(p *page) {
	planner := p.Role == record.PlannerAgent
	p.writeSetback()
	if !planner {
		p.section("The last round")
	}
	for _, r := range latest(p, "rejections", b.lastRejections()) {
		if b.isNew(r.At) {
			p.writeRejection(r, r.Body)
		}
	}
	b.writeMessages(p)
	if !p.Resumed {
		b.writeGoal(p)
	}
	b.writeDecisions(p)
	if !p.Resumed || !planner && b.last.Result != record.GaveNothing {
		b.writePlan(p)
	}
}

// lastRejections returns those of the last round that had any.
func (b *planBrief) lastRejections() (rejections []record.Review) {
	for _, r := range b.plan.Reviews {
		if r.Verdict != record.Rejected {
			continue
		}
		if len(rejections) > 0 && rejections[0].Round != r.Round {
			rejections = nil
		}
		rejections = append(rejections, r)
	}
	return rejections
}

func (b *planBrief) writeGoal(p *page) {
	p.section("The goal")
	if b.plan.Goal == "" && b.plan.Description != "" {
		p.line("%s", p.short(b.plan.Title))
	}
	p.quote(p.essential(cmp.Or(b.plan.Goal, b.plan.Description, b.plan.Title)))
	if p.Perspective != "" {
		p.line("Your perspective: %s", p.short(p.Perspective))
	}
	for _, g := range first(p, "gates of the project", b.projectGates) {
		p.line("Every landing must pass: %s", p.gate(g))
	}
}

func (b *planBrief) writePlan(p *page) {
	if len(b.phases) == 0 {
		return
	}
	p.section("The plan as it stands")
	if b.plan.Goal != "" {
		p.writePurpose("Plan", b.plan.Title, b.plan.Description)
	}
	p.paths("Perspectives", b.plan.ReviewPerspectives)
	p.paths("It relies on", b.plan.Reads)
	end := p.Len() + p.room.bulk
	shown := 0
	for _, phase := range b.phases {
		if p.Len() >= end {
			break
		}
		p.writePlannedPhase(phase.Phase)
		for _, t := range phase.tasks {
			if p.Len() < end {
				p.writePlannedTask(t)
				shown++
			}
		}
	}
	if shown < b.taskCount {
		p.omit(fmt.Sprintf("%d tasks", b.taskCount-shown))
	}
}

func (p *page) writePlannedPhase(phase *record.Phase) {
	p.line("\n### Phase %d: %s", phase.ID, p.short(phase.Title))
	p.quote(p.cut(phase.Description))
	p.writeTerms(strings.Join(phase.Acceptance, "\n"), phase.Gates)
	p.paths("After phases", numbers(phase.DependsOn))
}

func (p *page) writePlannedTask(t *record.Task) {
	kind := string(t.Role)
	if t.Key != "" {
		kind += ", key " + p.path(t.Key)
	}
	if t.Status != record.Todo {
		kind += ", " + string(t.Status)
	}
	p.line("\nTask %d (%s): %s", t.ID, kind, p.short(t.Title))
	p.quote(p.cut(t.Description))
	p.writeTerms(t.Acceptance, t.AllGates())
	p.paths("Scope", t.Scope)
	p.paths("Locks", t.Locks)
	p.paths("Skills", t.Skills)
	p.paths("Docs", t.Docs)
	p.paths("After tasks", numbers(t.DependsOn))
}

func (p *page) writeTerms(acceptance string, gates []record.Gate) {
	p.criteria("Acceptance", p.cut(acceptance))
	for _, g := range first(p, "gates", gates) {
		p.line("Gate (%s): %s", g.Kind, p.gate(g))
	}
}

func numbers[ID ~int64](ids []ID) []string {
	return lists.Map(ids, func(id ID) string { return fmt.Sprint(int64(id)) })
}
