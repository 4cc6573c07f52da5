package record

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/remedy"
)

// An Edge leads from any of some statuses to another.
type Edge[S ~string] struct {
	From []S
	To   S
}

// A Lifecycle lists every change of status that one kind of record may make. Each
// is made by the record's MoveTo, and docs/reference/records.md is checked against these tables.
//
// A record gets a status in three other ways, which are not steps in its life: it is
// imported with one, an undo puts back an earlier one, and a merge chooses between two.
type Lifecycle[S ~string] []Edge[S]

// TaskLifecycle is the lifecycle of a task.
var TaskLifecycle = Lifecycle[TaskStatus]{
	{[]TaskStatus{Todo}, InProgress},                               // claim
	{[]TaskStatus{InProgress}, Todo},                               // release, reclaim
	{[]TaskStatus{InProgress}, InReview},                           // hand off
	{[]TaskStatus{InReview}, Done},                                 // approve
	{[]TaskStatus{InReview}, InProgress},                           // reject
	{[]TaskStatus{Todo, InProgress}, Done},                         // finish without a review, or by a landing
	{[]TaskStatus{Todo, InProgress, InReview}, Blocked},            // block, or reject past the cap
	{[]TaskStatus{Blocked}, Todo},                                  // unblock
	{[]TaskStatus{Blocked}, InProgress},                            // unblock, with a holder
	{[]TaskStatus{Blocked}, Done},                                  // approve past the cap
	{[]TaskStatus{Todo, InProgress, InReview, Blocked}, Abandoned}, // abandon
	{[]TaskStatus{Done, Abandoned}, Todo},                          // reopen, or change the requirement
	{[]TaskStatus{Done}, InReview},                                 // a sync voids the approval
	{[]TaskStatus{Done}, InProgress},                               // the same, if there was no review
}

// PhaseLifecycle is the lifecycle of a phase that needs a review. One that needs none may be given any status.
var PhaseLifecycle = Lifecycle[PhaseStatus]{
	{[]PhaseStatus{PhaseTodo}, PhaseInProgress},                // the first claim
	{[]PhaseStatus{PhaseTodo, PhaseInProgress}, PhaseInReview}, // the rollup, submit
	{[]PhaseStatus{PhaseInReview}, PhaseDone},                  // approve
	{[]PhaseStatus{PhaseInProgress}, PhaseDone},                // approve past the cap
	{[]PhaseStatus{PhaseInReview, PhaseDone}, PhaseInProgress}, // reject, or a task is added or reopened
	{[]PhaseStatus{PhaseDone}, PhaseInReview},                  // its acceptance or gates change
}

// PlanLifecycle is the lifecycle of a plan.
var PlanLifecycle = Lifecycle[PlanStatus]{
	{[]PlanStatus{PlanDraft, PlanRejected}, PlanInReview},                              // submit
	{[]PlanStatus{PlanInReview}, PlanApproved},                                         // every perspective approves
	{[]PlanStatus{PlanInReview}, PlanRejected},                                         // one rejects
	{[]PlanStatus{PlanRejected}, PlanDraft},                                            // amend
	{[]PlanStatus{PlanDraft, PlanInReview, PlanRejected, PlanApproved}, PlanArchived},  // the rollup, close, archive
	{[]PlanStatus{PlanDraft, PlanInReview, PlanRejected, PlanApproved}, PlanAbandoned}, // abandon
	{[]PlanStatus{PlanArchived}, PlanApproved},                                         // a task is added or reopened
}

// Has reports whether an edge leads from one status to another.
func (l Lifecycle[S]) Has(from, to S) bool {
	return slices.ContainsFunc(l, func(e Edge[S]) bool { return e.To == to && slices.Contains(e.From, from) })
}

// MoveTo changes a task's status along an edge.
func (t *Task) MoveTo(to TaskStatus) error {
	if !TaskLifecycle.Has(t.Status, to) {
		return ErrNoEdge(t, to)
	}
	t.Status = to
	t.ClosedAt = nil
	if to != Abandoned {
		t.DuplicateOf = 0
	}
	if to != Blocked {
		t.Capped = false
		t.Question = 0
	}
	return nil
}

// MoveTo changes a phase's status along an edge.
func (p *Phase) MoveTo(to PhaseStatus) error {
	if p.NeedsReview() && !PhaseLifecycle.Has(p.Status, to) {
		return Invalid.Errorf("phase %d is %s, and cannot become %s", p.ID, p.Status, to)
	}
	p.Status = to
	return nil
}

// MoveTo changes a plan's status along an edge.
func (p *Plan) MoveTo(to PlanStatus) error {
	if !PlanLifecycle.Has(p.Status, to) {
		return Invalid.Errorf("plan %s is %s, and cannot become %s", p.Slug, p.Status, to)
	}
	p.Status = to
	return nil
}

// DropClaim takes a task from its holder, and fences the holder. A task in progress returns to todo.
func (t *Task) DropClaim() {
	if t.ClaimedBy != "" {
		t.Fenced = lists.SortedSet(append(t.Fenced, t.ClaimedBy))
	}
	t.ClaimedBy = ""
	t.ClaimedByAgent = false
	t.ClaimToken = ""
	t.ClaimedAt = nil
	t.HeartbeatAt = nil
	if t.Status == InProgress {
		_ = t.MoveTo(Todo) // that edge exists
	}
}

// NextStep returns the step that moves a task on from where it stands.
func (t *Task) NextStep() remedy.Remedy {
	if t.Status == Blocked && !t.Held() {
		return VerbFor(t, Todo)
	}
	return VerbFor(t, Done)
}

// VerbFor returns the step that takes a task to a status. If no single step
// does, it returns the one that takes the task forward.
func VerbFor(t *Task, to TaskStatus) remedy.Remedy {
	switch {
	case t.Capped && to != Abandoned:
		return RaiseCap(t)
	case t.Status == Done || t.Status == Abandoned:
		return remedy.ReopenTask(t.ID)
	case to == Abandoned, to == Blocked && t.Status != Blocked, to == Todo && t.Status == Blocked:
		return remedy.SetTaskStatus(t.ID, string(to))
	case t.Status == Blocked:
		return remedy.SetTaskStatus(t.ID, string(InProgress))
	case t.Status == InReview && to == InProgress:
		return remedy.RejectTask(t.ID)
	case t.Status == InReview:
		return t.ApproveCommand()
	case t.Status == InProgress && to == Todo:
		return remedy.ReleaseTask(t.ID)
	case t.Status == InProgress:
		return remedy.SetTaskStatus(t.ID, string(InReview))
	}
	return remedy.ClaimTask(t.ID)
}

// ErrNoEdge returns the error for a change of status that a command cannot make.
func ErrNoEdge(t *Task, to TaskStatus) error {
	step := VerbFor(t, to)
	return Invalid.Errorf("task %d is %s, and this command cannot move it to %s; the next step is: %s",
		t.ID, t.Status, to, step).WithRemedy(step)
}

// Step returns the step that takes a plan towards approval, or else shows it.
func (p PlanRow) Step() remedy.Remedy {
	switch p.Status {
	case PlanDraft:
		return remedy.SubmitPlan(p.Slug)
	case PlanRejected:
		return remedy.AmendPlan(p.Slug)
	case PlanInReview:
		return remedy.ListPlanReviews(p.Slug)
	default:
		return remedy.ShowPlan(p.Slug)
	}
}

// AwaitsGate reports whether a plan with this status has yet to be approved.
func AwaitsGate(s PlanStatus) bool { return s != PlanApproved && !s.Ended() }
