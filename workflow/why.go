package workflow

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// mostExplained bounds each list in a [Why].
const mostExplained = 20

// A Why is what stands between a task and done.
type Why struct {
	Task TaskLine `json:"task"`
	// Ready is set if the task is among those that [View.Ready] lists.
	Ready bool `json:"ready"`
	// Obstacles come in the order in which the task meets them. A done task has none.
	Obstacles []Obstacle `json:"obstacles"`
	// Landing is what keeps the change of a done task from landing.
	Landing []Obstacle `json:"landing,omitempty"`
	// StartWith lists the far ends of its chains of dependencies, the nearest first.
	StartWith []TaskLine `json:"start_with"`
	// Next is the command for the first obstacle.
	Next string `json:"next"`
}

// ObstacleKind says what an [Obstacle] is.
type ObstacleKind string

// The kinds of obstacle.
const (
	WhyAbandoned  ObstacleKind = "abandoned"
	WhyBlocked    ObstacleKind = "blocked"
	WhyCapped     ObstacleKind = "capped"
	WhyPlan       ObstacleKind = "plan_not_approved"
	WhyDependency ObstacleKind = "dependency"
	WhyPhase      ObstacleKind = "phase_dependency"
	WhyDeferred   ObstacleKind = "deferred"
	WhyLock       ObstacleKind = "lock"
	WhyUnclaimed  ObstacleKind = "unclaimed"
	WhyStale      ObstacleKind = "stale_claim"
	WhyWorking    ObstacleKind = "in_progress"
	WhyIssue      ObstacleKind = "issue"
	WhyChange     ObstacleKind = "change"
	WhyGate       ObstacleKind = "gate"
	WhyReview     ObstacleKind = "review"
)

// Why explains what stands between a task and done.
func (v *View) Why(id TaskID) (Why, error) {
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
	if t.Status == Done {
		return v.whyUnlanded(t, why)
	}
	e := explainer{View: v, task: t, plan: plan}
	if err := e.stopped(); err != nil {
		return why, err
	}
	if !t.Held() && t.Status != InReview {
		if err := e.start(row); err != nil {
			return why, err
		}
		why.Ready = t.Status == Todo && plan.Status == PlanApproved && v.scheduler(TaskFilter{}).ready(&row)
		why.StartWith = v.farEnds(row)
	}
	e.work()
	if err := e.finish(); err != nil {
		return why, err
	}
	if why.Obstacles = e.found; len(e.found) > 0 {
		why.Next = e.found[0].Fix
	}
	return why, nil
}

func (v *View) whyUnlanded(t *Task, why Why) (_ Why, err error) {
	if !t.Unlanded() {
		return why, nil
	}
	why.Landing, err = v.LandingObstacles(t.PhaseID)
	why.Next = fmt.Sprintf("stint phase land %d", t.PhaseID)
	if len(why.Landing) > 0 {
		why.Next = why.Landing[0].Fix
	}
	return why, err
}

type explainer struct {
	*View
	task  *Task
	plan  *Plan
	found []Obstacle
}

func (e *explainer) add(o Obstacle, format string, args ...any) {
	o.Reason = fmt.Sprintf(format, args...)
	e.found = append(e.found, o)
}

// addRefusal tells an obstacle in the words of the rule that would refuse.
func (e *explainer) addRefusal(kind ObstacleKind, err error) {
	if refusal, refused := errors.AsType[*Error](err); refused {
		e.add(Obstacle{Kind: kind, Fix: refusal.Hint}, "%s", refusal.Message)
	}
}

// stopped explains a task that someone has taken out of the flow.
func (e *explainer) stopped() error {
	switch t := e.task; {
	case t.Capped:
		e.addRefusal(WhyCapped, errCapped(t))
	case t.Status == Abandoned:
		e.add(Obstacle{Kind: WhyAbandoned, Fix: verbFor(t, Todo)}, "it was abandoned")
	case t.Status == Blocked:
		blocked, reason := Obstacle{Kind: WhyBlocked, Fix: verbFor(t, Todo)}, "it is marked as blocked"
		if t.Held() {
			blocked.Fix = verbFor(t, InProgress)
		}
		notes, _, err := e.Notes(t.ID, mostExplained)
		if err != nil {
			return err
		}
		for _, n := range slices.Backward(notes) {
			if n.Kind == BlockerNote && n.ResolvedAt == nil {
				blocked.NoteID, reason = n.ID, reason+": "+gist(n.Body)
				break
			}
		}
		e.add(blocked, "%s", reason)
	}
	return nil
}

