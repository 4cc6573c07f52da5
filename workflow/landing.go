package workflow

import (
	"cmp"
	"slices"
)

// A Cargo is a phase with the tasks whose work may land.
type Cargo struct {
	Phase *Phase
	Plan  *Plan
	// Tasks holds all but the abandoned, each after those that it builds on.
	Tasks []*Task
	// Outside holds the tasks of other phases whose unlanded work these inherited.
	Outside []*Task
}

// Cargo gathers a phase's tasks, finished or not.
func (v *View) Cargo(id PhaseID) (*Cargo, error) {
	p, err := v.Phase(id)
	if err != nil {
		return nil, err
	}
	plan, planErr := v.Plan(p.PlanID)
	tasks, err := loadEach(collect(v.catalog.taskIDsOf(id)), v.Task)
	if err := cmp.Or(planErr, err); err != nil {
		return nil, err
	}
	c := &Cargo{Phase: p, Plan: plan, Tasks: slices.DeleteFunc(inWorkOrder(tasks), func(t *Task) bool { return t.Status == Abandoned })}
	for _, t := range c.Tasks {
		for _, row := range v.TaskRows(cmp.Or(t.Work, &Work{}).Inherits) {
			source, err := v.Task(row.ID)
			if err != nil {
				return nil, err
			}
			if row.PhaseID != id && row.Status != Abandoned && source.Work != nil && !slices.Contains(c.Outside, source) {
				c.Outside = append(c.Outside, source)
			}
		}
	}
	return c, nil
}

// CheckSame refuses a later reading of the cargo that has other work in it.
func (c *Cargo) CheckSame(later *Cargo) error {
	same := func(a, b *Task) bool {
		return a.ID == b.ID && a.HandOff == b.HandOff && slices.Equal(a.Files(), b.Files())
	}
	if later == nil || slices.EqualFunc(c.Tasks, later.Tasks, same) {
		return nil
	}
	return Conflict.Errorf("the tasks of phase %d changed meanwhile", c.Phase.ID).WithHint("run it again")
}

// Landable is [View.Cargo] for a phase whose records allow it to land.
func (v *View) Landable(id PhaseID) (*Cargo, error) {
	c, err := v.Cargo(id)
	if err != nil {
		return nil, err
	}
	if err := v.checkReviewable(c.Phase); err != nil {
		return nil, err
	}
	if p := c.Phase; p.NeedsReview() && p.Status != PhaseDone {
		hint := "stint phase submit %d"
		if p.Status == PhaseInReview || p.Capped() {
			hint = "stint phase approve %d"
		}
		return nil, Invalid.Errorf("phase %d is %s, and lands only once it is approved", id, p.Status).WithHint(hint, id)
	}
	if err := checkPhaseEvidence(c.Phase); err != nil {
		return nil, err
	}
	for _, t := range c.Tasks {
		if err := v.checkLandable(t, c.Plan); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (v *View) checkLandable(t *Task, plan *Plan) error {
	for _, link := range t.Links {
		var f Faults
		if link.Kind == FileLink {
			f.inside("file", link.Value)
		}
		if f != nil {
			return Invalid.Errorf("task %d's link %s", t.ID, f[0].Problem).WithHint("stint task link remove %d", link.ID)
		}
	}
	switch {
	case t.Status != Done: // a committer's, which the landing will finish
		if plan.Status != PlanApproved {
			return errPlanNotApproved(plan.Row())
		}
		return v.checkFinishable(t)
	case plan.Strict() && t.Unlanded():
		return v.checkTaskEvidence(t)
	}
	return nil
}

// A Landing is a commit that holds a phase's work.
type Landing struct {
	Phase  PhaseID `json:"phase"`
	Commit string  `json:"commit"`
	// Work holds each task's share of it.
	Work map[TaskID]*Work `json:"work"`
}

// RecordLanding links the commit on every task of the phase, moves the landed
// work to those links, and finishes the committers' tasks. Recording it again
// changes nothing.
func (tx *Tx) RecordLanding(l Landing) error {
	p, err := tx.Phase(l.Phase)
	if err != nil {
		return err
	}
	tasks, err := loadEach(collect(tx.catalog.taskIDsOf(p.ID)), tx.Task)
	rewritten := l.rewrites(tasks)
	for _, t := range tasks {
		err = cmp.Or(err, tx.linkLanding(t, l, rewritten))
	}
	for _, t := range tasks {
		// The commit exists, so a task that cannot finish must not undo its record.
		if err == nil && t.Role == Committer && !t.Status.Finished() && tx.checkFinishable(t) == nil {
			err = tx.finish(t)
		}
	}
	tx.describe("land phase %d: %s", p.ID, p.Title)
	return err
}

// rewrites lists the earlier landings of the same work, as before an amend or a rebase.
func (l Landing) rewrites(tasks []*Task) (commits []string) {
	for _, t := range tasks {
		for _, link := range t.Landings() {
			if link.Value != l.Commit && sameJSON(link.Landed, l.Work[t.ID]) {
				commits = append(commits, link.Value)
			}
		}
	}
	return commits
}

func (tx *Tx) linkLanding(t *Task, l Landing, rewritten []string) error {
	before, work := *t, l.Work[t.ID]
	t.Links = slices.DeleteFunc(slices.Clone(t.Links), func(link Link) bool {
		return link.Kind == CommitLink && slices.Contains(rewritten, link.Value) && (link.Landed == nil || sameJSON(link.Landed, work))
	})
	link, _, err := tx.attach(t, Link{Kind: CommitLink, Value: l.Commit})
	if err == nil && work != nil {
		t.Links[slices.Index(t.Links, link)].Landed = work
		if t.Work != nil && t.Work.Commit == work.Commit {
			t.Work = nil
		}
	}
	if err != nil || sameJSON(&before, t) {
		return err
	}
	return tx.saveTask(t, LinkAdded, link.String())
}
