package workflow

import (
	"cmp"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/schedule"
)

// Claim gives a task to an agent, or to the actor if agent is empty. Of any
// number of racing claims exactly one succeeds, and the rest get [record.Conflict].
func (tx *Tx) Claim(id record.TaskID, agent string) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := checkClaimable(tx.View, t, cmp.Or(agent, tx.Actor())); err != nil {
		return nil, err
	}
	t.ClaimedByAgent = tx.raw.Directory != nil && tx.raw.Directory.ThroughAgent()
	if err := tx.giveTo(cmp.Or(agent, tx.Actor()), t, judge.NewClaimToken(t)); err != nil {
		return nil, err
	}
	return t, nil
}

// giveTo makes an agent the holder of a task that is free.
func (tx *Tx) giveTo(agent string, t *record.Task, token string) error {
	if err := t.MoveTo(record.InProgress); err != nil {
		return err
	}
	t.ClaimedBy = agent
	if err := tx.raw.EnrolCaller(t.ClaimedBy); err != nil {
		return err
	}
	t.ClaimToken = token
	t.LinkedIn = ""
	tx.recordStart(t)
	t.ClaimedAt = new(tx.Now())
	t.HeartbeatAt = new(tx.Now())
	t.Fenced = lists.Without(t.Fenced, t.ClaimedBy)
	tx.raw.DescribeTask("claim", t)
	if err := record.RequireText("agent", t.ClaimedBy); err != nil {
		return err
	}
	if err := tx.raw.SaveTask(t, event.Claimed, event.Name(t.ClaimedBy)); err != nil {
		return err
	}
	return rollup.StartPhase(tx.raw, t.PhaseID)
}

func checkClaimable(v *View, t *record.Task, agent string) error {
	switch {
	case t.Held() && t.ClaimedBy == agent: // still a conflict, since two processes may race under one name
		return record.Conflict.Errorf("you hold task %d already, as %s, and it is %s", t.ID, agent, t.Status).
			WithRemedy(remedy.ShowTask(t.ID)).WithData(t.Row())
	case t.Held():
		return record.Conflict.Errorf("task %d is already claimed by %s", t.ID, t.ClaimedBy).
			WithRemedy(remedy.NextTask()).WithData(t.Row())
	case t.Status != record.Todo:
		return record.Conflict.Errorf("task %d is %s, not todo", t.ID, t.Status).
			WithRemedy(record.VerbFor(t, record.Todo)).WithData(t.Row())
	}
	return judge.CheckStartable(v, t)
}

// ActUnder gives the tokens of the claims that the caller made. If one of those tasks has been claimed
// again since, even under the same agent name, the caller is refused as its holder.
func (tx *Tx) ActUnder(tokens ...string) { tx.claims = tokens }

// caller returns an agent together with the claims that this change acts under.
func (tx *Tx) caller(agent string) judge.Caller { return judge.Caller{Agent: agent, Claims: tx.claims} }

// A Standing says whose tasks a caller may finish or delete: those of Agent, or else the actor's, and with Admin anyone's.
type Standing struct {
	Agent string
	Admin bool
}

// ActFor sets the caller's standing.
func (tx *Tx) ActFor(s Standing) { tx.standing = s }

func (tx *Tx) agent() string { return cmp.Or(tx.standing.Agent, tx.Actor()) }

// checkStanding refuses to end a task that another holds.
func (tx *Tx) checkStanding(t *record.Task) error {
	if tx.standing.Admin {
		return nil
	}
	return judge.CheckHolder(t, tx.caller(tx.agent()))
}

func errNotHeld(t *record.Task) error {
	return record.Invalid.Errorf("task %d is %s, and nobody holds it", t.ID, t.Status).
		WithRemedy(record.VerbFor(t, record.InProgress))
}

// Release gives a task back. Only its holder may, unless admin is set. A blocked
// task stays blocked.
func (tx *Tx) Release(id record.TaskID, agent string, admin bool) (*record.Task, error) {
	t, err := tx.Task(id)
	if err == nil && !admin {
		err = judge.CheckHolder(t, tx.caller(cmp.Or(agent, tx.Actor())))
	}
	switch {
	case err != nil:
		return nil, err
	case !t.Held():
		return nil, errNotHeld(t)
	case t.Status == record.InReview:
		return nil, record.Invalid.Errorf("task %d is in review, and keeps its holder until a verdict", id).
			WithRemedy(record.VerbFor(t, record.InProgress))
	case t.Capped: // with no holder, its author could approve it
		return nil, record.ErrCapped(t)
	}
	holder := t.ClaimedBy
	t.DropClaim()
	tx.raw.DescribeTask("release", t)
	return t, tx.raw.SaveTask(t, event.Released, event.Name(holder))
}

