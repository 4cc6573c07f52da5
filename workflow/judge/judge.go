package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// MostExplained bounds each list of obstacles of one kind.
const MostExplained = 20

// Refuse returns the error for some obstacles, or nil if there are none.
func Refuse(obstacles []record.Obstacle) error {
	if len(obstacles) == 0 {
		return nil
	}
	return record.Invalid.Errorf("%s", lists.Join(obstacles, "; ", 5)).
		WithRemedy(obstacles[0].Fix).WithData(record.Obstacles{Obstacles: obstacles})
}

// ApartFrom returns the obstacles of other kinds.
func ApartFrom(obstacles []record.Obstacle, kinds ...record.ObstacleKind) []record.Obstacle {
	return slices.DeleteFunc(slices.Clone(obstacles), func(o record.Obstacle) bool {
		return slices.Contains(kinds, o.Kind)
	})
}

// Task lists what stands between a task, with the change that it has now, and
// done. It is the only place that knows: every route to done asks it, and so
// does every later step that relies on a task being rightly done.
func Task(v *state.View, t *record.Task) ([]record.Obstacle, error) {
	plan, err := v.Plan(t.PlanID)
	if err != nil {
		return nil, err
	}
	issues, err := issueObstacles(v, t)
	return slices.Concat(issues, linkObstacles(t), taskGateObstacles(t), changelogObstacles(t, plan),
		ReviewObstacles(t, plan)), err
}

// DoneTask is [Task] for a task that is done already. An issue that was
// opened since does not undo that: reopening the task does.
func DoneTask(v *state.View, t *record.Task) ([]record.Obstacle, error) {
	obstacles, err := Task(v, t)
	return ApartFrom(obstacles, record.WhyIssue), err
}

func issueObstacles(v *state.View, t *record.Task) (found []record.Obstacle, _ error) {
	open := v.IssueIDs(record.IssueFilter{Open: true, Task: t.ID, Severity: record.Major})
	issues, err := lists.MapErr(open[:min(len(open), MostExplained)], v.Note)
	for _, n := range issues {
		found = append(found, record.Obstacle{
			Kind:   record.WhyIssue,
			NoteID: n.ID,
			Reason: fmt.Sprintf("major issue %d is open: %s", n.ID, record.Gist(n.Remark())),
			Fix:    issueStep(t, n),
		})
	}
	if more := len(open) - MostExplained; more > 0 {
		found = append(found, record.Obstacle{
			Kind:   record.WhyIssue,
			Reason: fmt.Sprintf("%d more major issues are open", more),
			Fix:    remedy.ListTaskIssues(t.ID),
		})
	}
	return found, err
}

// issueStep returns the step for an open major issue. One that was found in the change under review cannot
// be fixed in it, so the task must go back.
func issueStep(t *record.Task, n *record.Note) remedy.Remedy {
	foundSince := n.Kind == record.TestNote
	if t.Work != nil {
		foundSince = !n.CreatedAt.Before(t.Work.At)
	}
	if t.Status == record.InReview && foundSince {
		return remedy.RejectTask(t.ID)
	}
	return remedy.AnswerIssue(n.ID)
}

// linkObstacles finds files that are linked but not in the task's change, or the reverse.
// The rules keep the two equal, but a merge of two clones' writes can make them differ.
func linkObstacles(t *record.Task) []record.Obstacle {
	differ := t.LateFiles()
	if t.Work != nil {
		differ = append(differ, slices.DeleteFunc(t.Work.ChangedPaths(), t.Files().Cover)...)
	}
	if len(differ) == 0 {
		return nil
	}
	return []record.Obstacle{{
		Kind: record.WhyChange,
		Reason: fmt.Sprintf("these files were linked or unlinked since task %d was handed off: %s",
			t.ID, record.List(differ)),
		Fix: record.VerbFor(t, record.InProgress),
	}}
}

func taskGateObstacles(t *record.Task) []record.Obstacle {
	if t.Waived() {
		return nil
	}
	return gateObstacles(record.Ref{Kind: record.TaskRecord, ID: int64(t.ID)}, t.AllGates(), t.Evidence, t.JudgedWork())
}

func gateObstacles(
	owner record.Ref, gates []record.Gate, evidence []record.Evidence, work *record.Work,
) (found []record.Obstacle) {
	for i, g := range gates {
		o := record.Obstacle{
			Kind:   record.WhyGate,
			Fix:    ProveStep(owner.Kind, owner.ID, i, g),
			Gate:   g,
			Result: record.ResultOf(record.Latest(evidence, g), work),
		}
		switch o.Result {
		case record.GatePassed:
			continue
		case record.GateFailed:
			o.Reason = fmt.Sprintf("the last run of %s's gate %q failed", owner, record.Gist(g.Spec))
		case record.GateStale:
			o.Reason = fmt.Sprintf("the evidence for %s's gate %q is stale: it is about another change",
				owner, record.Gist(g.Spec))
		default:
			o.Reason = fmt.Sprintf("%s's gate %q has not passed", owner, record.Gist(g.Spec))
		}
		found = append(found, o)
	}
	return found
}

func changelogObstacles(t *record.Task, plan *record.Plan) []record.Obstacle {
	if !plan.Strict() || t.Role != record.Developer || t.Changelog != "" {
		return nil
	}
	return []record.Obstacle{{
		Kind: record.WhyGate, Reason: fmt.Sprintf("task %d is in a strict plan, and has no changelog line", t.ID),
		Fix: remedy.AddChangelogLine(t.ID),
	}}
}

// ReviewObstacles lists the approval that a task needs and lacks, if any.
func ReviewObstacles(t *record.Task, plan *record.Plan) []record.Obstacle {
	needed := plan.Review != record.ReviewNone && (t.Role == record.Developer || t.Work.HasFiles())
	if approval := t.Approval(); !needed || approval != nil && !t.WroteIt(approval.By) {
		return nil
	}
	return []record.Obstacle{AwaitedReview(t)}
}

// AwaitedReview is the obstacle of a task that nobody but its authors has approved.
func AwaitedReview(t *record.Task) record.Obstacle {
	return record.Obstacle{
		Kind:   record.WhyReview,
		Reason: fmt.Sprintf("someone other than %s must approve it", cmp.Or(record.List(t.Authors()), "its holder")),
		Fix:    t.ApproveCommand(),
	}
}

// ProveStep returns the step that proves the gate at index i of a task or a phase.
func ProveStep[ID ~int64](kind record.Kind, id ID, i int, g record.Gate) remedy.Remedy {
	manual := g.Kind == record.ManualGate
	switch {
	case kind == record.PhaseRecord && manual:
		return remedy.AttestPhase(id, i+1)
	case kind == record.PhaseRecord:
		return remedy.VerifyPhase(id)
	case manual:
		return remedy.AttestTask(id, i+1)
	}
	return remedy.VerifyTask(id)
}

// CheckNoNewObstacle refuses an edit of a done task that would give it an obstacle it does not have now.
func CheckNoNewObstacle(v *state.View, now, next *record.Task) error {
	before, err := DoneTask(v, now)
	if err != nil {
		return err
	}
	after, err := DoneTask(v, next)
	if err != nil {
		return err
	}
	return Refuse(slices.DeleteFunc(after, func(o record.Obstacle) bool { return slices.Contains(before, o) }))
}
