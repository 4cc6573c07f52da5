package workflow_test

import (
	"maps"
	"slices"
	"time"

	"github.com/stint/stint/workflow/record"
)

// A model is the rules as docs/reference/records.md states them, on plain maps. It shares
// only the names of statuses and codes with the real ones.
//
// A method that can be refused returns the codes that would be right, and changes
// the model only if there are none.
type model struct {
	Plans  map[record.PlanID]*modelPlan
	Phases map[record.PhaseID]*modelPhase
	Tasks  map[record.TaskID]*modelTask
	Issues map[record.NoteID]*modelIssue

	now      time.Time
	lastTask record.TaskID
}

type modelPlan struct {
	Status record.PlanStatus

	solo, gated bool
}

type modelPhase struct {
	Status record.PhaseStatus
	Deps   []record.PhaseID

	plan       record.PlanID
	reviewed   bool
	rejections int
}

type modelTask struct {
	Phase  record.PhaseID
	Status record.TaskStatus
	Holder string
	Deps   []record.TaskID

	role            record.Role
	fenced          map[string]bool
	beat            time.Time
	cap, rejections int
	capped          bool
}

type modelIssue struct {
	Task     record.TaskID
	Severity record.Severity
}

type refusals []record.Code

func when(condition bool, code record.Code) refusals {
	if condition {
		return refusals{code}
	}
	return nil
}

// unless applies a change if nothing refuses it.
func unless(change func(), reasons ...refusals) refusals {
	all := slices.Concat(reasons...)
	if len(all) == 0 {
		change()
	}
	return all
}

func (t *modelTask) finished() bool { return t.Status == record.Done || t.Status == record.Abandoned }

func (t *modelTask) held() bool { return t.Holder != "" && !t.finished() }

func (t *modelTask) free() {
	t.fenced[t.Holder], t.Holder = true, ""
	if t.Status != record.Blocked {
		t.Status = record.Todo
	}
}

func (m *model) planOf(t *modelTask) *modelPlan { return m.Plans[m.Phases[t.Phase].plan] }

func (m *model) anyTask(want func(record.TaskID, *modelTask) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(m.Tasks)), func(id record.TaskID) bool { return want(id, m.Tasks[id]) })
}

func (m *model) unfinished(phase record.PhaseID) bool {
	return m.anyTask(func(_ record.TaskID, t *modelTask) bool { return t.Phase == phase && !t.finished() })
}

func (m *model) open(severity record.Severity, on func(record.TaskID) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(m.Issues)), func(i *modelIssue) bool { return i.Severity == severity && on(i.Task) })
}

func (m *model) blocked(phase record.PhaseID) bool {
	return m.open(record.Blocker, func(id record.TaskID) bool { return m.Tasks[id].Phase == phase })
}

func (m *model) waits(t *modelTask) bool {
	return slices.ContainsFunc(t.Deps, func(id record.TaskID) bool {
		return m.Tasks[id].Status != record.Done && (m.Tasks[id].Status != record.InReview || t.role != record.Tester)
	}) || slices.ContainsFunc(m.Phases[t.Phase].Deps, func(id record.PhaseID) bool { return m.Phases[id].Status != record.PhaseDone || m.unfinished(id) })
}

func (m *model) ready() (ids []record.TaskID) {
	for _, id := range slices.Sorted(maps.Keys(m.Tasks)) {
		if t := m.Tasks[id]; t.Status == record.Todo && m.planOf(t).Status == record.PlanApproved && !m.waits(t) {
			ids = append(ids, id)
		}
	}
	return ids
}

// deadlocked plays the work through, and reports whether some could never be done.
func (m *model) deadlocked() bool {
	tasks, phases := maps.Clone(m.Tasks), maps.Clone(m.Phases)
	phaseWaits := func(id record.PhaseID) bool {
		return slices.ContainsFunc(m.Phases[id].Deps, func(dep record.PhaseID) bool { return phases[dep] != nil })
	}
	for left := -1; left != len(tasks)+len(phases); {
		left = len(tasks) + len(phases)
		maps.DeleteFunc(tasks, func(_ record.TaskID, t *modelTask) bool {
			return !phaseWaits(t.Phase) && !slices.ContainsFunc(t.Deps, func(dep record.TaskID) bool { return tasks[dep] != nil })
		})
		maps.DeleteFunc(phases, func(id record.PhaseID, _ *modelPhase) bool {
			return !phaseWaits(id) && !m.anyTask(func(task record.TaskID, t *modelTask) bool { return t.Phase == id && tasks[task] != nil })
		})
	}
	return len(tasks)+len(phases) > 0
}

