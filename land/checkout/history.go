package checkout

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
)

// Head returns the ref that is checked out, or "" if HEAD is detached, and its commit, or "" before the first.
func (s *Session) Head() (branch, commit string) {
	branch, commit, err := s.code.Head(s.Repo.GitDir)
	s.Fail(err)
	return branch, commit
}

// MainBranch returns the ref that the clone's main worktree has checked out, or "".
func (s *Session) MainBranch() string {
	branch, _, err := s.code.Head(s.Repo.CommonDir)
	s.Fail(err)
	return branch
}

// Resolve returns the commit that a name stands for, or "" if this clone has none.
func (s *Session) Resolve(name string) string {
	if name == "" || strings.ContainsAny(name, "\x00\n") {
		return ""
	}
	id, err := s.try(s.run, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err != nil {
		return ""
	}
	return id
}

// Has reports whether this clone has an object, given by its full hash.
func (s *Session) Has(id string) bool {
	has, err := s.code.Has(id)
	s.Fail(err)
	return has
}

// ReadCommit reads a commit that this clone has.
func (s *Session) ReadCommit(id string) gitstore.CodeCommit {
	if s.err != nil {
		return gitstore.CodeCommit{}
	}
	commit, _, err := s.code.Commit(id)
	s.Fail(err)
	return commit
}

// Parent returns a commit's first parent, or "" if it has none in this clone.
func (s *Session) Parent(id string) string {
	if parents := s.ReadCommit(id).Parents; len(parents) > 0 && s.Has(parents[0]) {
		return parents[0]
	}
	return ""
}

// Commit makes a commit that depends on its arguments alone: it has the time of
// its latest parent, needs no git identity and asks for no signature. Empty parents are skipped.
func (s *Session) Commit(tree, message string, parents ...string) string {
	commit := gitstore.CodeCommit{Tree: tree, Parents: NonEmpty(parents...), Message: message}
	for _, parent := range commit.Parents {
		commit.Time = max(commit.Time, s.ReadCommit(parent).Time)
	}
	if s.err != nil {
		return ""
	}
	return s.code.PutCommit(commit)
}

// Extend returns a child of commit that has the given tree, or commit itself if it already has that tree.
func (s *Session) Extend(commit, tree, message string) string {
	if commit != "" && tree == s.TreeOf(commit) {
		return commit
	}
	return s.Commit(tree, message, commit)
}

// Reaches reports whether a commit is in the history of another.
func (s *Session) Reaches(tip, commit string) bool {
	if tip == "" || commit == "" || !s.Has(commit) {
		return false
	}
	if tip == commit {
		return true
	}
	_, yes := s.Ask("merge-base", "--is-ancestor", commit, tip)
	return yes
}

// Unreached lists those of some commits, which this clone must have, that none of the tips reaches.
func (s *Session) Unreached(commits []string, tips ...string) []string {
	if len(commits) == 0 {
		return nil
	}
	lines := slices.Clone(commits)
	for _, tip := range NonEmpty(tips...) {
		lines = append(lines, "^"+tip)
	}
	beyond := strings.Fields(s.Feed(lines, "rev-list", "--stdin"))
	return slices.DeleteFunc(slices.Clone(commits), func(commit string) bool { return !slices.Contains(beyond, commit) })
}

// MergeBase returns a commit with all the history that one commit shares with any
// of some others, or "" if it shares none.
func (s *Session) MergeBase(commit string, others ...string) string {
	others = NonEmpty(others...)
	if commit == "" || len(others) == 0 {
		return ""
	}
	if slices.Contains(others, commit) {
		return commit
	}
	out, _ := s.Ask(append([]string{"merge-base", "--all", commit}, others...)...)
	return s.merged(strings.Fields(out)...)
}

// Join returns a commit that has both commits in its history: the later one if it contains the other, or else
// a merge.
func (s *Session) Join(first, second string) string {
	if second == "" || first == second {
		return first
	}
	latest := strings.Fields(s.Git("merge-base", "--independent", first, second))
	if len(latest) == 1 {
		return latest[0]
	}
	return s.merged(first, second)
}

// merged merges commits that have diverged. In a file where they conflict, the earliest in the list wins.
func (s *Session) merged(commits ...string) (joined string) {
	for _, next := range commits {
		if joined == "" {
			joined = next
			continue
		}
		base, _ := s.Ask("merge-base", joined, next)
		joined = s.Commit(s.Apply(base, joined, next), "Join a branch and its upstream", joined, next)
	}
	return joined
}

// Tips returns the commits of some branches and of their upstreams, whether git or stint fetched them, as far as
// those exist.
func (s *Session) Tips(branches ...string) []string {
	branches = NonEmpty(branches...)
	if len(branches) == 0 {
		return nil
	}
	var tips []string
	refs := s.Git(append([]string{"for-each-ref", "--format=%(objectname) %(upstream)"}, branches...)...)
	for line := range strings.Lines(refs) {
		commit, upstream, _ := strings.Cut(strings.TrimSpace(line), " ")
		tips = append(tips, commit, s.Branch(upstream))
	}
	for _, branch := range branches {
		tips = append(tips, s.Branch(FetchedRef(branch)))
	}
	return NonEmpty(tips...)
}

// Branch returns the commit of a full ref, or "" if there is none.
func (s *Session) Branch(ref string) string {
	if ref == "" {
		return ""
	}
	commit, err := s.code.Branch(ref)
	if err != nil { // git also follows a symbolic ref
		return s.Resolve(ref)
	}
	return commit
}

// ShallowEdge lists the commits at which a shallow clone's history is cut off.
func (c *Checkout) ShallowEdge() []string {
	edge, _ := os.ReadFile(filepath.Join(c.Repo.CommonDir, "shallow")) // a whole clone has no such file
	return strings.Fields(string(edge))
}

// Existing returns a commit if this clone has it, and otherwise "".
func (s *Session) Existing(commit string) string {
	if !s.Has(commit) {
		return ""
	}
	return commit
}
