package insight

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/replica"
	"github.com/stint/stint/workflow/schedule"
)

// ConcernKind says why something needs a person.
type ConcernKind string

// The kinds of concern.
const (
	SyncConflict  ConcernKind = "conflict"
	CappedReview  ConcernKind = "capped"
	OpenBlocker   ConcernKind = "blocker"
	BlockedTask   ConcernKind = "blocked"
	StaleClaim    ConcernKind = "stale"
	RejectedPlan  ConcernKind = "rejected"
	AwaitedReview ConcernKind = "review"
	UnsentWrites  ConcernKind = "unpublished"
)

// A Concern is one thing that will not move by itself. It is about the most
// specific of its task, its phase and its plan.
type Concern struct {
	PlanID  record.PlanID  `json:"plan_id,omitempty"`
	PhaseID record.PhaseID `json:"phase_id,omitempty"`
	TaskID  record.TaskID  `json:"task_id,omitempty"`
	Title   string         `json:"title"`
	Detail  string         `json:"detail,omitempty"`
	Agent   string         `json:"agent,omitempty"`
	Since   time.Time      `json:"since,omitzero"`
	// Next is a step that deals with it.
	Next remedy.Remedy `json:"next"`
}

// A ConcernGroup is the first concerns of one kind, and how many there are.
type ConcernGroup struct {
	Kind     ConcernKind `json:"kind"`
	Total    int         `json:"total"`
	Concerns []Concern   `json:"concerns"`
}

// Attention lists what needs a person, the gravest kind first, with at most
// limit of each kind. Plans that have ended need nobody.
func Attention(v *workflow.View, limit int) ([]ConcernGroup, error) {
	s := survey{View: v, limit: limit, explained: map[record.TaskID]bool{}}
	for _, kind := range []ConcernKind{SyncConflict, CappedReview, OpenBlocker, BlockedTask, StaleClaim, RejectedPlan,
		AwaitedReview, UnsentWrites} {
		s.groups = append(s.groups, ConcernGroup{Kind: kind})
	}
	s.plans()
	s.issues()
	s.tasks()
	s.conflicts()
	s.unpublished()
	return slices.DeleteFunc(s.groups, func(g ConcernGroup) bool { return g.Total == 0 }), s.err
}

// A survey finds concerns in the catalog, and reads the records of only those that it shows.
type survey struct {
	*workflow.View
	limit  int
	groups []ConcernGroup
	// explained holds the tasks with an open blocker, which says more than that they are blocked.
	explained map[record.TaskID]bool
	err       error
}

func (s *survey) group(kind ConcernKind) *ConcernGroup {
	return &s.groups[slices.IndexFunc(s.groups, func(g ConcernGroup) bool { return g.Kind == kind })]
}

// noteConcern counts a concern, and describes it if there is room.
func noteConcern[ID, R any](s *survey, kind ConcernKind, id ID, load func(ID) (R, error), describe func(R) Concern) {
	group := s.group(kind)
	group.Total++
	if s.limit > 0 && group.Total > s.limit {
		return
	}
	loaded, err := load(id)
	if err != nil {
		s.fail(err)
		return
	}
	group.Concerns = append(group.Concerns, describe(loaded))
}

// fail keeps the first error.
func (s *survey) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *survey) live(id record.PlanID) bool {
	plan, _ := s.LookupPlan(id)
	return !plan.Status.Ended()
}

func (s *survey) plans() {
	for plan := range s.Plans() {
		switch {
		case plan.Status.Ended():
			continue
		case plan.Status == record.PlanInReview:
			noteConcern(s, AwaitedReview, plan.ID, s.Plan, planConcern)
		case plan.Status == record.PlanRejected:
			noteConcern(s, RejectedPlan, plan.ID, s.Plan, planConcern)
		}
		for phase := range s.Phases(plan.ID) {
			if phase.Capped {
				noteConcern(s, CappedReview, phase.ID, s.Phase, phaseConcern)
			} else if phase.Status == record.PhaseInReview {
				noteConcern(s, AwaitedReview, phase.ID, s.Phase, phaseConcern)
			}
		}
	}
}

func (s *survey) issues() {
	for issue := range s.IssueRows(true) {
		if task, _ := s.LookupTask(issue.Task); issue.Severity == record.Blocker && s.live(task.PlanID) {
			s.explained[task.ID] = true
			noteConcern(s, OpenBlocker, issue.ID, s.Note, func(n *record.Note) Concern { return issueConcern(n, task) })
		}
	}
}

