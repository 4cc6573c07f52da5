// Package attention finds what will not move until a person acts, and the steps that settle it.
// The judge says what stands in the way, so no step is offered that it would refuse.
//
// It changes nothing. It finds concerns in the index, and reads the records of those that it shows.
package attention

import (
	"slices"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// Kind says why something needs a person.
type Kind string

// The kinds of concern.
const (
	SyncConflict  Kind = "conflict"
	Question      Kind = "question"
	CappedReview  Kind = "capped"
	OpenBlocker   Kind = "blocker"
	BlockedTask   Kind = "blocked"
	StrandedTask  Kind = "stranded" // it waits for one that was abandoned
	StaleClaim    Kind = "stale"
	RejectedPlan  Kind = "rejected"
	AwaitedReview Kind = "review"
	MajorIssue    Kind = "issue"
	DraftPlan     Kind = "draft"
	IdlePhase     Kind = "phase" // its tasks are finished, and it is neither in review nor done
	UnlandedPhase Kind = "land"
	UnmergedPull  Kind = "pull"
	UnclosedPlan  Kind = "close"
	UnsentWrites  Kind = "unpublished"
)

// kinds lists them, the gravest first.
func kinds() []Kind {
	return []Kind{
		SyncConflict, Question, CappedReview, OpenBlocker, BlockedTask, StrandedTask, StaleClaim, RejectedPlan,
		AwaitedReview, MajorIssue, DraftPlan, IdlePhase, UnlandedPhase, UnmergedPull, UnclosedPlan, UnsentWrites,
	}
}

// A Concern is one thing that will not move by itself. It is about the most
// specific of its task, its phase and its plan.
type Concern struct {
	PlanID  record.PlanID  `json:"plan_id,omitempty"`
	PhaseID record.PhaseID `json:"phase_id,omitempty"`
	TaskID  record.TaskID  `json:"task_id,omitempty"`
	// NoteID and Perspective tell apart the concerns of one record.
	NoteID      record.NoteID `json:"note_id,omitempty"`
	Perspective string        `json:"perspective,omitempty"`

	Title  string    `json:"title"`
	Detail string    `json:"detail,omitempty"`
	URL    string    `json:"url,omitempty"`
	Agent  string    `json:"agent,omitempty"`
	Since  time.Time `json:"since,omitzero"`
	// Next is a step that deals with it, and Others are those that a person may choose instead.
	Next   remedy.Remedy   `json:"next"`
	Others []remedy.Remedy `json:"others,omitempty"`
}

// offer adds the steps that a concern does not have yet. The first of all is its next one.
func (c *Concern) offer(steps ...remedy.Remedy) {
	for _, step := range steps {
		switch {
		case c.Next.IsZero():
			c.Next = step
		case step != c.Next && !slices.Contains(c.Others, step):
			c.Others = append(c.Others, step)
		}
	}
}

// A Group is the first concerns of one kind, and how many there are.
type Group struct {
	Kind     Kind      `json:"kind"`
	Total    int       `json:"total"`
	Concerns []Concern `json:"concerns"`
}

// List says what needs a person, the gravest kind first, with at most limit of each kind unless that is zero.
// The steps are those open to the actor. It leaves out the plans that were given up, and what a live run will do.
func List(v *workflow.View, actor string, limit int) ([]Group, error) {
	s := survey{View: v, actor: actor, limit: limit, explained: map[record.TaskID]bool{}}
	for _, kind := range kinds() {
		s.groups = append(s.groups, Group{Kind: kind})
	}
	// The issues come before the tasks, which they may explain.
	for _, look := range []func() error{s.conflicts, s.plans, s.issues, s.tasks, s.stranded, s.unpublished} {
		if err := look(); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(s.groups, func(g Group) bool { return g.Total == 0 }), nil
}

type survey struct {
	*workflow.View
	actor  string
	limit  int
	groups []Group
	// explained holds the tasks with an open blocker, which says more than that they are blocked.
	explained map[record.TaskID]bool
}

// count counts a concern, and describes it if there is room.
func (s *survey) count(kind Kind, describe func() (Concern, error)) error {
	group := &s.groups[slices.IndexFunc(s.groups, func(g Group) bool { return g.Kind == kind })]
	group.Total++
	if s.limit > 0 && group.Total > s.limit {
		return nil
	}
	c, err := describe()
	group.Concerns = append(group.Concerns, c)
	return err
}

// add is count for a concern that is described already.
func (s *survey) add(kind Kind, c Concern) {
	_ = s.count(kind, func() (Concern, error) { return c, nil }) // only describing can fail
}

// matters reports whether a plan may still need somebody. A completed one may, since its work lands afterwards.
func matters(plan record.PlanRow) bool {
	return !plan.Status.Ended() || plan.Outcome == record.Completed
}
