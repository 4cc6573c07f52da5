package attention

import (
	"cmp"
	"fmt"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/query"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/schedule"
)

func (s *survey) tasks() error {
	for row := range s.ActiveTasks() {
		if plan, _ := s.LookupPlan(row.PlanID); plan.Status.Ended() {
			continue
		}
		if err := s.task(row); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) task(row record.TaskRow) error {
	plan, err := s.Plan(row.PlanID)
	if err != nil {
		return err
	}
	count := func(kind Kind, describe func(*record.Task, *record.Plan) (Concern, error)) error {
		return s.count(kind, func() (Concern, error) {
			t, err := s.Task(row.ID)
			if err != nil {
				return Concern{}, err
			}
			return describe(t, plan)
		})
	}
	led := s.led(plan, row.PhaseID)
	switch {
	case row.Capped:
		return count(CappedReview, s.cappedTask)
	case row.Status == record.Blocked && !s.explained[row.ID]:
		return count(BlockedTask, s.blockedTask)
	case schedule.IsStale(s.View, &row, record.ClaimTTL) && (!led || !row.HasAttempts): // a run takes back its own
		return count(StaleClaim, staleTask)
	case row.Status == record.InReview:
		if reviewed, err := s.runReviews(row, led); reviewed || err != nil {
			return err
		}
		return count(AwaitedReview, s.taskInReview)
	}
	return nil
}

// runReviews reports whether a run will give the verdict on a task. One that has a single task leads no plan.
func (s *survey) runReviews(row record.TaskRow, led bool) (bool, error) {
	if !led && !row.HasAttempts {
		return false, nil
	}
	t, err := s.Task(row.ID)
	if err != nil {
		return false, err
	}
	if atWork(t.Attempts) && !record.Lapsed(t.HeartbeatAt, s.Now()) {
		return true, nil
	}
	obstacles, err := s.approvalObstacles(t)
	return led && !gaveNothing(t.Attempts) && s.runSettles(obstacles), err
}

func (s *survey) approvalObstacles(t *record.Task) ([]record.Obstacle, error) {
	obstacles, err := judge.Task(s.View, t)
	return judge.ApartFrom(obstacles, record.WhyReview), err
}

func aboutTask(t *record.Task) Concern {
	return Concern{
		PlanID: t.PlanID, PhaseID: t.PhaseID, TaskID: t.ID, Title: t.Title, Agent: t.ClaimedBy, Since: t.UpdatedAt,
	}
}

func (s *survey) taskInReview(t *record.Task, plan *record.Plan) (Concern, error) {
	c, reject := aboutTask(t), t.RejectCommand()
	obstacles, err := s.approvalObstacles(t)
	switch {
	case len(obstacles) > 0:
		s.explain(&c, obstacles, reject)
	case workflow.CheckApprover(t, plan, s.actor, workflow.Approval{}) != nil:
		c.Detail = "it is your own, so " + judge.AwaitedReview(t).Reason
		c.offer(remedy.ExplainTask(t.ID), reject)
	default:
		c.offer(t.ApproveCommand(), reject)
	}
	if t.Work.HasFiles() {
		c.offer(remedy.DiffTask(t.ID))
	}
	return c, err
}

func (s *survey) cappedTask(t *record.Task, plan *record.Plan) (Concern, error) {
	c := aboutTask(t)
	c.Detail = "rejected " + text.Count(t.ReviewRound, "time")
	c.offer(record.RaiseCap(t))
	obstacles, err := s.approvalObstacles(t)
	if len(obstacles) == 0 && workflow.CheckApprover(t, plan, s.actor, workflow.Approval{}) == nil {
		c.offer(t.ApproveCommand())
	}
	return c, err
}

func (s *survey) blockedTask(t *record.Task, _ *record.Plan) (Concern, error) {
	c := aboutTask(t)
	blocked, err := judge.BlockedObstacle(s.View, t)
	if blocked.NoteID != 0 {
		c.Detail = blocked.Reason
	}
	c.offer(blocked.Fix)
	return c, err
}

func staleTask(t *record.Task, _ *record.Plan) (Concern, error) {
	c := aboutTask(t)
	c.Detail = "its holder has gone silent"
	c.Since = *cmp.Or(t.HeartbeatAt, &t.UpdatedAt)
	c.offer(remedy.ForceRelease(t.ID))
	return c, nil
}

// stranded finds the tasks that can never start, since they wait for an abandoned one.
func (s *survey) stranded() error {
	if s.TaskCounts().Abandoned == 0 {
		return nil
	}
	abandoned, err := query.Compile(s.View, "status:abandoned", func() string { return s.actor })
	if err != nil {
		return err
	}
	seen := map[record.TaskID]bool{}
	for dep := range abandoned.Rows(0) {
		for _, row := range s.TaskRows(s.Dependents(dep.ID)) {
			plan, _ := s.LookupPlan(row.PlanID)
			if seen[row.ID] || row.Status != record.Todo || plan.Status.Ended() || judge.Satisfies(&dep, &row) {
				continue
			}
			seen[row.ID] = true
			s.add(StrandedTask, Concern{
				PlanID: row.PlanID, PhaseID: row.PhaseID, TaskID: row.ID, Title: row.Title,
				Detail: fmt.Sprintf("it waits for task %d, which was abandoned: %s", dep.ID, record.Gist(dep.Title)),
				Next:   remedy.RemoveDependency(row.ID, dep.ID),
			})
		}
	}
	return nil
}
