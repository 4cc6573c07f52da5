package steps

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// These bound the work of one reading, which a run does after every event.
const (
	mostReady = 1000
	mostStuck = 20
)

// Read takes the state of a scope from a snapshot. trees lists the tasks that have a tree to clean up.
func Read(v *workflow.View, scope Scope, trees []record.TaskID) (State, error) {
	plan, err := v.Plan(scope.Plan)
	if err != nil {
		return State{}, err
	}
	r := reader{View: v, readiness: judge.NewReadiness(v)}
	r.State = State{Now: v.Now(), Scope: scope, Plan: plan}
	if err := r.readBounds(); err != nil {
		return State{}, err
	}
	if err := r.readDecision(); err != nil {
		return State{}, err
	}
	if err := r.readTasks(trees); err != nil {
		return State{}, err
	}
	r.readQueue()
	err = r.readPhases()
	return r.State, err
}

// Trees lists the tasks of a scope that has says have a tree.
func Trees(v *workflow.View, scope Scope, has func(*record.Task) bool) (ids []record.TaskID, _ error) {
	for row := range v.Tasks(record.TaskFilter{Plan: scope.Plan}) {
		if !scope.has(&row) {
			continue
		}
		t, err := v.Task(row.ID)
		if err != nil {
			return nil, err
		}
		if has(t) {
			ids = append(ids, t.ID)
		}
	}
	return ids, nil
}

type reader struct {
	*workflow.View
	State
	readiness *judge.Readiness
	// phases lists those that the run has work in, or is nil if it has all of the plan's.
	phases []record.PhaseID
}

func (r *reader) coversPhase(id record.PhaseID) bool {
	return r.phases == nil || slices.Contains(r.phases, id)
}

func (r *reader) covers(row *record.TaskRow) bool {
	return r.Scope.has(row) && r.coversPhase(row.PhaseID)
}

// readBounds finds the phases that the run has work in, and counts its tasks.
func (r *reader) readBounds() error {
	switch lead := r.State.Plan.Lead; {
	case r.Scope.Task != 0:
		row, err := r.TaskRow(r.Scope.Task)
		if err != nil {
			return err
		}
		r.phases = []record.PhaseID{row.PhaseID}
		r.Counts.Step(row.Status, 1)
	case lead != nil && lead.Phases != nil:
		r.phases = lead.Phases
		for _, id := range r.phases {
			r.Counts.Add(r.PhaseCounts(id))
		}
	default:
		r.Counts = r.PlanCounts(r.Scope.Plan, "")
	}
	return nil
}

func (r *reader) readDecision() error {
	for _, id := range slices.Backward(r.NoteIDs(0)) {
		n, err := r.Note(id)
		if err != nil {
			return err
		}
		if n.AppliesTo(r.Scope.Plan) && !OfAnyRun(n.Author) {
			r.DecidedAt = n.CreatedAt
			break
		}
	}
	return nil
}

// readDependencies notes what keeps the holder of a task from going on.
func (r *reader) readDependencies(t *Task, row *record.TaskRow) {
	for _, dep := range r.TaskRows(row.DependsOn) {
		t.Unmet = t.Unmet || !judge.Satisfies(&dep, row)
		if !r.covers(&dep) && len(r.IssueIDs(record.IssueFilter{Open: true, Task: dep.ID, Severity: record.Major})) > 0 {
			t.FlawedOutside = dep.ID
		}
	}
}

func (r *reader) readTasks(trees []record.TaskID) error {
	ids := slices.Clone(trees)
	for row := range r.ActiveTasks() {
		plan, _ := r.LookupPlan(row.PlanID)
		if r.covers(&row) {
			ids = append(ids, row.ID)
		} else if row.Held() && len(row.Scope) > 0 && !plan.Status.Ended() {
			r.Rivals = append(r.Rivals, row)
		}
	}
	open, err := r.Issues(record.IssueFilter{Open: true, Plan: r.Scope.Plan, Task: r.Scope.Task})
	if err != nil {
		return err
	}
	issues := map[record.TaskID][]*record.Note{}
	for _, n := range open {
		ids = append(ids, n.TaskID)
		issues[n.TaskID] = append(issues[n.TaskID], n)
	}
	for _, row := range r.TaskRows(lists.SortedSet(ids)) {
		t := Task{Issues: issues[row.ID], HasTree: row.Status.Finished() && slices.Contains(trees, row.ID)}
		if t.Task, err = r.Task(row.ID); err != nil {
			return err
		}
		switch t.Status {
		case record.InReview:
			if t.Obstacles, err = judge.Task(r.View, t.Task); err != nil {
				return err
			}
		case record.InProgress:
			r.readDependencies(&t, &row)
		default:
		}
		r.State.Tasks = append(r.State.Tasks, t)
	}
	return nil
}

