package merge

import (
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// withdrawUnanswered releases the arriving claims whose callers were told that
// they had failed, since nobody will work on those. It comes before the merge
// proper, so that a claim which the caller then made offline meets a free task.
func (m *merger) withdrawUnanswered(arrived []*gitstore.Commit, pending []PendingClaim) (withdrawn []record.TaskID, _ error) {
	for _, commit := range arrived {
		if len(commit.Parents) != 1 || !slices.ContainsFunc(pending, func(p PendingClaim) bool { return p.Op == commit.Op }) {
			continue
		}
		claims, err := claimsOf(state.StoreOf(m.View), commit)
		if err != nil {
			return nil, err
		}
		for _, claimed := range claims {
			t, err := state.Load[*record.Task](m.View, claimed.StorePath())
			if t != nil && unused(claimed, t) {
				withdrawn = append(withdrawn, t.ID)
				err = m.withdraw(t)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return withdrawn, nil
}

// claimsOf returns the tasks that a commit gave a holder, as it left them.
func claimsOf(t *state.Store, commit *gitstore.Commit) (claims []*record.Task, _ error) {
	changes, err := t.ChangedRecords(commit.Parents[0], commit.ID)
	if err != nil {
		return nil, err
	}
	err = state.EachChange(t.Files(), changes, func(_ string, old, next record.Record) {
		if task := orZero[record.Task](next); task.Held() && task.ClaimToken != orZero[record.Task](old).ClaimToken {
			claims = append(claims, task)
		}
	})
	return claims, err
}

// unused reports that a claim still stands, and that its holder has not taken it up from another clone.
func unused(claimed, now *record.Task) bool {
	return (now.Status == record.InProgress || now.Status == record.Blocked) && now.ClaimToken == claimed.ClaimToken &&
		record.Millis(now.HeartbeatAt) == record.Millis(claimed.HeartbeatAt)
}

// withdraw releases a task in the result, and on the published side too.
func (m *merger) withdraw(t *record.Task) error {
	holder, path := t.ClaimedBy, t.StorePath()
	t.DropClaim()
	state.Records(m.theirs)[path] = new(*t)
	state.Stored(m.theirs)[path] = state.Stored(m.View)[path]
	return m.SaveTask(t, event.Released, event.Name(holder))
}

// A PendingClaim is a claim that was pushed, with no answer yet.
type PendingClaim struct {
	Op      string `json:"op"`
	Summary string `json:"summary"`
}
