package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Closing reads what a plan needs to be closed. A plan that its rollup completed
// can still be closed, which puts it to the same tests.
func (v *View) Closing(id PlanID) (*Closing, error) {
	p, err := v.Plan(id)
	switch {
	case err != nil:
		return nil, err
	case p.Closure != nil:
		return nil, Invalid.Errorf("plan %s is already closed", p.Slug).WithHint("stint plan show %s", p.Slug)
	case p.Status.Ended() && p.Outcome != Completed:
		return nil, Invalid.Errorf("plan %s is already %s", p.Slug, p.Status)
	case p.Status != PlanApproved && p.Outcome != Completed:
		return nil, errPlanNotApproved(p.Row())
	}
	return v.Survey(p)
}

// An Audit is what the repository says about closing a plan.
type Audit struct {
	// Commit is the one that was checked.
	Commit    string
	Results   []Result
	Obstacles []PlanObstacle
	// Coverage or NoCoverage is needed, and Statement if the project has manual gates.
	Coverage   *Coverage
	NoCoverage string
	Statement  string
}

// ClosePlan completes a plan, or reports every obstacle. audited is what the
// audit was based on; it must still hold.
func (tx *Tx) ClosePlan(audited *Closing, audit Audit) (*Plan, error) {
	c, err := tx.Closing(audited.Plan.ID)
	if err != nil {
		return nil, err
	}
	p := c.Plan
	if obstacles := slices.Concat(c.Obstacles, audit.Obstacles, c.judge(audit)); len(obstacles) > 0 {
		return nil, Invalid.Errorf("plan %s cannot close: %s", p.Slug, joinSome(obstacles, "; ", 20)).
			WithHint("%s", obstacles[0].Fix).WithData(ObstacleReport{obstacles})
	}
	if !sameJSON(c.Done, audited.Done) || !slices.Equal(c.Gates, audited.Gates) || !slices.Equal(c.Manual, audited.Manual) || p.Evidence != audited.Plan.Evidence {
		return nil, Conflict.Errorf("plan %s changed while its gates ran", p.Slug).WithHint("run it again")
	}
	if err := cmp.Or(requireOptionalText("no-coverage", audit.NoCoverage), requireOptionalText("evidence", audit.Statement)); err != nil {
		return nil, err
	}
	if p.Closure, err = tx.closure(c, audit); err != nil {
		return nil, err
	}
	p.Outcome = Completed
	tx.describe("close plan %s: %s", p.Slug, p.Title)
	if p.Status == PlanArchived {
		return p, tx.savePlan(p, PlanUpdated, "closure")
	}
	return p, tx.movePlan(p, PlanArchived)
}

// judge lists what an audit lacks.
func (c *Closing) judge(audit Audit) (obstacles []PlanObstacle) {
	for _, r := range audit.Results {
		if r.Failed() {
			obstacles = append(obstacles, PlanObstacle{
				Kind: FailingGate, Run: r.Run, Problem: fmt.Sprintf("the gate %q fails: %s", r.Spec, r.Run.Outcome()), Fix: "fix what it reports, and close again",
			})
		}
	}
	for _, g := range c.Manual {
		if strings.TrimSpace(audit.Statement) == "" {
			obstacles = append(obstacles, PlanObstacle{Kind: MissingEvidence, Problem: fmt.Sprintf("the project's manual gate %q is not attested", g.Spec), Fix: "add --evidence TEXT"})
		}
	}
	unread := slices.ContainsFunc(audit.Obstacles, func(o PlanObstacle) bool { return o.Kind == MissingCoverage })
	if audit.Coverage == nil && strings.TrimSpace(audit.NoCoverage) == "" && !unread {
		obstacles = append(obstacles, PlanObstacle{Kind: MissingCoverage, Problem: "no coverage was given", Fix: "add --coverage FILE, or --no-coverage REASON"})
	}
	return obstacles
}

func (tx *Tx) closure(c *Closing, audit Audit) (*Closure, error) {
	closure := &Closure{Commit: audit.Commit, Coverage: audit.Coverage, NoCoverage: audit.NoCoverage, By: tx.actor, At: tx.now}
	for _, r := range audit.Results {
		e, err := tx.recordRun(NewNote{Plan: c.Plan.ID}, r)
		if err != nil {
			return nil, err
		}
		closure.Evidence = append(closure.Evidence, e)
	}
	for _, g := range c.Manual {
		closure.Evidence = append(closure.Evidence, Evidence{Gate: g, Passed: true, Statement: audit.Statement, By: tx.actor, At: tx.now})
	}
	return closure, nil
}
