package workflow

import (
	"maps"
	"slices"
	"time"
)

// A model is the rules as docs/concepts.md states them, on plain maps. It shares
// only the names of statuses and codes with the real ones.
//
// A method that can be refused returns the codes that would be right, and changes
// the model only if there are none.
type model struct {
	Plans  map[PlanID]*modelPlan
	Phases map[PhaseID]*modelPhase
	Tasks  map[TaskID]*modelTask
	Issues map[NoteID]*modelIssue

	now      time.Time
	lastTask TaskID
}

type modelPlan struct {
	Status PlanStatus

	solo, gated bool
}

type modelPhase struct {
	Status PhaseStatus
	Deps   []PhaseID

	plan       PlanID
	reviewed   bool
	rejections int
}

type modelTask struct {
	Phase  PhaseID
	Status TaskStatus
	Holder string
	Deps   []TaskID

	role            Role
	fenced          map[string]bool
	beat            time.Time
	cap, rejections int
	capped          bool
}

type modelIssue struct {
	Task     TaskID
	Severity Severity
}

type refusals []Code

func when(condition bool, code Code) refusals {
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

func (t *modelTask) finished() bool { return t.Status == Done || t.Status == Abandoned }
func (t *modelTask) held() bool     { return t.Holder != "" && !t.finished() }

func (t *modelTask) free() {
	t.fenced[t.Holder], t.Holder = true, ""
	if t.Status != Blocked {
		t.Status = Todo
	}
}

func (m *model) planOf(t *modelTask) *modelPlan { return m.Plans[m.Phases[t.Phase].plan] }

func (m *model) anyTask(want func(TaskID, *modelTask) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(m.Tasks)), func(id TaskID) bool { return want(id, m.Tasks[id]) })
}

func (m *model) unfinished(phase PhaseID) bool {
	return m.anyTask(func(_ TaskID, t *modelTask) bool { return t.Phase == phase && !t.finished() })
}

func (m *model) open(severity Severity, on func(TaskID) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(m.Issues)), func(i *modelIssue) bool { return i.Severity == severity && on(i.Task) })
}

func (m *model) blocked(phase PhaseID) bool {
	return m.open(Blocker, func(id TaskID) bool { return m.Tasks[id].Phase == phase })
}

func (m *model) waits(t *modelTask) bool {
	return slices.ContainsFunc(t.Deps, func(id TaskID) bool {
		return m.Tasks[id].Status != Done && (m.Tasks[id].Status != InReview || t.role != Tester)
	}) || slices.ContainsFunc(m.Phases[t.Phase].Deps, func(id PhaseID) bool { return m.Phases[id].Status != PhaseDone || m.unfinished(id) })
}

func (m *model) ready() (ids []TaskID) {
	for _, id := range slices.Sorted(maps.Keys(m.Tasks)) {
		if t := m.Tasks[id]; t.Status == Todo && m.planOf(t).Status == PlanApproved && !m.waits(t) {
			ids = append(ids, id)
		}
	}
	return ids
}

// deadlocked plays the work through, and reports whether some could never be done.
func (m *model) deadlocked() bool {
	tasks, phases := maps.Clone(m.Tasks), maps.Clone(m.Phases)
	phaseWaits := func(id PhaseID) bool {
		return slices.ContainsFunc(m.Phases[id].Deps, func(dep PhaseID) bool { return phases[dep] != nil })
	}
	for left := -1; left != len(tasks)+len(phases); {
		left = len(tasks) + len(phases)
		maps.DeleteFunc(tasks, func(_ TaskID, t *modelTask) bool {
			return !phaseWaits(t.Phase) && !slices.ContainsFunc(t.Deps, func(dep TaskID) bool { return tasks[dep] != nil })
		})
		maps.DeleteFunc(phases, func(id PhaseID, _ *modelPhase) bool {
			return !phaseWaits(id) && !m.anyTask(func(task TaskID, t *modelTask) bool { return t.Phase == id && tasks[task] != nil })
		})
	}
	return len(tasks)+len(phases) > 0
}

