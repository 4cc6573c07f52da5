package insight

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/schedule"
)

// A Why is what stands between a task and done.
type Why struct {
	Task record.TaskLine `json:"task"`
	// Ready is set if the task is among those that [schedule.Ready] lists.
	Ready bool `json:"ready"`
	// Obstacles come in the order in which the task meets them. A done task has none.
	Obstacles []record.Obstacle `json:"obstacles"`
	// Landing is what keeps the change of a done task from landing.
	Landing []record.Obstacle `json:"landing,omitempty"`
	// StartWith lists the tasks that it waits for, however indirectly, and that wait for nothing themselves.
	// The nearest come first.
	StartWith []record.TaskLine `json:"start_with"`
	// Next is the step for the first obstacle.
	Next remedy.Remedy `json:"next"`
}

// Explain says what stands between a task and done.
func Explain(v *workflow.View, id record.TaskID) (Why, error) {
	t, err := v.Task(id)
	if err != nil {
		return Why{}, err
	}
	row := t.Row()
	why := Why{Task: row.TaskLine}
	plan, err := v.Plan(t.PlanID)
	if err != nil {
		return why, err
	}
	if t.Status == record.Done {
		return whyUnlanded(v, t, why)
	}
	e := explainer{View: v, task: t, plan: plan}
	if err := e.stopped(); err != nil {
		return why, err
	}
	if !t.Held() && t.Status != record.InReview {
		readiness := judge.NewReadiness(v)
		if err := e.start(readiness, row); err != nil {
			return why, err
		}
		why.Ready = readiness.Ready(&row)
		why.StartWith = firstToDo(v, readiness, row)
	}
	e.work()
	if err := e.finish(); err != nil {
		return why, err
	}
	why.Obstacles = e.found
	if len(e.found) > 0 {
		why.Next = e.found[0].Fix
	}
	return why, nil
}

func whyUnlanded(v *workflow.View, t *record.Task, why Why) (_ Why, err error) {
	if !t.Unlanded() {
		return why, nil
	}
	why.Landing, err = judge.LandingObstacles(v, t.PhaseID)
	why.Next = remedy.LandPhase(t.PhaseID)
	if len(why.Landing) > 0 {
		why.Next = why.Landing[0].Fix
	}
	return why, err
}

type explainer struct {
	*workflow.View
	task  *record.Task
	plan  *record.Plan
	found []record.Obstacle
}

func (e *explainer) add(o record.Obstacle, format string, args ...any) {
	o.Reason = fmt.Sprintf(format, args...)
	e.found = append(e.found, o)
}

// addRefusal tells an obstacle in the words of the rule that would refuse.
func (e *explainer) addRefusal(kind record.ObstacleKind, err error) {
	if refusal, refused := errors.AsType[*record.Error](err); refused {
		e.add(record.Obstacle{Kind: kind, Fix: record.RemedyOf(refusal)}, "%s", refusal.Message)
	}
}

// stopped explains a task that someone has taken out of the flow.
func (e *explainer) stopped() error {
	switch t := e.task; {
	case t.Capped:
		e.addRefusal(record.WhyCapped, record.ErrCapped(t))
	case t.Status == record.Abandoned:
		e.add(record.Obstacle{Kind: record.WhyAbandoned, Fix: t.NextStep()}, "it was abandoned")
	case t.Status == record.Blocked:
		blocked, err := judge.BlockedObstacle(e.View, t)
		e.found = append(e.found, blocked)
		return err
	}
	return nil
}

// start puts into words what keeps a task from being given out.
func (e *explainer) start(readiness *judge.Readiness, row record.TaskRow) error {
	waits := slices.Collect(readiness.Waits(&row))
	unmet := dependenciesAmong(waits)
	shown := 0
	for _, wait := range waits {
		switch wait.Kind {
		case record.WhyPlan:
			e.addRefusal(wait.Kind, judge.ErrPlanNotApproved(e.plan.Row()))
		case record.WhyCapped:
			e.addRefusal(wait.Kind, judge.CheckNotCapped(e.View, wait.Phase))
		case record.WhyDependency:
			shown++
			if shown <= judge.MostExplained {
				e.dependency(wait.Task)
			} else if shown == len(unmet) {
				e.add(record.Obstacle{Kind: wait.Kind, Fix: remedy.ShowTask(row.ID)}, "it waits for %d more tasks",
					shown-judge.MostExplained)
			}
		case record.WhyPhase:
			if err := e.phaseDependency(wait.Phase); err != nil {
				return err
			}
		case record.WhyDeferred:
			e.add(record.Obstacle{Kind: wait.Kind, Fix: remedy.ClearDeferral(row.ID)}, "it is deferred until %s",
				e.task.DeferUntil.Format(time.RFC3339))
		case record.WhyLock:
			rival, _ := e.LookupTask(wait.Task)
			e.add(record.Obstacle{Kind: wait.Kind, TaskID: rival.ID, Fix: remedy.ExplainTask(rival.ID)},
				"%s holds task %d, which shares the lock %s",
				rival.ClaimedBy, rival.ID, record.List(record.SharedLocks(&row, &rival)))
		}
	}
	return nil
}

