package workflow

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

// Claim gives a task to an agent, or to the actor if agent is empty. Of any
// number of racing claims exactly one succeeds, and the rest get [record.Conflict].
func (tx *Tx) Claim(id record.TaskID, agent string) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := checkClaimable(tx.View, t); err != nil {
		return nil, err
	}
	if err := t.MoveTo(record.InProgress); err != nil {
		return nil, err
	}
	t.ClaimedBy = cmp.Or(agent, tx.Actor())
	t.ClaimToken = claimPrefix(t) + record.NewToken()[:18]
	t.LinkedIn = ""
	tx.recordStart(t)
	t.ClaimedAt = new(tx.Now())
	t.HeartbeatAt = new(tx.Now())
	t.Fenced = lists.Without(t.Fenced, t.ClaimedBy)
	tx.raw.DescribeTask("claim", t)
	if err := record.RequireText("agent", t.ClaimedBy); err != nil {
		return nil, err
	}
	if err := tx.raw.SaveTask(t, event.Claimed, event.Name(t.ClaimedBy)); err != nil {
		return nil, err
	}
	return t, rollup.StartPhase(tx.raw, t.PhaseID)
}

func checkClaimable(v *View, t *record.Task) error {
	switch {
	case t.Held():
		return record.Conflict.Errorf("task %d is already claimed by %s", t.ID, t.ClaimedBy).
			WithHint("stint task next").WithData(t.Row())
	case t.Status != record.Todo:
		return record.Conflict.Errorf("task %d is %s, not todo", t.ID, t.Status).
			WithHint("%s", record.VerbFor(t, record.Todo)).WithData(t.Row())
	}
	return judge.CheckStartable(v, t)
}

// claimPrefix starts the token of each of a task's claims, so that a token says which task it is about.
func claimPrefix(t *record.Task) string { return t.UID[:min(len(t.UID), 8)] }

// ActUnder gives the tokens of the claims that the caller made. If one of those tasks has been claimed
// again since, even under the same agent name, the caller is refused as its holder.
func (tx *Tx) ActUnder(tokens ...string) { tx.claims = tokens }

// lostClaim reports whether the caller made a claim of the task, and the present one is another.
func (tx *Tx) lostClaim(t *record.Task) bool {
	ofTask := func(token string) bool { return t.UID != "" && strings.HasPrefix(token, claimPrefix(t)) }
	return slices.ContainsFunc(tx.claims, ofTask) && !slices.Contains(tx.claims, t.ClaimToken)
}

// checkFence refuses an agent that once held the task and has lost it.
func (tx *Tx) checkFence(t *record.Task, agent string) error {
	switch {
	case t.Held() && t.ClaimedBy == agent && tx.lostClaim(t):
		return record.Conflict.Errorf("this claim of task %d has ended, and another process holds it as %s", t.ID, agent).
			WithHint("stint task next").WithData(t.Row())
	case !slices.Contains(t.Fenced, agent):
		return nil
	case t.Held():
		return record.Conflict.Errorf("%s no longer holds task %d; %s does", agent, t.ID, t.ClaimedBy).
			WithHint("stint task next").WithData(t.Row())
	}
	return record.Conflict.Errorf("%s no longer holds task %d", agent, t.ID).
		WithHint("stint task claim %d", t.ID).WithData(t.Row())
}

func (tx *Tx) checkHolder(t *record.Task, agent string) error {
	if err := tx.checkFence(t, agent); err != nil {
		return err
	}
	if t.Held() && t.ClaimedBy != agent {
		return record.Conflict.Errorf(
			"task %d is held by %s, not by %s; --agent names the holder, "+
				"and release --admin frees anyone's claim", t.ID, t.ClaimedBy, agent).
			WithData(t.Row()).WithHint("stint task show %d --bare", t.ID)
	}
	return nil
}

func errNotHeld(t *record.Task) error {
	return record.Invalid.Errorf("task %d is %s, and nobody holds it", t.ID, t.Status).
		WithHint("%s", record.VerbFor(t, record.InProgress))
}

// Release gives a task back. Only its holder may, unless admin is set. A blocked
// task stays blocked.
func (tx *Tx) Release(id record.TaskID, agent string, admin bool) (*record.Task, error) {
	t, err := tx.Task(id)
	if err == nil && !admin {
		err = tx.checkHolder(t, cmp.Or(agent, tx.Actor()))
	}
	switch {
	case err != nil:
		return nil, err
	case !t.Held():
		return nil, errNotHeld(t)
	case t.Status == record.InReview:
		return nil, record.Invalid.Errorf("task %d is in review, and keeps its holder until a verdict", id).
			WithHint("%s", record.VerbFor(t, record.InProgress))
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
	if err := tx.checkHolder(t, cmp.Or(agent, tx.Actor())); err != nil {
		return nil, err
	}
	if !t.Held() {
		return nil, errNotHeld(t)
	}
	t.HeartbeatAt = new(tx.Now())
	tx.raw.DescribeTask("heartbeat", t)
	return t, tx.raw.SaveTask(t, event.Updated, event.Heartbeat{})
}

// Reclaim frees every stale claim. A task in review is never reclaimed.
func (tx *Tx) Reclaim(ttl time.Duration) ([]*record.Task, error) {
	if ttl <= 0 {
		return nil, record.Invalid.Errorf("ttl must be above zero, or every claim would be stale").
			WithHint("stint task release ID --admin")
	}
	var freed []record.TaskID
	tasks, err := lists.MapErr(schedule.StaleClaims(tx.View, ttl), func(row record.TaskRow) (*record.Task, error) {
		t, err := tx.Task(row.ID)
		if err != nil {
			return nil, err
		}
		freed = append(freed, t.ID)
		t.DropClaim()
		return t, tx.raw.SaveTask(t, event.Reclaimed, event.Name(row.ClaimedBy))
	})
	tx.raw.Describe("reclaim stale tasks: %s", record.List(freed))
	return tasks, err
}

// KeepAlive is a heartbeat for a claim during a long run. It does nothing once that claim has ended.
func (tx *Tx) KeepAlive(claimed *record.Task) error {
	t, err := tx.Task(claimed.ID)
	if err != nil || t.Status != record.InProgress || t.ClaimToken != claimed.ClaimToken ||
		tx.checkFence(t, tx.Actor()) != nil {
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
		id, err := schedule.NextFor(tx.View, f, cmp.Or(agent, tx.Actor()))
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
