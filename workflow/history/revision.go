package history

import (
	"strings"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/when"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// Resolve finds a commit of the store. It takes a time, as [ParsePast] reads
// it, or a git revision, in which HEAD stands for the store's latest commit.
func Resolve(tracker *workflow.Tracker, revision string) (gitstore.ID, error) {
	commit, err := ResolveStart(tracker, revision)
	if err == nil && commit == "" {
		err = record.NotFound.Errorf("the store has no commit at %q, which is before its first", revision).
			WithHint("git log refs/stint")
	}
	return commit, err
}

// ResolveStart is [Resolve], but a time before the first commit gives the zero commit.
func ResolveStart(tracker *workflow.Tracker, revision string) (gitstore.ID, error) {
	t := tracker.State(state.Key{})
	log, err := t.OpenLog()
	if err != nil {
		return "", err
	}
	defer log.Close()
	var position int
	if at, isTime := ParsePast(revision, t.Now()); isTime {
		position, err = positionAt(log, at)
	} else {
		position, err = positionOf(t, log, revision)
		if err == nil && position < 0 {
			const message = "the store has no commit at %q; " +
				"give a commit, HEAD~N, a date, an RFC 3339 time or a duration such as 2h"
			err = record.NotFound.Errorf(message, revision).WithHint("git log refs/stint")
		}
	}
	if err != nil || position < 0 {
		return "", record.Unavailable.Wrap(err)
	}
	arrival, err := log.At(position)
	return arrival.Commit, record.Unavailable.Wrap(err)
}

// ParsePast reads a time or a duration ago. What could be the start of a commit's name, as 1234d could, is not one.
func ParsePast(text string, now time.Time) (time.Time, bool) {
	if isCommitName(text) {
		return time.Time{}, false
	}
	return when.Past(text, now)
}

// positionAt finds the last commit up to a time. A whole second stands for all
// of that second. Within one, only the events tell the time.
func positionAt(log *gitstore.Log, at time.Time) (int, error) {
	after, err := log.From(at.Add(time.Second))
	for ; err == nil && after > 0 && at.Nanosecond() != 0; after-- {
		if commit, err := log.Commit(after - 1); err != nil || !timeOf(commit).After(at) {
			return after - 1, err
		}
	}
	return after - 1, err
}

// timeOf returns when a commit was made, as exactly as it says.
func timeOf(commit *gitstore.Commit) time.Time {
	if events := event.LinesOf(commit); len(events) > 0 {
		return events[0].At
	}
	return commit.At
}

// positionOf returns -1 if the revision names nothing in the log.
func positionOf(t *state.Store, log *gitstore.Log, revision string) (int, error) {
	if revision == "HEAD" {
		return log.Len() - 1, nil
	}
	if isCommitName(revision) {
		return log.Find(revision)
	}
	if steps, ok := strings.CutPrefix(revision, "HEAD"); ok {
		tip, err := log.At(log.Len() - 1)
		if err != nil {
			return 0, err
		}
		revision = tip.Commit.String() + steps
	}
	name, _ := t.Files().Repo().Git().Run("rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if name == "" {
		return -1, nil
	}
	return log.Find(name)
}

func isCommitName(text string) bool {
	return len(text) >= 7 && strings.Trim(text, "0123456789abcdef") == ""
}

// ResolveWithTime is [Resolve], and also tells the time: the one that the revision names, or else its commit's.
func ResolveWithTime(tracker *workflow.Tracker, revision string) (gitstore.ID, time.Time, error) {
	commit, err := Resolve(tracker, revision)
	if err != nil {
		return "", time.Time{}, err
	}
	if then, isTime := ParsePast(revision, tracker.Now()); isTime {
		return commit, then, nil
	}
	made, err := tracker.Store().Commit(commit)
	if err != nil {
		return "", time.Time{}, record.Unavailable.Wrap(err)
	}
	return commit, timeOf(made), nil
}

// ViewPast is [workflow.Tracker.ViewAt] for a revision. The view's clock stands at the
// revision's time, so that a claim is stale, or a task deferred, only if it was then.
func ViewPast(tracker *workflow.Tracker, revision string, fn func(*workflow.View) error) error {
	commit, then, err := ResolveWithTime(tracker, revision)
	if err != nil {
		return err
	}
	return tracker.State(state.Key{}).ViewThen(commit, then, fn)
}
