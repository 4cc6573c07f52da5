package checkout

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Each ref's name ends with its commit, so a hand-off that is refused cannot overwrite the ref of an accepted one.
const (
	// WorkRefs holds UID/COMMIT for each change that has not landed.
	WorkRefs = "refs/stint-local/work/"
	// keptRefs holds TIME/COMMIT for each commit that no task has needed since then.
	keptRefs = "refs/stint-local/kept/"

	// keepFor leaves time to land again, to reopen or to undo, since a change may be the only copy of its work.
	keepFor = 30 * 24 * time.Hour
)

// WorkRef names the ref of a task's change.
func WorkRef(taskUID, commit string) string { return WorkRefs + taskUID + "/" + commit }

// FetchedRef names the ref that holds a branch of the remote as stint last fetched it, beside the user's own
// remote-tracking one.
func FetchedRef(branch string) string {
	return "refs/stint-local/upstream/" + strings.TrimPrefix(branch, "refs/")
}

func keptRef(since time.Time, commit string) string {
	return fmt.Sprintf("%s%d/%s", keptRefs, since.Unix(), commit)
}

// Keep keeps a commit for 30 days from now.
func (s *Session) Keep(now time.Time, commit string) {
	s.Git("update-ref", keptRef(now, commit), commit)
}

// Descendants lists the tips of the branches, and the kept commits, that have a commit in their history.
func (s *Session) Descendants(commit string) []string {
	tips := strings.Fields(s.Git("for-each-ref", "--format=%(objectname)", "--contains", commit,
		"refs/heads/", "refs/remotes/", keptRefs))
	return slices.Compact(slices.Sorted(slices.Values(tips)))
}

// Sweep moves the changes that are no longer needed to the kept refs, and deletes the kept refs that are over
// 30 days old.
func (s *Session) Sweep(now time.Time, needed func(commit string) bool) {
	var orders []string
	moved, expired := map[string]bool{}, map[string]string{}
	refs := strings.Fields(s.Git("for-each-ref", "--format=%(refname)", WorkRefs, keptRefs))
	for _, ref := range refs {
		commit := path.Base(ref)
		since, _ := strconv.ParseInt(path.Base(path.Dir(ref)), 10, 64)
		switch {
		case needed(commit):
		case strings.HasPrefix(ref, WorkRefs):
			if !moved[commit] {
				orders = append(orders, "update "+keptRef(now, commit)+" "+commit)
			}
			moved[commit] = true
			orders = append(orders, "delete "+ref)
		case now.Sub(time.Unix(since, 0)) > keepFor:
			expired[ref] = commit
		}
	}
	if len(orders) > 0 {
		s.Feed(orders, "update-ref", "--stdin")
	}
	if s.err == nil {
		s.Fail(s.Repo.DropRefs(expired))
	}
}
