package workflow

import (
	"cmp"
	"slices"

	"github.com/stint/stint/gitstore"
)

// withdrawUnanswered releases the arriving claims whose callers were told that
// they had failed, since nobody will work on those. It comes before the merge
// proper, so that a claim which the caller then made offline meets a free task.
func (m *merger) withdrawUnanswered(arrived []*gitstore.Commit, pending []pendingClaim) (withdrawn []TaskID, _ error) {
	for _, commit := range arrived {
		if len(commit.Parents) != 1 || !slices.ContainsFunc(pending, func(p pendingClaim) bool { return p.Op == commit.Op }) {
			continue
		}
		claims, err := m.tracker.claimsOf(commit)
		if err != nil {
			return nil, err
		}
		for _, claimed := range claims {
			t, err := load[*Task](m.View, claimed.path())
			if t != nil && unused(claimed, t) {
				withdrawn, err = append(withdrawn, t.ID), m.withdraw(t)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return withdrawn, nil
}

// claimsOf returns the tasks that a commit gave a holder, as it left them.
func (t *Tracker) claimsOf(commit *gitstore.Commit) (claims []*Task, _ error) {
	changes, err := t.changedRecords(commit.Parents[0], commit.ID)
	err = cmp.Or(err, eachChange(t.store, changes, func(_ string, old, next record) {
		if task := orZero[Task](next); task.Held() && task.ClaimToken != orZero[Task](old).ClaimToken {
			claims = append(claims, task)
		}
	}))
	return claims, err
}

// unused reports that a claim still stands, and that its holder has not taken it up from another clone.
func unused(claimed, now *Task) bool {
	return (now.Status == InProgress || now.Status == Blocked) && now.ClaimToken == claimed.ClaimToken && millis(now.HeartbeatAt) == millis(claimed.HeartbeatAt)
}

// withdraw releases a task in the result, and on the published side too.
func (m *merger) withdraw(t *Task) error {
	holder, path := t.ClaimedBy, t.path()
	t.dropClaim()
	m.theirs.records[path], m.theirs.stored[path] = new(*t), m.stored[path]
	return m.saveTask(t, Released, holder)
}