func dependenciesAmong(waits []judge.Wait) (tasks []record.TaskID) {
	for _, wait := range waits {
		if wait.Kind == record.WhyDependency {
			tasks = append(tasks, wait.Task)
		}
	}
	return tasks
}

func (e *explainer) dependency(id record.TaskID) {
	dep, _ := e.LookupTask(id)
	fix := remedy.ExplainTask(dep.ID)
	standing := string(dep.Status)
	if dep.Status == record.Abandoned {
		fix = remedy.RemoveDependency(e.task.ID, dep.ID)
	} else if dep.Held() {
		standing += ", " + dep.ClaimedBy
	}
	e.add(record.Obstacle{Kind: record.WhyDependency, TaskID: dep.ID, Fix: fix}, "it waits for task %d (%s): %s",
		dep.ID, standing, record.Gist(dep.Title))
}

func (e *explainer) phaseDependency(id record.PhaseID) error {
	phase, err := e.Phase(id)
	if err != nil {
		return err
	}
	fix := remedy.ShowPhase(id)
	if len(e.Lagging(id)) == 0 {
		fix = judge.PhaseStep(e.View, phase)
	}
	e.add(record.Obstacle{Kind: record.WhyPhase, PhaseID: id, Fix: fix},
		"its phase waits for phase %d (%s, %d unfinished): %s",
		id, phase.Status, e.PhaseCounts(id).Unfinished(), record.Gist(phase.Title))
	return nil
}

// work explains who has yet to do it.
func (e *explainer) work() {
	t, row := e.task, e.task.Row()
	handOff := remedy.SetTaskStatus(t.ID, string(record.InReview))
	if e.plan.Review == record.ReviewNone {
		handOff = remedy.FinishTask(t.ID)
	}
	switch {
	case t.Status == record.InReview || t.Capped:
	case !t.Held():
		e.add(record.Obstacle{Kind: record.WhyUnclaimed, Fix: remedy.ClaimTask(t.ID)}, "nobody has claimed it")
	case schedule.IsStale(e.View, &row, record.ClaimTTL):
		e.add(record.Obstacle{Kind: record.WhyStale, Fix: remedy.ReclaimTasks()},
			"%s holds it, and has been silent for %s", t.ClaimedBy, e.Now().Sub(row.HeartbeatAt()).Round(time.Minute))
	default:
		e.add(record.Obstacle{Kind: record.WhyWorking, Fix: handOff}, "%s holds it, and has not finished", t.ClaimedBy)
	}
}

// finish adds what the judge finds.
func (e *explainer) finish() error {
	t := *e.task
	if !t.Frozen() { // its next hand-off will make the change
		t.Work = nil
		t.Links = nil
	}
	obstacles, err := judge.Task(e.View, &t)
	e.found = append(e.found, judge.ApartFrom(obstacles, record.WhyReview)...)
	if !t.Capped && (e.plan.Review != record.ReviewNone || t.Status == record.InReview) {
		e.found = append(e.found, judge.AwaitedReview(&t))
	}
	return err
}

// firstToDo follows what a task waits for, to the tasks that wait for nothing themselves.
func firstToDo(v *workflow.View, readiness *judge.Readiness, task record.TaskRow) (ends []record.TaskLine) {
	seenTasks := map[record.TaskID]bool{task.ID: true}
	seenPhases := map[record.PhaseID]bool{}
	for queue := []record.TaskRow{task}; len(queue) > 0 && len(ends) < judge.MostExplained; queue = queue[1:] {
		row := queue[0]
		waits := slices.DeleteFunc(slices.Collect(readiness.Waits(&row)), func(wait judge.Wait) bool {
			return wait.Kind != record.WhyDependency && wait.Kind != record.WhyPhase
		})
		if row.ID != task.ID && (len(waits) == 0 || row.Status != record.Todo) {
			ends = append(ends, row.TaskLine)
			continue
		}
		next := v.TaskRows(dependenciesAmong(waits))
		for _, wait := range waits {
			if wait.Kind == record.WhyPhase && !seenPhases[wait.Phase] {
				seenPhases[wait.Phase] = true
				next = append(next,
					slices.DeleteFunc(slices.Collect(v.TasksIn(wait.Phase)), func(r record.TaskRow) bool {
						return r.Status.Finished()
					})...)
			}
		}
		for _, dep := range next {
			if !seenTasks[dep.ID] {
				seenTasks[dep.ID] = true
				queue = append(queue, dep)
			}
		}
	}
	return ends
}