// start explains what keeps a task from being given out.
func (e *explainer) start(row TaskRow) error {
	if e.plan.Status != PlanApproved {
		e.addRefusal(WhyPlan, errPlanNotApproved(e.plan.Row()))
	}
	e.addRefusal(WhyCapped, e.checkNotCapped(row.PhaseID))
	e.dependencies(row)
	for _, id := range e.UnmetPhases(row.PhaseID) {
		phase, err := e.Phase(id)
		if err != nil {
			return err
		}
		fix := fmt.Sprintf("stint phase show %d", id)
		if len(e.Lagging(id)) == 0 {
			fix = e.phaseStep(phase)
		}
		e.add(Obstacle{Kind: WhyPhase, PhaseID: id, Fix: fix},
			"its phase waits for phase %d (%s, %d unfinished): %s", id, phase.Status, e.PhaseCounts(id).Unfinished(), gist(phase.Title))
	}
	if until := e.task.DeferUntil; until != nil && until.After(e.now) {
		e.add(Obstacle{Kind: WhyDeferred, Fix: fmt.Sprintf(`stint task update %d --defer-until ""`, row.ID)}, "it is deferred until %s", until.Format(time.RFC3339))
	}
	if rival, taken := e.LockHolder(row); taken {
		e.add(Obstacle{Kind: WhyLock, TaskID: rival.ID, Fix: fmt.Sprintf("stint task why %d", rival.ID)},
			"%s holds task %d, which shares the lock %s", rival.ClaimedBy, rival.ID, List(sharedLocks(&row, &rival)))
	}
	return nil
}

func (e *explainer) dependencies(row TaskRow) {
	unmet := e.UnmetDeps(row)
	for _, dep := range unmet[:min(len(unmet), mostExplained)] {
		fix, state := fmt.Sprintf("stint task why %d", dep.ID), string(dep.Status)
		if dep.Status == Abandoned {
			fix = fmt.Sprintf("stint task dep remove %d --on %d", row.ID, dep.ID)
		} else if dep.Held() {
			state += ", " + dep.ClaimedBy
		}
		e.add(Obstacle{Kind: WhyDependency, TaskID: dep.ID, Fix: fix}, "it waits for task %d (%s): %s", dep.ID, state, gist(dep.Title))
	}
	if more := len(unmet) - mostExplained; more > 0 {
		e.add(Obstacle{Kind: WhyDependency, Fix: fmt.Sprintf("stint task show %d --bare", row.ID)}, "it waits for %d more tasks", more)
	}
}

// work explains who has yet to do it.
func (e *explainer) work() {
	t, row := e.task, e.task.Row()
	handOff := verbFor(&Task{ID: t.ID, Status: InProgress}, InReview)
	if e.plan.Review == ReviewNone {
		handOff = fmt.Sprintf("stint task done %d", t.ID)
	}
	switch {
	case t.Status == InReview || t.Capped:
	case !t.Held():
		e.add(Obstacle{Kind: WhyUnclaimed, Fix: verbFor(&Task{ID: t.ID, Status: Todo}, InProgress)}, "nobody has claimed it")
	case e.stale(&row, DefaultTTL):
		e.add(Obstacle{Kind: WhyStale, Fix: "stint task reclaim"}, "%s holds it, and has been silent for %s", t.ClaimedBy, e.now.Sub(row.HeartbeatAt()).Round(time.Minute))
	default:
		e.add(Obstacle{Kind: WhyWorking, Fix: handOff}, "%s holds it, and has not finished", t.ClaimedBy)
	}
}

// finish adds what the judge finds.
func (e *explainer) finish() error {
	t := *e.task
	if !t.Frozen() { // its next hand-off will make the change
		t.Work, t.Links = nil, nil
	}
	obstacles, err := e.judge(&t)
	e.found = append(e.found, apartFrom(obstacles, WhyReview)...)
	if !t.Capped && (e.plan.Review != ReviewNone || t.Status == InReview) {
		e.found = append(e.found, t.awaitedReview())
	}
	return err
}

// farEnds follows what a task waits for, to the tasks that wait for nothing themselves.
func (v *View) farEnds(task TaskRow) (ends []TaskLine) {
	seen, queue := map[node]bool{{task: task.ID}: true}, []TaskRow{task}
	first := func(n node) bool {
		defer func() { seen[n] = true }()
		return !seen[n]
	}
	for ; len(queue) > 0 && len(ends) < mostExplained; queue = queue[1:] {
		row := queue[0]
		deps, phases := v.UnmetDeps(row), v.UnmetPhases(row.PhaseID)
		if waits := len(deps)+len(phases) > 0; !waits || row.ID != task.ID && row.Status != Todo {
			if row.ID != task.ID {
				ends = append(ends, row.TaskLine)
			}
			continue
		}
		for _, id := range phases {
			if first(node{phase: id}) {
				deps = append(deps, slices.DeleteFunc(collect(v.catalog.tasksOf(id)), func(r TaskRow) bool { return r.Status.Finished() })...)
			}
		}
		queue = append(queue, slices.DeleteFunc(deps, func(dep TaskRow) bool { return !first(node{task: dep.ID}) })...)
	}
	return ends
}
