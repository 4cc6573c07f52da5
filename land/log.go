package land

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A revision is a commit as git's logs describe it.
type revision struct {
	id      string
	parents []string
	// stamp is its author, author date and subject, which a rebase carries over to its copy.
	stamp string
}

// A move is an entry of a reflog.
type move struct {
	revision
	// previous is where the ref was before, if the log goes back that far.
	previous revision
	at       time.Time
	// action is what made it, such as "commit (amend)".
	action string
}

const revisionFormat = "--format=%H%x00%P%x00%ae %at %s"

func parseRevision(line string) (r revision, rest []string) {
	parts := strings.Split(strings.TrimSuffix(line, "\n"), "\x00")
	return revision{parts[0], strings.Fields(parts[1]), parts[2]}, parts[3:]
}

// parent is empty for the first commit.
func (r revision) parent() string {
	if len(r.parents) == 0 {
		return ""
	}
	return r.parents[0]
}

// log lists the commits that the tips have and that stop lacks, parents first. Empty names are skipped.
func (s *session) log(tips []string, stop ...string) (found []revision) {
	names := present(tips...)
	if len(names) == 0 {
		return nil
	}
	for _, id := range present(stop...) {
		names = append(names, "^"+id)
	}
	for line := range strings.Lines(s.feed(onLines(names), "rev-list", "--topo-order", "--reverse", "--no-commit-header", revisionFormat, "--stdin")) {
		r, _ := parseRevision(line)
		found = append(found, r)
	}
	return found
}

// reflog lists the moves of a ref, oldest first.
func (s *session) reflog(ref string) (moves []move) {
	out, _ := s.try(s.run, "log", "--walk-reflogs", "--no-show-signature", "--date=unix", revisionFormat+"%x00%gd%x00%gs", ref, "--") // there may be no reflog
	var previous revision
	for _, line := range slices.Backward(slices.Collect(strings.Lines(out))) {
		r, entry := parseRevision(line)
		_, date, _ := strings.Cut(strings.TrimSuffix(entry[0], "}"), "@{")
		seconds, _ := strconv.ParseInt(date, 10, 64)
		action, _, _ := strings.Cut(entry[1], ":")
		moves, previous = append(moves, move{r, previous, time.Unix(seconds, 0), action}), r
	}
	return moves
}

// wrote reports whether a move made a new change. Merges, rebases and landings only carry changes along.
func (m move) wrote() bool {
	switch m.action {
	case "commit", "commit (initial)", "commit (amend)", "commit (cherry-pick)", "cherry-pick", "revert", "am":
		return true
	}
	return false
}

func (m move) amended() bool { return m.action == "commit (amend)" && m.previous.id != "" }

// before returns the commit that a move's change was made to.
func (m move) before() string {
	if m.amended() {
		return m.previous.id
	}
	return m.parent()
}

// branchLog is the reflog of the current branch, which outlives the worktree.
func (s *session) branchLog() []move { return s.reflog(cmp.Or(s.branch(), "HEAD")) }

func targets(moves []move) (ids []string) {
	for _, m := range moves {
		ids = append(ids, m.id)
	}
	return ids
}

// countResets counts the times that git reset, or git stash, has run in the worktree.
func (s *session) countResets() int {
	out, _ := s.try(s.run, "rev-list", "--count", "--walk-reflogs", "--grep-reflog=^reset: ", "HEAD", "--") // there may be no reflog
	n, _ := strconv.Atoi(out)
	return n
}
