package workflow

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// DefaultTTL is how long a holder may be silent before its claim is stale.
const DefaultTTL = 10 * time.Minute

// Claim gives a task to an agent, or to the actor if agent is empty. Of any
// number of racing claims exactly one succeeds, and the rest get [Conflict].
func (tx *Tx) Claim(id TaskID, agent string) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := tx.checkClaimable(t); err != nil {
		return nil, err
	}
	t.Status, t.ClaimedBy, t.ClaimToken = InProgress, cmp.Or(agent, tx.actor), t.claimPrefix()+newToken()[:18]
	t.LinkedIn = ""
	tx.recordStart(t)
	t.ClaimedAt, t.HeartbeatAt, t.Fenced = new(tx.now), new(tx.now), without(t.Fenced, t.ClaimedBy)
	tx.describeTask("claim", t)
	if err := cmp.Or(requireText("agent", t.ClaimedBy), tx.saveTask(t, Claimed, t.ClaimedBy)); err != nil {
		return nil, err
	}
	return t, tx.startPhase(t.PhaseID)
}

func (v *View) checkClaimable(t *Task) error {
	switch {
	case t.Held():
		return Conflict.Errorf("task %d is already claimed by %s", t.ID, t.ClaimedBy).WithHint("stint task next").WithData(t.Row())
	case t.Status != Todo:
		return Conflict.Errorf("task %d is %s, not todo", t.ID, t.Status).WithHint("%s", verbFor(t, Todo)).WithData(t.Row())
	}
	return v.checkStartable(t)
}

// checkStartable applies the plan's gate, the phase's cap and the dependencies.
func (v *View) checkStartable(t *Task) error {
	if plan, _ := v.catalog.plan(t.PlanID); plan.Status != PlanApproved {
		return errPlanNotApproved(plan)
	}
	if err := v.checkNotCapped(t.PhaseID); err != nil {
		return err
	}
	if unmet := v.UnmetDeps(t.Row()); len(unmet) > 0 {
		waiting := each(unmet, func(dep TaskRow) TaskID { return dep.ID })
		return Invalid.Errorf("task %d has unmet dependencies: %s", t.ID, List(waiting)).WithHint("stint ready").WithData(Unmet{Tasks: waiting})
	}
	if unmet := v.UnmetPhases(t.PhaseID); len(unmet) > 0 {
		return Invalid.Errorf("task %d has unmet dependencies: phases %s", t.ID, List(unmet)).WithHint("stint ready").WithData(Unmet{Phases: unmet})
	}
	return nil
}

// Unmet is the data of the error for a task that cannot start yet.
type Unmet struct {
	Tasks  []TaskID  `json:"unmet_deps,omitempty"`
	Phases []PhaseID `json:"unmet_phases,omitempty"`
}

func errPlanNotApproved(plan PlanRow) error {
	return PlanNotApproved.Errorf("plan %s is %s, not approved", plan.Slug, plan.Status).WithData(plan).WithHint("%s", plan.step())
}

// claimPrefix starts the token of each of a task's claims, so that a token says which task it is about.
func (t *Task) claimPrefix() string { return t.UID[:min(len(t.UID), 8)] }

// ActUnder says which claims the caller made, by their tokens. It is then fenced
// from a task that has since been claimed again, even under its own name.
func (tx *Tx) ActUnder(tokens ...string) { tx.claims = tokens }

// lostClaim reports whether the caller made a claim of the task, and the present one is another.
func (tx *Tx) lostClaim(t *Task) bool {
	ofTask := func(token string) bool { return t.UID != "" && strings.HasPrefix(token, t.claimPrefix()) }
	return slices.ContainsFunc(tx.claims, ofTask) && !slices.Contains(tx.claims, t.ClaimToken)
}

// checkFence refuses an agent that once held the task and has lost it.
func (tx *Tx) checkFence(t *Task, agent string) error {
	switch {
	case t.Held() && t.ClaimedBy == agent && tx.lostClaim(t):
		return Conflict.Errorf("this claim of task %d has ended, and another process holds it as %s", t.ID, agent).WithHint("stint task next").WithData(t.Row())
	case !slices.Contains(t.Fenced, agent):
		return nil
	case t.Held():
		return Conflict.Errorf("%s no longer holds task %d; %s does", agent, t.ID, t.ClaimedBy).WithHint("stint task next").WithData(t.Row())
	}
	return Conflict.Errorf("%s no longer holds task %d", agent, t.ID).WithHint("stint task claim %d", t.ID).WithData(t.Row())
}