// rewire sets a list of dependencies, unless that closes a cycle.
func rewire[ID TaskID | PhaseID](m *model, deps *[]ID, on ID) refusals {
	old := *deps
	if *deps = slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(old), on)))); m.deadlocked() {
		*deps = old
		return refusals{Invalid}
	}
	return nil
}

func (m *model) submitPlan(p *modelPlan) refusals {
	return unless(func() {
		if p.Status = PlanInReview; !p.gated {
			p.Status = PlanApproved
		}
	}, when(p.Status != PlanDraft && p.Status != PlanRejected, Invalid))
}

func (m *model) judgePlan(p *modelPlan, verdict PlanStatus) refusals {
	return unless(func() { p.Status = verdict }, when(p.Status != PlanInReview, Invalid))
}

func (m *model) createTask(t *modelTask) refusals {
	id := m.lastTask + 1
	t.Status, t.fenced, m.Tasks[id] = Todo, map[string]bool{}, t
	if m.deadlocked() {
		delete(m.Tasks, id)
		return refusals{Invalid}
	}
	m.lastTask = id
	m.makeRoom(t, true)
	return nil
}

// makeRoom is for a task that is new, or else reopened.
func (m *model) makeRoom(t *modelTask, isNew bool) {
	if plan := m.planOf(t); plan.Status == PlanArchived {
		plan.Status = PlanApproved
	}
	if phase := m.Phases[t.Phase]; phase.Status != PhaseTodo && (isNew || phase.reviewed) {
		phase.Status = PhaseInProgress
	}
}

func (m *model) deleteTask(id TaskID) {
	defer m.rollUp(m.Tasks[id].Phase)
	delete(m.Tasks, id)
	maps.DeleteFunc(m.Issues, func(_ NoteID, i *modelIssue) bool { return i.Task == id })
	for _, t := range m.Tasks {
		t.Deps = slices.DeleteFunc(t.Deps, func(dep TaskID) bool { return dep == id })
	}
}

func (m *model) removeDep(t *modelTask, on TaskID) refusals {
	at := slices.Index(t.Deps, on)
	return unless(func() { t.Deps = slices.Delete(t.Deps, at, at+1) }, when(at < 0, NotFound))
}

func (m *model) unclaimable(t *modelTask) refusals {
	return slices.Concat(when(t.Status != Todo, Conflict), when(m.planOf(t).Status != PlanApproved, PlanNotApproved), when(m.waits(t), Invalid))
}

func (m *model) claim(t *modelTask, agent string) refusals {
	return unless(func() {
		t.Status, t.Holder, t.fenced[agent], t.beat = InProgress, agent, false, m.now
		if phase := m.Phases[t.Phase]; phase.Status == PhaseTodo {
			phase.Status = PhaseInProgress
		}
	}, m.unclaimable(t))
}

func (t *modelTask) notHolder(agent string) refusals {
	return slices.Concat(when(t.fenced[agent] || t.held() && t.Holder != agent, Conflict), when(!t.held(), Invalid))
}

func (m *model) release(t *modelTask, agent string) refusals {
	return unless(t.free, t.notHolder(agent), when(t.Status == InReview, Invalid))
}

func (m *model) heartbeat(t *modelTask, agent string) refusals {
	return unless(func() { t.beat = m.now }, t.notHolder(agent))
}

func (m *model) reclaim(ttl time.Duration) {
	for _, t := range m.Tasks {
		if t.Status == InProgress && m.now.Sub(t.beat) > ttl {
			t.free()
		}
	}
}

func (m *model) handOff(t *modelTask, agent string) refusals {
	return unless(func() { t.Status = InReview }, when(t.fenced[agent], Conflict), when(t.Status != InProgress, Invalid))
}