func (r *reader) readQueue() {
	if r.State.Plan.Status != record.PlanApproved {
		return
	}
	for row := range r.Queue([]record.PlanRow{r.State.Plan.Row()}, "") {
		if !r.covers(&row) || row.Role == record.Committer { // a landing finishes those
			continue
		}
		ready := true
		for wait := range r.readiness.Waits(&row) {
			ready = false
			if need, stuck := r.beyondReach(row.ID, wait); stuck {
				r.stuck(need)
			}
		}
		if ready && r.IsPerson(row.Assignee) {
			ready = false
			r.stuck(Need{
				Subject{TaskID: row.ID}, fmt.Sprintf("task %d is assigned to %s, and its phase lands with it", row.ID, row.Assignee),
				remedy.Advice("finish it, or stint task update %d with --assignee '' or another --phase", row.ID),
			})
		}
		if ready {
			r.Ready = append(r.Ready, row)
		}
		if len(r.Ready) == mostReady {
			return
		}
	}
}

func (r *reader) stuck(need Need) {
	if len(r.Stuck) < mostStuck {
		r.Stuck = append(r.Stuck, need)
	}
}

// beyondReach reports whether a task waits for something that the run's own work will not bring about.
func (r *reader) beyondReach(id record.TaskID, wait judge.Wait) (Need, bool) {
	need := func(fix remedy.Remedy, format string, args ...any) (Need, bool) {
		return Need{Subject{TaskID: id}, fmt.Sprintf("task %d ", id) + fmt.Sprintf(format, args...), fix}, true
	}
	other, _ := r.LookupTask(wait.Task)
	phase, _ := r.LookupPhase(wait.Phase)
	switch {
	case wait.Kind == record.WhyDeferred:
		return need(remedy.ClearDeferral(id), "is deferred")
	case other.Status == record.Abandoned:
		return need(remedy.RemoveDependency(id, other.ID), "waits for task %d, which was abandoned", other.ID)
	case wait.Task != 0 && !r.covers(&other):
		return need(remedy.ExplainTask(id), "waits for task %d, which is not part of this run", other.ID)
	case wait.Kind == record.WhyCapped:
		return need(remedy.ChoosePhaseCap(phase.ID), "waits for phase %d, which was rejected too often", phase.ID)
	case wait.Phase != 0 && (phase.PlanID != r.Scope.Plan || r.Scope.Task != 0):
		return need(remedy.ExplainTask(id), "waits for phase %d, which is not part of this run", phase.ID)
	}
	return Need{}, false
}

func (r *reader) readPhases() error {
	for _, row := range lists.Collect(r.View.Phases(r.Scope.Plan)) {
		if !r.coversPhase(row.ID) {
			continue
		}
		if err := r.readPhase(row); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readPhase(row record.PhaseRow) (err error) {
	if row.IsSprint() && r.PhaseCounts(row.ID).Total() == 0 && r.Counts.Unfinished() > 0 { // it may yet get tasks
		return nil
	}
	var p Phase
	for task := range r.TasksIn(row.ID) {
		switch {
		case !r.covers(&task):
		case task.Status.Finished():
			p.Unlanded = p.Unlanded || task.Status == record.Done && task.HasChange
		case task.Role == record.Committer:
			p.Committer = task.ID
		default:
			return nil
		}
	}
	if settled := row.Status == record.PhaseDone || r.Scope.Task != 0; settled && !p.Unlanded && p.Committer == 0 {
		return nil
	}
	if p.Phase, err = r.Phase(row.ID); err != nil {
		return err
	}
	work, err := judge.PhaseWorkOf(r.View, row.ID)
	if r.Scope.Task != 0 && !p.NeedsReview() {
		work, err = judge.TaskWorkOf(r.View, r.Scope.Task)
	}
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(work.Outside, func(t *record.Task) bool { return t.Work != nil }); at >= 0 {
		p.Awaits = work.Outside[at].PhaseID
	}
	p.Obstacles, err = judge.WorkObstacles(r.View, work)
	r.State.Phases = append(r.State.Phases, p)
	return err
}
