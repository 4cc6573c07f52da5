package repair

import (
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/record"
)

// CommitToUndo returns the commit that revision names, or without one the latest change.
//
// If actor is not empty, the latest change must be that actor's. That keeps one
// agent of a fleet from undoing, unawares, what another wrote a moment after it.
func CommitToUndo(tracker *workflow.Tracker, revision, actor string, now time.Time) (gitstore.ID, error) {
	if _, isTime := history.ParsePast(revision, now); isTime {
		return "", record.Invalid.Errorf("undo takes back one commit, and %q is a time", revision).
			WithHint("stint events --since %s", revision)
	}
	if revision != "" {
		return history.Resolve(tracker, revision)
	}
	latest, err := LatestChange(tracker)
	if err != nil {
		return "", err
	}
	if actor != "" && !MadeBy(latest, actor) {
		const message = "the latest change, %.10s (%s), is %s's; name the commit that you mean"
		return "", record.Conflict.Errorf(message, latest.ID, latest.Subject, latest.Author).
			WithHint("stint events --limit 20")
	}
	return latest.ID, nil
}