func (tx *Tx) checkHolder(t *Task, agent string) error {
	if err := tx.checkFence(t, agent); err != nil {
		return err
	}
	if t.Held() && t.ClaimedBy != agent {
		return Conflict.Errorf("task %d is held by %s, not by %s; --agent names the holder, and release --admin frees anyone's claim", t.ID, t.ClaimedBy, agent).
			WithData(t.Row()).WithHint("stint task show %d --bare", t.ID)
	}
	return nil
}

func errNotHeld(t *Task) error {
	return Invalid.Errorf("task %d is %s, and nobody holds it", t.ID, t.Status).WithHint("%s", verbFor(t, InProgress))
}

// dropClaim takes a task from its holder, and fences the holder.
func (t *Task) dropClaim() {
	if t.ClaimedBy != "" {
		t.Fenced = sortedSet(append(t.Fenced, t.ClaimedBy))
	}
	t.ClaimedBy, t.ClaimToken, t.ClaimedAt, t.HeartbeatAt = "", "", nil, nil
	if t.Status == InProgress {
		t.Status = Todo
	}
}

// Release gives a task back. Only its holder may, unless admin is set. A blocked
// task stays blocked.
func (tx *Tx) Release(id TaskID, agent string, admin bool) (*Task, error) {
	t, err := tx.Task(id)
	if err == nil && !admin {
		err = tx.checkHolder(t, cmp.Or(agent, tx.actor))
	}
	switch {
	case err != nil:
		return nil, err
	case !t.Held():
		return nil, errNotHeld(t)
	case t.Status == InReview:
		return nil, Invalid.Errorf("task %d is in review, and keeps its holder until a verdict", id).WithHint("%s", verbFor(t, InProgress))
	case t.Capped: // with no holder, its author could approve it
		return nil, errCapped(t)
	}
	holder := t.ClaimedBy
	t.dropClaim()
	tx.describeTask("release", t)
	return t, tx.saveTask(t, Released, holder)
}

// Heartbeat tells that a task's holder is alive.
func (tx *Tx) Heartbeat(id TaskID, agent string) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := tx.checkHolder(t, cmp.Or(agent, tx.actor)); err != nil {
		return nil, err
	}
	if !t.Held() {
		return nil, errNotHeld(t)
	}
	t.HeartbeatAt = new(tx.now)
	tx.describeTask("heartbeat", t)
	return t, tx.saveTask(t, Updated, "heartbeat")
}

// StaleClaims lists the tasks in progress whose holder has been silent for longer than ttl.
func (v *View) StaleClaims(ttl time.Duration) []TaskRow {
	return slices.DeleteFunc(collect(v.ActiveTasks()), func(row TaskRow) bool { return !v.stale(&row, ttl) })
}

func (v *View) stale(row *TaskRow, ttl time.Duration) bool {
	return row.Status == InProgress && v.now.Sub(row.HeartbeatAt()) > ttl
}

// Reclaim frees every stale claim. A task in review is never reclaimed.
func (tx *Tx) Reclaim(ttl time.Duration) ([]*Task, error) {
	if ttl <= 0 {
		return nil, Invalid.Errorf("ttl must be above zero, or every claim would be stale").WithHint("stint task release ID --admin")
	}
	var freed []TaskID
	tasks, err := loadEach(tx.StaleClaims(ttl), func(row TaskRow) (*Task, error) {
		t, err := tx.Task(row.ID)
		if err != nil {
			return nil, err
		}
		freed = append(freed, t.ID)
		t.dropClaim()
		return t, tx.saveTask(t, Reclaimed, row.ClaimedBy)
	})
	tx.describe("reclaim stale tasks: %s", List(freed))
	return tasks, err
}

// KeepAlive is a heartbeat for a claim during a long run. It does nothing once that claim has ended.
func (tx *Tx) KeepAlive(claimed *Task) error {
	t, err := tx.Task(claimed.ID)
	if err != nil || t.Status != InProgress || t.ClaimToken != claimed.ClaimToken || tx.checkFence(t, tx.actor) != nil {
		return err
	}
	_, err = tx.Heartbeat(t.ID, t.ClaimedBy)
	return err
}
