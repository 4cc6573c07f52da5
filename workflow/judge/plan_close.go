package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// ClosingOf reads what a plan needs to be closed. A plan that its rollup completed
// can still be closed, which puts it to the same tests.
func ClosingOf(v *state.View, id record.PlanID) (*Closing, error) {
	p, err := v.Plan(id)
	switch {
	case err != nil:
		return nil, err
	case p.Closure != nil:
		return nil, record.Invalid.Errorf("plan %s is already closed", p.Slug).WithRemedy(remedy.ShowPlan(p.Slug))
	case p.Status.Ended() && p.Outcome != record.Completed:
		return nil, record.Invalid.Errorf("plan %s is already %s", p.Slug, p.Status)
	case p.Status != record.PlanApproved && p.Outcome != record.Completed:
		return nil, ErrPlanNotApproved(p.Row())
	}
	return Survey(v, p)
}

// An Audit is what the repository says about closing a plan.
type Audit struct {
	// Commit is the one that was checked.
	Commit    string
	Results   []record.Result
	Obstacles []PlanObstacle
	// Coverage or NoCoverage is needed, and Statement if the project has manual gates.
	Coverage   *record.Coverage
	NoCoverage string
	Statement  string
}

// AuditObstacles lists what an audit lacks.
func (c *Closing) AuditObstacles(audit Audit) (obstacles []PlanObstacle) {
	for _, r := range audit.Results {
		if r.Failed() {
			obstacles = append(obstacles, PlanObstacle{
				Kind:    FailingGate,
				Gate:    r.Gate,
				Run:     r.Run,
				Problem: fmt.Sprintf("the gate %q fails: %s", r.Spec, r.Run.Outcome()),
				Fix:     remedy.Advice("fix what it reports, and close again"),
			})
		}
	}
	for _, g := range c.Manual {
		if strings.TrimSpace(audit.Statement) == "" {
			obstacles = append(obstacles, PlanObstacle{
				Kind:    MissingEvidence,
				Problem: fmt.Sprintf("the project's manual gate %q is not attested", g.Spec),
				Fix:     remedy.Advice("add --evidence TEXT"),
			})
		}
	}
	unread := slices.ContainsFunc(audit.Obstacles, func(o PlanObstacle) bool { return o.Kind == MissingCoverage })
	if audit.Coverage == nil && strings.TrimSpace(audit.NoCoverage) == "" && !unread {
		obstacles = append(obstacles, PlanObstacle{
			Kind:    MissingCoverage,
			Problem: "no coverage was given",
			Fix:     remedy.Advice("add --coverage FILE, or --no-coverage REASON"),
		})
	}
	return obstacles
}
