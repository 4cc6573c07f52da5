package judge

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A Caller is an agent, with the tokens of the claims that it made.
type Caller struct {
	Agent  string
	Claims []string
}

// NewClaimToken returns the token for a new claim of a task.
func NewClaimToken(t *record.Task) string { return ClaimToken(t, record.NewToken()) }

// ClaimToken makes the token of a claim of a task from any other token.
func ClaimToken(t *record.Task, token string) string { return claimPrefix(t) + token[:18] }

// claimPrefix starts the token of each of a task's claims, so that a token says which task it is about.
func claimPrefix(t *record.Task) string { return t.UID[:min(len(t.UID), 8)] }

// lostClaim reports whether the caller made a claim of the task, and the present one is another.
func (c Caller) lostClaim(t *record.Task) bool {
	ofTask := func(token string) bool { return t.UID != "" && strings.HasPrefix(token, claimPrefix(t)) }
	return slices.ContainsFunc(c.Claims, ofTask) && !slices.Contains(c.Claims, t.ClaimToken)
}

// CheckFence refuses an agent that once held the task and has lost it.
func CheckFence(t *record.Task, c Caller) error {
	switch {
	case t.Held() && t.ClaimedBy == c.Agent && c.lostClaim(t):
		return record.Conflict.Errorf("this claim of task %d has ended, and another process holds it as %s",
			t.ID, c.Agent).
			WithRemedy(remedy.NextTask()).WithData(t.Row())
	case !slices.Contains(t.Fenced, c.Agent):
		return nil
	case t.Held():
		return record.Conflict.Errorf("%s no longer holds task %d; %s does", c.Agent, t.ID, t.ClaimedBy).
			WithRemedy(remedy.NextTask()).WithData(t.Row())
	}
	return record.Conflict.Errorf("%s no longer holds task %d", c.Agent, t.ID).
		WithRemedy(remedy.ClaimTask(t.ID)).WithData(t.Row())
}

// CheckHolder also refuses an agent if another holds the task.
func CheckHolder(t *record.Task, c Caller) error {
	if err := CheckFence(t, c); err != nil {
		return err
	}
	if t.Held() && t.ClaimedBy != c.Agent {
		return record.Conflict.Errorf(
			"task %d is held by %s, not by %s; --agent names the holder, "+
				"and --admin overrides anyone's claim", t.ID, t.ClaimedBy, c.Agent).
			WithData(t.Row()).WithRemedy(remedy.ShowTask(t.ID))
	}
	return nil
}

// CheckNoAgentAtWork refuses to pass a task, or to ask less of it, while a run's agent is at work on it.
// An actor is only a name, so the call might be that agent's own.
func CheckNoAgentAtWork(v *state.View, t *record.Task) error {
	a := t.LastWorkAttempt()
	if a == nil || !a.Running() || record.Lapsed(t.HeartbeatAt, v.Now()) {
		return nil
	}
	return record.Conflict.Errorf("%s is at work on task %d, which cannot be passed or loosened meanwhile", a.Actor, t.ID).
		WithHint("wait for the attempt to end, or stop the run")
}

// CheckNoAgentAnywhere is [CheckNoAgentAtWork] for what is asked of every task.
func CheckNoAgentAnywhere(v *state.View) error {
	for row := range v.ActiveTasks() {
		t, err := v.Task(row.ID)
		if err != nil {
			return err
		}
		if err := CheckNoAgentAtWork(v, t); err != nil {
			return err
		}
	}
	return nil
}
