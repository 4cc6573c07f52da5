package workflow

import (
	"cmp"
	"fmt"
	"slices"
)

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

// verbFor returns the command that takes a task to a status, or else the one
// that takes it a step forward.
func verbFor(t *Task, to TaskStatus) string {
	if t.Capped && to != Abandoned {
		return raiseCap(t)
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

func errNoEdge(t *Task, to TaskStatus) error {
	verb := verbFor(t, to)
	return Invalid.Errorf("task %d is %s, and this command cannot move it to %s; the next step is: %s", t.ID, t.Status, to, verb).WithHint("%s", verb)
}

func (tx *Tx) moveTask(t *Task, to TaskStatus) error {
	from := t.Status
	if t.Status = to; to != Blocked {
		t.Capped = false
	}
	return tx.saveTask(t, StatusChanged, edge(from, to))
}

// SetStatus takes the edges that have no rule of their own: to blocked and
// abandoned, and back from blocked. For review it is [Tx.HandOff] with no work.
func (tx *Tx) SetStatus(id TaskID, to TaskStatus) (*Task, error) {
	if to == InReview {
		return tx.HandOff(id, nil)
	}
	return tx.setStatus(id, to)
}

// Abandon gives a task up, and keeps the reason as a decision on it.
func (tx *Tx) Abandon(id TaskID, reason string) (*Task, error) {
	if err := requireText("reason", reason); err != nil {
		return nil, err
	}
	if _, err := tx.AddNote(NewNote{Task: id, Kind: DecisionNote, Body: "Abandoned: " + reason}); err != nil {
		return nil, err
	}
	return tx.setStatus(id, Abandoned)
}

func (tx *Tx) setStatus(id TaskID, to TaskStatus) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if t.Held() {
		if err := tx.checkFence(t, tx.actor); err != nil {
			return nil, err
		}
	}
	switch {
	case t.Status == to && (to == Todo || to == Blocked):
		return t, nil
	case t.Status == Blocked && (to == Todo || to == InProgress):
		tx.describeTask("unblock", t)
		return t, tx.unblock(t)
	case t.Status.Finished() || to != Blocked && to != Abandoned:
		return nil, errNoEdge(t, to)
	case to == Blocked:
		tx.describeTask("block", t)
	default:
		tx.describeTask("abandon", t)
	}
	return t, tx.moveTask(t, to)
}

// unblock returns a task to its holder, if it has one.
func (tx *Tx) unblock(t *Task) error {
	if t.Capped {
		return errCapped(t)
	}
	if !t.Held() {
		return tx.moveTask(t, Todo)
	}
	t.HeartbeatAt = new(tx.now)
	return tx.moveTask(t, InProgress)
}

// Reopen returns a finished task to todo, with an issue that says why. Its
// approval and its evidence are void.
func (tx *Tx) Reopen(id TaskID, body string, severity Severity) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if !t.Status.Finished() {
		return nil, Invalid.Errorf("task %d is %s; only a done or abandoned task is reopened", id, t.Status).WithHint("%s", verbFor(t, Todo))
	}
	if err := tx.checkCapLifted(t); err != nil {
		return nil, err
	}
	issue, err := tx.addNote(NewNote{Task: id, Kind: TestNote, Severity: cmp.Or(severity, Major), Body: body})
	if err != nil {
		return nil, err
	}
	tx.describeTask("reopen", t)
	return t, tx.backToWork(t, fmt.Sprintf("reopen:%d", issue.ID))
}

// backToWork returns a finished task to todo. Its next claim records a new base.
func (tx *Tx) backToWork(t *Task, payload string) error {
	t.dropClaim()
	t.Status = Todo
	t.ReviewedBy, t.HandOff, t.HandedOffBy = "", "", ""
	t.Evidence, t.Starts = nil, nil
	if err := tx.saveTask(t, StatusChanged, payload); err != nil {
		return err
	}
	return tx.resume(t, true)
}

// A Waiter is a task or a phase that an abandoned task has left waiting.
type Waiter struct {
	TaskID  TaskID  `json:"task_id,omitempty"`
	PhaseID PhaseID `json:"phase_id,omitempty"`
	Title   string  `json:"title"`
	// Fix is the command that frees it.
	Fix string `json:"fix"`
}

// LeftWaiting lists what waits for an abandoned task, which neither satisfies a
// dependency nor triggers a rollup.
func (v *View) LeftWaiting(t *Task) ([]Waiter, error) {
	var waiters []Waiter
	abandoned := t.Row()
	for _, row := range v.TaskRows(v.Dependents(t.ID)) {
		if !row.Status.Finished() && !satisfies(&abandoned, &row) {
			waiters = append(waiters, Waiter{TaskID: row.ID, Title: row.Title, Fix: fmt.Sprintf("stint task dep remove %d --on %d", row.ID, t.ID)})
		}
	}
	p, err := v.Phase(t.PhaseID)
	if err != nil || p.Status == PhaseDone || p.Status == PhaseInReview || !v.worked(p) {
		return waiters, err
	}
	return append(waiters, Waiter{PhaseID: p.ID, Title: p.Title, Fix: v.phaseStep(p)}), nil
}