// rewire sets a list of dependencies, unless that closes a cycle.
func rewire[ID record.TaskID | record.PhaseID](m *model, deps *[]ID, on ID) refusals {
	old := *deps
	if *deps = slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(old), on)))); m.deadlocked() {
		*deps = old
		return refusals{record.Invalid}
	}
	return nil
}

func (m *model) submitPlan(p *modelPlan) refusals {
	return unless(func() {
		if p.Status = record.PlanInReview; !p.gated {
			p.Status = record.PlanApproved
		}
	}, when(p.Status != record.PlanDraft && p.Status != record.PlanRejected, record.Invalid))
}

func (m *model) judgePlan(p *modelPlan, verdict record.PlanStatus) refusals {
	return unless(func() { p.Status = verdict }, when(p.Status != record.PlanInReview, record.Invalid))
}

func (m *model) createTask(t *modelTask) refusals {
	id := m.lastTask + 1
	t.Status, t.fenced, m.Tasks[id] = record.Todo, map[string]bool{}, t
	if m.deadlocked() {
		delete(m.Tasks, id)
		return refusals{record.Invalid}
	}
	m.lastTask = id
	m.makeRoom(t, true)
	return nil
}

// makeRoom is for a task that is new, or else reopened.
func (m *model) makeRoom(t *modelTask, isNew bool) {
	if plan := m.planOf(t); plan.Status == record.PlanArchived {
		plan.Status = record.PlanApproved
	}
	if phase := m.Phases[t.Phase]; phase.Status != record.PhaseTodo && (isNew || phase.reviewed) {
		phase.Status = record.PhaseInProgress
	}
}

func (m *model) deleteTask(id record.TaskID) {
	defer m.rollUp(m.Tasks[id].Phase)
	delete(m.Tasks, id)
	maps.DeleteFunc(m.Issues, func(_ record.NoteID, i *modelIssue) bool { return i.Task == id })
	for _, t := range m.Tasks {
		t.Deps = slices.DeleteFunc(t.Deps, func(dep record.TaskID) bool { return dep == id })
	}
}

func (m *model) removeDep(t *modelTask, on record.TaskID) refusals {
	at := slices.Index(t.Deps, on)
	return unless(func() { t.Deps = slices.Delete(t.Deps, at, at+1) }, when(at < 0, record.NotFound))
}

func (m *model) unclaimable(t *modelTask) refusals {
	return slices.Concat(when(t.Status != record.Todo, record.Conflict), when(m.planOf(t).Status != record.PlanApproved, record.PlanNotApproved), when(m.waits(t), record.Invalid))
}

func (m *model) claim(t *modelTask, agent string) refusals {
	return unless(func() {
		t.Status, t.Holder, t.fenced[agent], t.beat = record.InProgress, agent, false, m.now
		if phase := m.Phases[t.Phase]; phase.Status == record.PhaseTodo {
			phase.Status = record.PhaseInProgress
		}
	}, m.unclaimable(t))
}

func (t *modelTask) notHolder(agent string) refusals {
	return slices.Concat(when(t.fenced[agent] || t.held() && t.Holder != agent, record.Conflict), when(!t.held(), record.Invalid))
}

func (m *model) release(t *modelTask, agent string) refusals {
	return unless(t.free, t.notHolder(agent), when(t.Status == record.InReview, record.Invalid))
}

func (m *model) heartbeat(t *modelTask, agent string) refusals {
	return unless(func() { t.beat = m.now }, t.notHolder(agent))
}

func (m *model) reclaim(ttl time.Duration) {
	for _, t := range m.Tasks {
		if t.Status == record.InProgress && m.now.Sub(t.beat) > ttl {
			t.free()
		}
	}
}

func (m *model) handOff(t *modelTask, agent string) refusals {
	return unless(func() { t.Status = record.InReview }, when(t.fenced[agent], record.Conflict), when(t.Status != record.InProgress, record.Invalid))
}

