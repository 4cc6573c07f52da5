package record

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
)

// DropClaim takes a task from its holder, and fences the holder.
func (t *Task) DropClaim() {
	if t.ClaimedBy != "" {
		t.Fenced = lists.SortedSet(append(t.Fenced, t.ClaimedBy))
	}
	t.ClaimedBy, t.ClaimToken, t.ClaimedAt, t.HeartbeatAt = "", "", nil, nil
	if t.Status == InProgress {
		t.Status = Todo
	}
}

// lifecycle lists every edge between a task's statuses, and the command that
// takes it. The first edge from each status is the way forward.
var lifecycle = []struct {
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
	for _, e := range lifecycle {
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
