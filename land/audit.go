package land

import (
	"fmt"
	"slices"

	"github.com/stint/stint/workflow"
)

// Audit compares a plan's finished tasks with the history of HEAD, and with the
// files that its gates are about to run on. The coverage report need not be committed.
func (w *Workspace) Audit(c *workflow.Closing, report string) (audit workflow.Audit, err error) {
	s := w.begin()
	defer s.end(&err)
	history := s.history()
	audit.Commit = history.head
	var linked []string
	for _, t := range c.Done {
		if err := t.CheckWork(); err != nil {
			return audit, err
		}
		audit.Obstacles = append(audit.Obstacles, history.obstacles(t, c.Plan.Strict())...)
		linked = append(linked, t.Files()...)
	}
	// Gates that pass on uncommitted files say nothing about the commit.
	files := workflow.NewPaths(linked...)
	dirty := s.diff(s.treeOf(audit.Commit), s.capture()).where(func(d workflow.FileDelta) bool {
		return files.Cover(d.Path) || c.Plan.Strict() && (d.Old != "" || d.Path != report)
	})
	if len(dirty) > 0 {
		audit.Obstacles = append(audit.Obstacles, workflow.PlanObstacle{
			Kind: workflow.UncommittedFiles, Problem: "the gates would run on uncommitted changes to " + workflow.List(dirty.paths()), Fix: "land, commit or ignore them, or git stash --include-untracked",
		})
	}
	return audit, nil
}

func (h history) obstacles(t *workflow.Task, strict bool) (found []workflow.PlanObstacle) {
	for _, link := range t.Links {
		if link.Kind == workflow.CommitLink && !h.has(link.Value) && !h.excused(t, link, strict) {
			found = append(found, workflow.PlanObstacle{
				Kind: workflow.UnreachableCommit, TaskID: t.ID, Problem: fmt.Sprintf("task %d links the commit %.80q, which is not in the history of HEAD", t.ID, link.Value),
				Fix: fmt.Sprintf("stint task link remove %d, or if it was rewritten, stint phase land %d --record REV", link.ID, t.PhaseID),
			})
		}
	}
	if t.Unlanded() && !h.carried(t, strict) {
		found = append(found, workflow.Unlanded(t))
	}
	return found
}

// excused reports whether another commit stands for one that is not in the
// history, as after a squash merge. A strict plan excuses no commit that does not exist.
func (h history) excused(t *workflow.Task, link workflow.Link, strict bool) bool {
	switch {
	case link.Landed != nil:
		return h.carrier(h.head, t, link.Landed, strict) != ""
	case strict && h.resolve(link.Value) == "":
		return false
	case t.Unlanded():
		return h.carried(t, strict)
	}
	return slices.ContainsFunc(t.Linked(workflow.CommitLink), h.has)
}

// carried reports whether a commit that was linked by hand holds a task's unlanded work.
func (h history) carried(t *workflow.Task, strict bool) bool {
	if t.Work != nil {
		return h.carrier(h.head, t, t.Work, strict) != ""
	}
	return slices.ContainsFunc(t.Links, func(link workflow.Link) bool {
		return link.Kind == workflow.CommitLink && link.Landed == nil && h.has(link.Value)
	})
}