func (m *model) stop(t *modelTask, to TaskStatus, agent string) refusals {
	return unless(func() { t.Status, t.capped = to, t.capped && to == Blocked }, when(t.held() && t.fenced[agent], Conflict), when(t.finished(), Invalid))
}

func (m *model) unblock(t *modelTask, agent string) refusals {
	return unless(func() {
		if t.Status, t.beat = Todo, m.now; t.Holder != "" {
			t.Status = InProgress
		}
	}, when(t.held() && t.fenced[agent], Conflict), when(t.Status != Blocked || t.capped, Invalid))
}

func (m *model) reject(t *modelTask) refusals {
	return unless(func() {
		t.rejections++
		if t.Status, t.beat, t.capped = InProgress, m.now, t.cap > 0 && t.rejections > t.cap; t.capped {
			t.Status = Blocked
		}
	}, when(t.Status != InReview, Invalid))
}

func (m *model) majorOpen(id TaskID) refusals {
	return when(m.open(Major, func(on TaskID) bool { return on == id }), Invalid)
}

func (m *model) approve(id TaskID, agent string) refusals {
	t := m.Tasks[id]
	return unless(func() { m.finish(t) }, when(t.Status != InReview && !t.capped || t.Holder == agent, Invalid), m.majorOpen(id))
}

func (m *model) done(id TaskID, agent string) refusals {
	t := m.Tasks[id]
	start := when(t.fenced[agent], Conflict)
	if t.Status == Todo {
		start = m.unclaimable(t)
	}
	return unless(func() {
		m.claim(t, agent)
		m.finish(t)
	}, when(!m.planOf(t).solo || t.finished() || t.Status == Blocked, Invalid), start, m.majorOpen(id))
}

func (m *model) finish(t *modelTask) {
	t.Status, t.capped = Done, false
	m.rollUp(t.Phase)
}

func (m *model) rollUp(id PhaseID) {
	if m.unfinished(id) || !m.anyTask(func(_ TaskID, t *modelTask) bool { return t.Phase == id && t.Status == Done }) {
		return
	}
	phase := m.Phases[id]
	if phase.Status != PhaseDone && !m.blocked(id) {
		if phase.Status = PhaseDone; phase.reviewed {
			phase.Status = PhaseInReview
		}
	}
	m.rollUpPlan(phase.plan)
}

func (m *model) rollUpPlan(plan PlanID) {
	for id, phase := range m.Phases {
		if phase.plan == plan && (phase.Status != PhaseDone || m.unfinished(id) || m.blocked(id)) {
			return
		}
	}
	if m.Plans[plan].Status == PlanApproved {
		m.Plans[plan].Status = PlanArchived
	}
}

func (m *model) reopen(t *modelTask) refusals {
	return unless(func() {
		t.free()
		m.makeRoom(t, false)
	}, when(!t.finished(), Invalid))
}

func (m *model) resolve(id NoteID) {
	issue := m.Issues[id]
	if delete(m.Issues, id); issue.Severity == Blocker {
		m.rollUp(m.Tasks[issue.Task].Phase)
	}
}

func (m *model) notReviewable(id PhaseID) refusals {
	return when(m.unfinished(id) || m.blocked(id), Invalid)
}

func (m *model) submitPhase(id PhaseID) refusals {
	p := m.Phases[id]
	return unless(func() { p.Status = PhaseInReview }, when(!p.reviewed || p.Status == PhaseInReview || p.Status == PhaseDone, Invalid), m.notReviewable(id))
}

func (m *model) approvePhase(id PhaseID) refusals {
	p := m.Phases[id]
	return unless(func() {
		p.Status = PhaseDone
		m.rollUpPlan(p.plan)
	}, when(p.Status != PhaseInReview, Invalid), m.notReviewable(id))
}

func (m *model) rejectPhase(p *modelPhase) refusals {
	return unless(func() { p.Status, p.rejections = PhaseInProgress, p.rejections+1 }, when(p.Status != PhaseInReview, Invalid))
}
