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

// A Choice is the commit to take back.
type Choice struct {
	Commit gitstore.ID
	// Elsewhere is a later change that was made under the caller's name in another clone, if there is one.
	Elsewhere *gitstore.Commit
}

// Choose returns the commit that revision names, or without one the caller's own last change.
//
// A change is the caller's own if it was made in this clone, and they asked for it or it is in their name.
// A name alone does not tell: two people, or the agents of two fleets, may share one.
func Choose(tracker *workflow.Tracker, revision, caller string, now time.Time) (Choice, error) {
	if _, isTime := history.ParsePast(revision, now); isTime {
		return Choice{}, record.Invalid.Errorf("undo takes back one commit, and %q is a time", revision).
			WithRemedy(remedy.ListEventsSince(revision))
	}
	if revision == "" {
		return lastChangeOf(tracker.State(state.Key{}), caller)
	}
	commit, err := history.Resolve(tracker, revision)
	return Choice{Commit: commit}, err
}

// lastChangeOf passes over heartbeats, which leave nothing to undo, and over all that names no
// caller, such as the merges and bookkeeping of a sync.
func lastChangeOf(store *state.Store, name string) (choice Choice, _ error) {
	identity, err := store.ReadIdentity()
	if err != nil {
		return choice, record.Unavailable.Wrap(err)
	}
	caller := gitstore.NewCaller(identity.Token, name)
	for commit, err := range store.CommitsBackward() {
		if err != nil {
			return choice, record.Unavailable.Wrap(err)
		}
		here := commit.Caller.Clone == caller.Clone
		named := commit.Caller.Name == caller.Name || madeBy(commit, name)
		if commit.Caller.Clone == "" || !named || !here && choice.Elsewhere != nil {
			continue
		}
		reversals, err := reversals(store, commit)
		switch {
		case err != nil:
			return choice, record.Unavailable.Wrap(err)
		case len(reversals) == 0:
		case here:
			choice.Commit = commit.ID
			return choice, nil
		default:
			choice.Elsewhere = commit
		}
	}
	refusal := record.Invalid.Errorf("%s has made no change in this clone; name the commit that you mean", name)
	if other := choice.Elsewhere; other != nil {
		return choice, refusal.WithHint("the last under that name in another clone is %q: stint undo %.10s",
			other.Subject, other.ID)
	}
	return choice, refusal.WithRemedy(remedy.ListRecentEvents())
}

// madeBy reports whether a commit is an actor's. It also looks at the
// events, since the commit's author field may not hold the exact name.
func madeBy(commit *gitstore.Commit, actor string) bool {
	return commit.Author == actor || slices.ContainsFunc(event.LinesOf(commit), func(e event.Line) bool {
		return e.Actor == actor
	})
}
