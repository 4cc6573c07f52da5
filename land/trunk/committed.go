package trunk

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A Span is some commits, oldest first.
type Span struct {
	Commits []string
	// fork is set for a range: it has all of the last commit's history that is not in the range.
	fork string
}

// Span returns the commits of a revision or of a range A..B.
func (t Trunk) Span(revision string) (span Span, _ error) {
	ends := strings.SplitN(revision, "..", 2)
	for i, end := range ends {
		if end == "" && len(ends) == 2 {
			end = "HEAD"
		}
		if ends[i] = t.s.Resolve(end); ends[i] == "" {
			return span, record.Invalid.Errorf("%.80q names no commit in this clone", end).
				WithHint("give a commit or a range A..B; git fetch, if it is in another clone")
		}
	}
	if len(ends) == 1 {
		return Span{Commits: ends}, nil
	}
	others := append(t.takenIn(ends[0], ends[1]), ends[0])
	span = Span{Commits: t.between(others, ends[1]), fork: t.s.MergeBase(ends[1], others...)}
	if len(span.Commits) == 0 {
		return span, record.Invalid.Errorf("the range %.80q has no commits", revision).
			WithHint("A..B is the commits that B has and A lacks")
	}
	return span, nil
}

// takenIn lists commits of the trunk that a range of a branch has only because the branch has kept up with it.
func (t Trunk) takenIn(start, tip string) (commits []string) {
	if t.Has(tip) {
		return nil
	}
	if start == t.s.Branch(t.Ref) { // which may be behind
		commits = t.published()
	}
	for _, commit := range t.between(append(t.Tips(), start), tip) {
		if parents := t.s.ReadCommit(commit).Parents; len(parents) > 1 && t.Has(parents[1]) {
			commits = append(commits, parents[1])
		}
	}
	return commits
}

// Committed makes a task's change of some commits. Unless they are a range, it has the files that they touched, from
// before the first to after the last, so another's edit to one of those in between is shown too.
func (t Trunk) Committed(task *record.Task, span Span) (c workflow.Committed, _ error) {
	s, commits := t.s, span.Commits
	head := t.firstWithAll(commits)
	if head == "" {
		return c, record.Invalid.Errorf("the commits of task %d are on branches that have diverged", task.ID).
			WithHint("git pull, and then stint task done %d --commit A..B", task.ID)
	}
	for _, commit := range commits {
		if cutOff(s, commit) {
			return c, record.Invalid.Errorf("this clone lacks the parent of commit %.12s", commit).
				WithHint("git fetch --deepen 1")
		}
	}
	fork, changes := span.changes(s, head)
	if unnamed := slices.DeleteFunc(changes.Paths(), utf8.ValidString); len(unnamed) > 0 {
		return c, record.Invalid.Errorf("a change cannot hold a file whose name is not UTF-8: %q", unnamed[0]).
			WithHint("rename it")
	}
	change := history.Build(s, task, fork, head, changes)
	c.Work = &record.Work{
		Commit: change.Commit, Base: change.Base, Fork: fork, Head: head, Tree: s.TreeOf(head), Commits: commits,
		Paths:   record.NewPaths(append(task.Files(), changes.Paths()...)...),
		Changes: s.Measure(change.Base, change.Commit),
	}
	c.Work.Branch, _ = s.Head()
	if t.Has(head) {
		c.Trunk = t.Ref
		c.Work.Branch = t.Ref
	}
	c.Authors = authors(s, commits)
	c.Same = task.Status == record.InReview && task.Work != nil && makes(s, task, change)
	return c, s.Err()
}

// changes returns the commit that a span's work starts from, and what it has done to that by a later one.
func (span Span) changes(s *checkout.Session, head string) (fork string, _ checkout.Changes) {
	if span.fork != "" {
		return span.fork, s.Diff(span.fork, head)
	}
	fork = s.Parent(span.Commits[0])
	var touched []string
	for _, commit := range span.Commits {
		fork = s.MergeBase(fork, s.Parent(commit))
		touched = append(touched, s.Diff(s.Parent(commit), commit).Paths()...)
	}
	return fork, s.Diff(fork, head).Under(record.NewPaths(touched...))
}

// firstWithAll returns the last of some commits if it has the others in its history, or else a tip that does.
func (t Trunk) firstWithAll(commits []string) string {
	for _, head := range append([]string{commits[len(commits)-1]}, t.Tips()...) {
		if len(t.s.Unreached(commits, head)) == 0 {
			return head
		}
	}
	return ""
}

// makes reports whether the change that a task has handed off does all that another does, and no more.
func makes(s *checkout.Session, task *record.Task, other history.Change) bool {
	own, found := history.Open(s, task, task.Work)
	if !found {
		return false
	}
	merged, collided := history.Apply(s, other.Base, own, task.Work)
	return len(collided) == 0 && merged == s.TreeOf(other.Commit)
}

// authors lists who wrote some commits, as those say and as the mailmap does, and then their co-authors.
func authors(s *checkout.Session, commits []string) (people []record.Contact) {
	log := s.Feed(commits, "log", "--no-walk=unsorted", "--no-show-signature", "--format=%aN<%aE%n%an<%ae", "--stdin")
	for line := range strings.SplitSeq(log, "\n") {
		name, email, _ := strings.Cut(line, "<")
		people = append(people, record.Contact{Name: name, Email: email})
	}
	reader := NewReader()
	for _, commit := range commits {
		people = append(people, reader.CoAuthors(s.ReadCommit(commit).Message)...)
	}
	return people
}
