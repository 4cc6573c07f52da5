package workflow

import (
	"strings"
	"time"

	"github.com/stint/stint/gitstore"
)

// Resolve finds a commit of the store. It takes a time, as [ParsePast] reads
// it, or a git revision, in which HEAD stands for the store's latest commit.
func (t *Tracker) Resolve(revision string) (gitstore.ID, error) {
	log, err := t.store.Log()
	if err != nil {
		return "", Unavailable.Wrap(err)
	}
	defer log.Close()
	if log.Len() == 0 {
		return "", errNoStore()
	}
	position, err := t.position(log, revision)
	if err != nil {
		return "", Unavailable.Wrap(err)
	}
	if position < 0 {
		return "", NotFound.Errorf("the store has no commit at %q", revision).WithHint("git log refs/stint")
	}
	arrival, err := log.At(position)
	return arrival.Commit, Unavailable.Wrap(err)
}

// position returns -1 if the revision names nothing in the log.
func (t *Tracker) position(log *gitstore.Log, revision string) (int, error) {
	if when, ok := ParsePast(revision, t.Now()); ok {
		after, err := log.From(when.Add(time.Second))
		return after - 1, err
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
	name, _ := t.store.Repo().Git().Run("rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if name == "" {
		return -1, nil
	}
	return log.Find(name)
}

func isCommitName(text string) bool {
	return len(text) >= 7 && strings.Trim(text, "0123456789abcdef") == ""
}
