package workflow

import (
	"cmp"
	"fmt"
	"slices"
)

// An Obstacle is one thing that must happen before a task is done, or a phase lands.
type Obstacle struct {
	Kind   ObstacleKind `json:"kind"`
	Reason string       `json:"reason"`
	// Fix is the command that removes it, or that tells more.
	Fix     string  `json:"fix"`
	TaskID  TaskID  `json:"task_id,omitempty"`
	PhaseID PhaseID `json:"phase_id,omitempty"`
	NoteID  NoteID  `json:"note_id,omitempty"`

	// gate and result are set if a gate is what stands in the way.
	gate   Gate
	result GateResult
}

func (o Obstacle) String() string { return o.Reason }

// Obstacles is the data of a refusal by the judge.
type Obstacles struct {
	Obstacles []Obstacle `json:"obstacles"`
}

// refuse returns the error for some obstacles, or nil if there are none.
func refuse(obstacles []Obstacle) error {
	if len(obstacles) == 0 {
		return nil
	}
	return Invalid.Errorf("%s", joinSome(obstacles, "; ", 5)).WithHint("%s", obstacles[0].Fix).WithData(Obstacles{obstacles})
}

// apartFrom returns the obstacles of other kinds.
func apartFrom(obstacles []Obstacle, kinds ...ObstacleKind) []Obstacle {
	return slices.DeleteFunc(slices.Clone(obstacles), func(o Obstacle) bool { return slices.Contains(kinds, o.Kind) })
}

// judge lists what stands between a task, with the change that it has now, and
// done. It is the only place that knows: every route to done asks it, and so
// does every later step that relies on a task being rightly done.
func (v *View) judge(t *Task) ([]Obstacle, error) {
	plan, err := v.Plan(t.PlanID)
	if err != nil {
		return nil, err
	}
	issues, err := v.issueObstacles(t)
	return slices.Concat(issues, t.linkObstacles(), t.gateObstacles(), t.changelogObstacles(plan), t.reviewObstacles(plan)), err
}

// judgeDone is [View.judge] for a task that is done already. An issue that was
// opened since does not undo that: reopening the task does.
func (v *View) judgeDone(t *Task) ([]Obstacle, error) {
	obstacles, err := v.judge(t)
	return apartFrom(obstacles, WhyIssue), err
}

func (v *View) issueObstacles(t *Task) (found []Obstacle, _ error) {
	open := v.IssueIDs(IssueFilter{Open: true, Task: t.ID, Severity: Major})
	issues, err := loadEach(open[:min(len(open), mostExplained)], v.Note)
	for _, n := range issues {
		found = append(found, Obstacle{
			Kind: WhyIssue, NoteID: n.ID, Reason: fmt.Sprintf("major issue %d is open: %s", n.ID, gist(n.Body)),
			Fix: fmt.Sprintf("stint issue resolve %d --body TEXT", n.ID),
		})
	}
	if more := len(open) - mostExplained; more > 0 {
		found = append(found, Obstacle{
			Kind: WhyIssue, Reason: fmt.Sprintf("%d more major issues are open", more), Fix: fmt.Sprintf("stint issue list --open --task %d", t.ID),
		})
	}
	return found, err
}

// linkObstacles finds links that say something else than the change does. The
// rules keep them alike, but a merge of two clones' writes can part them.
func (t *Task) linkObstacles() []Obstacle {
	differ := t.LateFiles()
	if t.Work != nil {
		differ = append(differ, slices.DeleteFunc(t.Work.changedPaths(), t.Files().Cover)...)
	}
	if len(differ) == 0 {
		return nil
	}
	return []Obstacle{{
		Kind: WhyChange, Reason: fmt.Sprintf("these files were linked or unlinked since task %d was handed off: %s", t.ID, List(differ)),
		Fix: verbFor(t, InProgress),
	}}
}