func (m *model) stop(t *modelTask, to record.TaskStatus, agent string) refusals {
	return unless(func() { t.Status, t.capped = to, t.capped && to == record.Blocked }, when(t.held() && t.fenced[agent], record.Conflict), when(t.finished(), record.Invalid))
}

func (m *model) unblock(t *modelTask, agent string) refusals {
	return unless(func() {
		if t.Status, t.beat = record.Todo, m.now; t.Holder != "" {
			t.Status = record.InProgress
		}
	}, when(t.held() && t.fenced[agent], record.Conflict), when(t.Status != record.Blocked || t.capped, record.Invalid))
}

func (m *model) reject(t *modelTask) refusals {
	return unless(func() {
		t.rejections++
		if t.Status, t.beat, t.capped = record.InProgress, m.now, t.cap > 0 && t.rejections > t.cap; t.capped {
			t.Status = record.Blocked
		}
	}, when(t.Status != record.InReview, record.Invalid))
}

func (m *model) majorOpen(id record.TaskID) refusals {
	return when(m.open(record.Major, func(on record.TaskID) bool { return on == id }), record.Invalid)
}

func (m *model) approve(id record.TaskID, agent string) refusals {
	t := m.Tasks[id]
	return unless(func() { m.finish(t) }, when(t.Status != record.InReview && !t.capped || t.Holder == agent, record.Invalid), m.majorOpen(id))
}

func (m *model) done(id record.TaskID, agent string) refusals {
	t := m.Tasks[id]
	start := when(t.fenced[agent] || t.Holder != agent, record.Conflict)
	if t.Status == record.Todo {
		start = m.unclaimable(t)
	}
	return unless(func() {
		m.claim(t, agent)
		m.finish(t)
	}, when(!m.planOf(t).solo || t.finished() || t.Status == record.Blocked, record.Invalid), start, m.majorOpen(id))
}

func (m *model) finish(t *modelTask) {
	t.Status, t.capped = record.Done, false
	m.rollUp(t.Phase)
}

func (m *model) rollUp(id record.PhaseID) {
	if m.unfinished(id) || !m.anyTask(func(_ record.TaskID, t *modelTask) bool { return t.Phase == id && t.Status == record.Done }) {
		return
	}
	phase := m.Phases[id]
	if phase.Status != record.PhaseDone && !m.blocked(id) {
		if phase.Status = record.PhaseDone; phase.reviewed {
			phase.Status = record.PhaseInReview
		}
	}
	m.rollUpPlan(phase.plan)
}

func (m *model) rollUpPlan(plan record.PlanID) {
	for id, phase := range m.Phases {
		if phase.plan == plan && (phase.Status != record.PhaseDone || m.unfinished(id) || m.blocked(id)) {
			return
		}
	}
	if m.Plans[plan].Status == record.PlanApproved {
		m.Plans[plan].Status = record.PlanArchived
	}
}

func (m *model) reopen(t *modelTask) refusals {
	return unless(func() {
		t.free()
		m.makeRoom(t, false)
	}, when(!t.finished(), record.Invalid))
}

func (m *model) resolve(id record.NoteID) {
	issue := m.Issues[id]
	if delete(m.Issues, id); issue.Severity == record.Blocker {
		m.rollUp(m.Tasks[issue.Task].Phase)
	}
}

func (m *model) notReviewable(id record.PhaseID) refusals {
	return when(m.unfinished(id) || m.blocked(id), record.Invalid)
}

func (m *model) submitPhase(id record.PhaseID) refusals {
	p := m.Phases[id]
	return unless(func() { p.Status = record.PhaseInReview }, when(!p.reviewed || p.Status == record.PhaseInReview || p.Status == record.PhaseDone, record.Invalid), m.notReviewable(id))
}

func (m *model) approvePhase(id record.PhaseID) refusals {
	p := m.Phases[id]
	return unless(func() {
		p.Status = record.PhaseDone
		m.rollUpPlan(p.plan)
	}, when(p.Status != record.PhaseInReview, record.Invalid), m.notReviewable(id))
}

func (m *model) rejectPhase(p *modelPhase) refusals {
	return unless(func() { p.Status, p.rejections = record.PhaseInProgress, p.rejections+1 }, when(p.Status != record.PhaseInReview, record.Invalid))
}
