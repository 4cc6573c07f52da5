package record

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
)

// An Edge leads from any of some statuses to another.
type Edge[S ~string] struct {
	From []S
	To   S
}

// A Lifecycle lists every change of status that one kind of record may make. Each
// is made by the record's MoveTo, and docs/concepts.md is checked against these tables.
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
	if to != Blocked {
		t.Capped = false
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
	t.ClaimedBy, t.ClaimToken, t.ClaimedAt, t.HeartbeatAt = "", "", nil, nil
	if t.Status == InProgress {
		_ = t.MoveTo(Todo) // that edge exists
	}
}

// verbs lists every edge between a task's statuses, and the command that
// takes it. The first edge from each status is the way forward.
var verbs = []struct {
	from []TaskStatus
	to   TaskStatus
	verb string
}{
	{[]TaskStatus{Todo}, InProgress, "claim %d"},
	{[]TaskStatus{InProgress}, InReview, "update %d --status review"},
	{[]TaskStatus{InProgress}, Todo, "release %d"},
	{[]TaskStatus{InReview}, Done, "approve %d"},
	{[]TaskStatus{InReview}, InProgress, "reject %d --body TEXT"},
	{[]TaskStatus{Done, Abandoned}, Todo, "reopen %d --body TEXT"},
	{[]TaskStatus{Todo, InProgress, InReview}, Blocked, "update %d --status blocked"},
	{[]TaskStatus{Blocked}, InProgress, "update %d --status in_progress"},
	{[]TaskStatus{Blocked}, Todo, "update %d --status todo"},
	{[]TaskStatus{Todo, InProgress, InReview, Blocked}, Abandoned, "update %d --status abandoned"},
}

// VerbFor returns the command that takes a task to a status, or else the one
// that takes it a step forward.
func VerbFor(t *Task, to TaskStatus) string {
	if t.Capped && to != Abandoned {
		return RaiseCap(t)
	}
	if t.Status == InReview && to != InProgress && to != Blocked && to != Abandoned {
		return t.ApproveCommand()
	}
	step := ""
	for _, e := range verbs {
		if slices.Contains(e.from, t.Status) && (e.to == to || step == "") {
			step = "stint task " + fmt.Sprintf(e.verb, t.ID)
		}
	}
	return step
}

func ErrNoEdge(t *Task, to TaskStatus) error {
	verb := VerbFor(t, to)
	return Invalid.Errorf("task %d is %s, and this command cannot move it to %s; the next step is: %s", t.ID, t.Status, to, verb).WithHint("%s", verb)
}

// Step returns the command that takes a plan a step towards approval, or that shows it.
func (p PlanRow) Step() string {
	switch p.Status {
	case PlanDraft:
		return "stint plan submit " + p.Slug
	case PlanRejected:
		return "stint plan amend " + p.Slug + " --reason TEXT"
	case PlanInReview:
		return "stint plan review-list " + p.Slug
	default:
		return "stint plan show " + p.Slug
	}
}

func AwaitsGate(s PlanStatus) bool { return s != PlanApproved && !s.Ended() }