// judgedWork returns the change that a task's verdict and evidence must name.
func (t *Task) judgedWork() *Work {
	if t.Status == Done {
		return t.LastWork()
	}
	return t.Work
}

func (t *Task) gateObstacles() []Obstacle {
	if t.Waived() {
		return nil
	}
	return gateObstacles(RecordRef{TaskRecord, int64(t.ID)}, t.AllGates(), t.Evidence, t.judgedWork())
}

func gateObstacles(owner RecordRef, gates []Gate, evidence []Evidence, work *Work) (found []Obstacle) {
	for i, g := range gates {
		o := Obstacle{Kind: WhyGate, Fix: proveHint(string(owner.Kind), owner.ID, i, g), gate: g, result: resultOf(latest(evidence, g), work)}
		switch o.result {
		case GatePassed:
			continue
		case GateFailed:
			o.Reason = fmt.Sprintf("the last run of %s's gate %q failed", owner, gist(g.Spec))
		case GateStale:
			o.Reason = fmt.Sprintf("the evidence for %s's gate %q is stale: it is about another change", owner, gist(g.Spec))
		default:
			o.Reason = fmt.Sprintf("%s's gate %q has not passed", owner, gist(g.Spec))
		}
		found = append(found, o)
	}
	return found
}

func (t *Task) changelogObstacles(plan *Plan) []Obstacle {
	if !plan.Strict() || t.Role != Developer || t.Changelog != "" {
		return nil
	}
	return []Obstacle{{
		Kind: WhyGate, Reason: fmt.Sprintf("task %d is in a strict plan, and has no changelog line", t.ID),
		Fix: fmt.Sprintf(`stint task update %d --changelog "fixed: TEXT"`, t.ID),
	}}
}

func (t *Task) reviewObstacles(plan *Plan) []Obstacle {
	needed := plan.Review != ReviewNone && (t.Role == Developer || t.Work.HasFiles())
	if approval := t.approval(); !needed || approval != nil && !t.wroteIt(approval.By) {
		return nil
	}
	return []Obstacle{t.awaitedReview()}
}

func (t *Task) awaitedReview() Obstacle {
	return Obstacle{
		Kind: WhyReview, Reason: fmt.Sprintf("someone other than %s must approve it", cmp.Or(List(t.authors()), "its holder")),
		Fix: t.ApproveCommand(),
	}
}

// ApproveCommand returns the command that approves the change that the task has now, and no other.
func (t *Task) ApproveCommand() string {
	if t.Work == nil || !t.Frozen() {
		return fmt.Sprintf("stint task approve %d", t.ID)
	}
	return fmt.Sprintf("stint task approve %d --commit %.12s", t.ID, t.Work.Commit)
}

// approval returns the verdict that accepted the task's present change, or nil.
func (t *Task) approval() *Review {
	if !slices.ContainsFunc(t.Reviews, func(r Review) bool { return r.By == t.ReviewedBy && r.Verdict == Approved }) {
		return nil
	}
	last, work := &t.Reviews[len(t.Reviews)-1], t.judgedWork()
	named := work == nil || last.Commit == work.Commit || last.Commit == "" && (work.format1() || t.Work == nil)
	if last.Verdict != Approved || !named {
		return nil
	}
	return last
}

// Waived reports whether a person approved the task's present change without its gates.
func (t *Task) Waived() bool {
	approval := t.approval()
	return approval != nil && approval.Waiver != ""
}

// authors lists who may have had a hand in the task's work, and so cannot approve it: its
// holder, and if it has a change, whoever has ever held the task or handed it off.
func (t *Task) authors() []string {
	names := []string{t.ClaimedBy}
	if t.Work != nil {
		names = slices.Concat(names, []string{t.HandedOffBy}, t.Helpers, t.Fenced)
	}
	return without(sortedSet(names), "")
}

func (t *Task) wroteIt(actor string) bool { return slices.Contains(t.authors(), actor) }
