package land

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A Closing says how to close a plan.
type Closing struct {
	Plan record.PlanID
	// CoverageFile is the path of a report, which ReadCoverage reads after the gates,
	// since one of them may write it. Without one, NoCoverage says why.
	CoverageFile string
	ReadCoverage func() (*record.Coverage, error)
	NoCoverage   string
	// Statement attests the project's manual gates.
	Statement string
	Limits
}

// Close completes a plan whose work is all in the history of HEAD, or of the side branch,
// and whose gates pass there, or reports every obstacle.
func (w *Workspace) Close(order Closing) (plan *record.Plan, err error) {
	w.Records.CatchUp()
	closing, err := read(w, func(v *workflow.View) (*judge.Closing, error) { return judge.ClosingOf(v, order.Plan) })
	if err != nil {
		return nil, err
	}
	if err := checkWork(closing.Done); err != nil {
		return nil, err
	}
	if err := w.checkRecordable(); err != nil {
		return nil, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	branch, head := w.head(s)
	audit := judge.Audit{Commit: head, NoCoverage: order.NoCoverage, Statement: order.Statement}
	h := history.Of(s, branch, head)
	for _, t := range closing.Done {
		audit.Obstacles = append(audit.Obstacles, obstaclesIn(h, t, closing.Plan.Strict())...)
	}
	at, passed := location{commit: head}, record.Portable(closing.Evidence)
	if w.Side == nil {
		// A checkout has ignored files too, and the gates may have to write the coverage report.
		at, passed = location{place: w.here, files: s.Capture(nil)}, nil
		audit.Obstacles = append(audit.Obstacles, uncommitted(s, closing, at.files, s.FromRoot(order.CoverageFile))...)
	}
	audit.Results, err = w.runUnproven(s, at, order.Limits, record.Checks(closing.Gates), passed, nil)
	if err != nil {
		return nil, err
	}
	if order.CoverageFile != "" {
		audit.Coverage, err = order.ReadCoverage()
		if err != nil {
			audit.Obstacles = append(audit.Obstacles, judge.ObstacleOf(judge.MissingCoverage, 0, err))
		}
	}
	err = w.Records.Update(func(tx *workflow.Tx) (err error) {
		plan, err = tx.ClosePlan(closing, audit)
		return err
	})
	return plan, err
}

// uncommitted reports the uncommitted edits that would make the gates test something other than HEAD: those
// to the plan's files, or in a strict plan to any file. A new coverage report is allowed.
func uncommitted(s *checkout.Session, c *judge.Closing, files checkout.Files, report string) []judge.PlanObstacle {
	var linked []string
	for _, t := range c.Done {
		linked = append(linked, t.Files()...)
	}
	paths := record.NewPaths(linked...)
	dirty := s.Diff(files.Head, files.Tree).Where(func(d record.FileDelta) bool {
		return paths.Cover(d.Path) || c.Plan.Strict() && (d.Old != "" || d.Path != report)
	})
	if len(dirty) == 0 {
		return nil
	}
	return []judge.PlanObstacle{{
		Kind:    judge.UncommittedFiles,
		Problem: "the gates would run on uncommitted changes to " + record.List(dirty.Paths()),
		Fix:     remedy.Advice("land, commit or ignore them, or git stash --include-untracked"),
	}}
}

// obstaclesIn lists what a branch lacks of a finished task.
func obstaclesIn(h history.Branch, t *record.Task, strict bool) (found []judge.PlanObstacle) {
	for _, link := range t.Links {
		if link.Kind == record.CommitLink && !h.Includes(link.Value) && !excused(h, t, link, strict) {
			found = append(found, judge.PlanObstacle{
				Kind: judge.UnreachableCommit, TaskID: t.ID,
				Problem: fmt.Sprintf("task %d links the commit %.80q, which is not in the history of %s",
					t.ID, link.Value, cmp.Or(strings.TrimPrefix(h.Ref, "refs/heads/"), "HEAD")),
				Fix: reachFix(t, link),
			})
		}
	}
	if t.Unlanded() && !carried(h, t) {
		found = append(found, judge.Unlanded(t))
	}
	return found
}

func reachFix(t *record.Task, link record.Link) remedy.Remedy {
	fix := remedy.RemoveLink(link.ID)
	if link.Landed != nil {
		fix = remedy.Advice("git pull, or git merge %s", link.Value)
	}
	return remedy.Advice("%s; or if it was squashed or rewritten, %s", fix, remedy.RecordLanding(t.PhaseID))
}

// excused reports whether a linked commit may be missing from the history because another commit has its
// work, as after a squash merge. In a strict plan, a commit linked by hand must at least exist in this clone.
func excused(h history.Branch, t *record.Task, link record.Link, strict bool) bool {
	switch {
	case link.Landed != nil:
		copied := h.CopyOf(link, h.Tip)
		return copied != "" && h.Carries(copied, t, link) || h.CommitHolding(history.HandOff{Task: t, Work: link.Landed}) != ""
	case strict && h.CommitOf(link.Value) == "":
		return false
	case t.Unlanded():
		return carried(h, t)
	}
	return slices.ContainsFunc(t.Linked(record.CommitLink), h.Includes)
}

// carried reports whether a commit that was linked by hand holds a task's unlanded change.
func carried(h history.Branch, t *record.Task) bool {
	return t.Work != nil && h.CommitHolding(history.HandOff{Task: t, Work: t.Work}) != ""
}
