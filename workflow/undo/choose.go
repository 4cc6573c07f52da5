package undo

import (
	"slices"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// Choose returns the commit that revision names, or without one the latest change.
//
// If actor is not empty, the latest change must be that actor's. That keeps one
// agent of a fleet from undoing, unawares, what another wrote a moment after it.
func Choose(tracker *workflow.Tracker, revision, actor string, now time.Time) (gitstore.ID, error) {
	if _, isTime := history.ParsePast(revision, now); isTime {
		return "", record.Invalid.Errorf("undo takes back one commit, and %q is a time", revision).
			WithRemedy(remedy.ListEventsSince(revision))
	}
	if revision != "" {
		return history.Resolve(tracker, revision)
	}
	latest, err := latestChange(tracker)
	if err != nil {
		return "", err
	}
	if actor != "" && !madeBy(latest, actor) {
		const message = "the latest change, %.10s (%s), is %s's; name the commit that you mean"
		return "", record.Conflict.Errorf(message, latest.ID, latest.Subject, latest.Author).
			WithRemedy(remedy.ListRecentEvents())
	}
	return latest.ID, nil
}

// latestChange returns the last commit that there is anything to undo in. It
// passes over heartbeats, and over the merges and bookkeeping of a sync.
func latestChange(tracker *workflow.Tracker) (*gitstore.Commit, error) {
	t := tracker.State(state.Key{})
	for commit, err := range t.CommitsBackward() {
		if err != nil {
			return nil, record.Unavailable.Wrap(err)
		}
		if reversals, err := reversals(t, commit); err != nil || len(reversals) > 0 {
			return commit, record.Unavailable.Wrap(err)
		}
	}
	return nil, record.Invalid.Errorf("there is no change to undo")
}

// madeBy reports whether a commit is an actor's. It also looks at the
// events, since the commit's author field may not hold the exact name.
func madeBy(commit *gitstore.Commit, actor string) bool {
	return commit.Author == actor || slices.ContainsFunc(event.LinesOf(commit), func(e event.Line) bool {
		return e.Actor == actor
	})
}