func (s *survey) tasks() {
	for _, row := range schedule.StaleClaims(s.View, record.ClaimTTL) {
		if s.live(row.PlanID) {
			noteConcern(s, StaleClaim, row.ID, s.Task, taskConcern)
		}
	}
	for row := range s.ActiveTasks() {
		switch {
		case !s.live(row.PlanID):
		case row.Capped:
			noteConcern(s, CappedReview, row.ID, s.Task, taskConcern)
		case row.Status == record.Blocked && !s.explained[row.ID]:
			noteConcern(s, BlockedTask, row.ID, s.Task, taskConcern)
		case row.Status == record.InReview:
			noteConcern(s, AwaitedReview, row.ID, s.Task, taskConcern)
		}
	}
}

func (s *survey) conflicts() {
	for id := range s.ConflictIDs() {
		noteConcern(s, SyncConflict, id, s.Note, func(n *record.Note) Concern {
			task, _ := s.LookupTask(n.TaskID)
			c := issueConcern(n, task)
			c.Title = cmp.Or(task.Title, n.Conflict.Record)
			c.Detail = record.Gist(n.Conflict.Message)
			if n.Conflict.Lost != "" {
				c.Next = remedy.Advice("stint note show %d has the version that gave way; then %s", n.ID, c.Next)
			}
			return c
		})
	}
}

// unpublished is one concern, however many writes wait. A clone that only pulls is not meant to publish.
func (s *survey) unpublished() {
	state, err := replica.SyncStateOf(workflow.Over(state.StoreOf(s.View)))
	if err != nil {
		s.fail(err)
		return
	}
	if state == nil || !state.Shared || state.Unpublished == 0 {
		return
	}
	c := Concern{Title: fmt.Sprintf("Writes that %s lacks: %d", state.Remote, state.Unpublished), Next: remedy.Sync()}
	if state.LastSync != nil {
		c.Since = *state.LastSync
	}
	group := s.group(UnsentWrites)
	group.Total = 1
	group.Concerns = []Concern{c}
}

func planConcern(p *record.Plan) Concern {
	c := Concern{PlanID: p.ID, Title: p.Title, Since: p.UpdatedAt, Next: remedy.ListPlanReviews(p.Slug)}
	var pending []string
	for _, row := range p.Matrix() {
		if row.Verdict == record.Rejected {
			c.Agent = row.By
			c.Detail = row.Perspective + ": " + record.Gist(row.Body)
			c.Next = remedy.AmendPlan(p.Slug)
			return c
		}
		if row.Verdict == record.Pending {
			pending = append(pending, row.Perspective)
		}
	}
	c.Detail = "Waits for " + record.List(pending)
	return c
}

func phaseConcern(p *record.Phase) Concern {
	c := Concern{PlanID: p.PlanID, PhaseID: p.ID, Title: p.Title, Since: p.UpdatedAt, Next: remedy.ApprovePhase(p.ID)}
	if p.Capped() {
		c.Detail = fmt.Sprintf("Rejected %d times", p.ReviewRound)
		c.Next = remedy.ChoosePhaseCap(p.ID)
	}
	return c
}

func taskConcern(t *record.Task) Concern {
	c := Concern{
		PlanID:  t.PlanID,
		PhaseID: t.PhaseID,
		TaskID:  t.ID,
		Title:   t.Title,
		Agent:   t.ClaimedBy,
		Since:   t.UpdatedAt,
		Next:    t.NextStep(),
	}
	switch {
	case t.Capped:
		c.Detail = fmt.Sprintf("Rejected %d times", t.ReviewRound)
		c.Next = remedy.ChooseTaskCap(t.ID)
	case t.Status == record.InProgress:
		c.Since = *cmp.Or(t.HeartbeatAt, &t.UpdatedAt)
		c.Next = remedy.ForceRelease(t.ID)
	}
	return c
}

func issueConcern(n *record.Note, task record.TaskRow) Concern {
	return Concern{
		PlanID: task.PlanID, PhaseID: task.PhaseID, TaskID: task.ID, Title: task.Title,
		Detail: record.Gist(n.Body), Agent: n.Author, Since: n.CreatedAt, Next: remedy.ResolveIssue(n.ID),
	}
}