// Heartbeat tells that a task's holder is alive.
func (tx *Tx) Heartbeat(id record.TaskID, agent string) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := judge.CheckHolder(t, tx.caller(cmp.Or(agent, tx.Actor()))); err != nil {
		return nil, err
	}
	if !t.Held() {
		return nil, errNotHeld(t)
	}
	t.HeartbeatAt = new(tx.Now())
	tx.raw.DescribeTask("heartbeat", t)
	return t, tx.raw.SaveTask(t, event.Updated, event.Heartbeat{})
}

// A Loss is a task whose claim was freed, and the agent that held it.
type Loss struct {
	record.TaskDetail
	From        string    `json:"reclaimed_from"`
	SilentSince time.Time `json:"silent_since"`
}

// Reclaim frees every stale claim. A task in review is never reclaimed, and nor is a person's.
func (tx *Tx) Reclaim(ttl time.Duration) (losses []Loss, _ error) {
	if ttl <= 0 {
		return nil, record.Invalid.Errorf("ttl must be above zero, or every claim would be stale").
			WithRemedy(remedy.ForceReleaseAny())
	}
	var freed []record.TaskID
	for _, row := range schedule.StaleClaims(tx.View, ttl) {
		if _, err := tx.raw.Identify(row.ClaimedBy); err != nil { // git may know a holder whom the roster does not
			return nil, err
		}
		if !schedule.IsStale(tx.View, &row, ttl) {
			continue
		}
		t, err := tx.ReclaimTask(row.ID, ttl)
		if err != nil {
			return nil, err
		}
		freed = append(freed, row.ID)
		losses = append(losses, Loss{tx.Detail(t), row.ClaimedBy, row.HeartbeatAt()})
	}
	tx.raw.Describe("reclaim stale tasks: %s", record.List(freed))
	return losses, nil
}

// ReclaimTask frees one claim, which must be stale.
func (tx *Tx) ReclaimTask(id record.TaskID, ttl time.Duration) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	row := t.Row()
	if !schedule.IsStale(tx.View, &row, ttl) {
		return nil, record.Conflict.Errorf("the claim of task %d is not stale", id).WithRemedy(remedy.ShowTask(id))
	}
	t.DropClaim()
	tx.raw.DescribeTask("reclaim", t)
	return t, tx.raw.SaveTask(t, event.Reclaimed, event.Name(row.ClaimedBy))
}

// KeepAlive is a heartbeat for a claim during a long run. It does nothing once that claim has ended.
func (tx *Tx) KeepAlive(claimed *record.Task) error {
	t, err := tx.Task(claimed.ID)
	if err != nil || t.Status != record.InProgress || t.ClaimToken != claimed.ClaimToken ||
		judge.CheckFence(t, tx.caller(tx.Actor())) != nil {
		return err
	}
	_, err = tx.Heartbeat(t.ID, t.ClaimedBy)
	return err
}

// ClaimNext gives each agent its best ready task, until there are none left. It
// fails only if it gives out nothing.
func (tx *Tx) ClaimNext(f record.TaskFilter, agents ...string) ([]*record.Task, error) {
	var tasks []*record.Task
	var claimed []record.TaskID
	for _, agent := range agents {
		id, err := tx.nextFor(f, cmp.Or(agent, tx.Actor()))
		if err != nil && len(tasks) > 0 {
			break
		}
		if err != nil {
			return nil, err
		}
		t, err := tx.Claim(id, agent)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, t)
		claimed = append(claimed, id)
	}
	if len(tasks) > 1 {
		tx.raw.Describe("claim tasks %s", record.List(claimed))
	}
	return tasks, nil
}

// nextFor is [schedule.NextFor], but it also passes over the tasks of a person whom only git knows so far.
func (tx *Tx) nextFor(f record.TaskFilter, agent string) (record.TaskID, error) {
	for {
		id, err := schedule.NextFor(tx.View, f, agent)
		row, _ := tx.LookupTask(id)
		if err != nil || row.Assignee == agent {
			return id, err
		}
		if _, err := tx.raw.Identify(row.Assignee); err != nil || !tx.IsPerson(row.Assignee) {
			return id, err
		}
	}
}
