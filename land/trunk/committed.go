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

// Commits lists, oldest first, the commits of a revision or of a range A..B.
func Commits(s *checkout.Session, revision string) ([]string, error) {
	ends := strings.SplitN(revision, "..", 2)
	for i, end := range ends {
		if end == "" && len(ends) == 2 {
			end = "HEAD"
		}
		if ends[i] = s.Resolve(end); ends[i] == "" {
			return nil, record.Invalid.Errorf("%.80q names no commit in this clone", end).
				WithHint("give a commit or a range A..B; git fetch, if it is in another clone")
		}
	}
	commits := ends
	if len(ends) == 2 {
		commits = strings.Fields(s.Git("rev-list", "--topo-order", "--reverse", ends[1], "^"+ends[0]))
	}
	if len(commits) == 0 {
		return nil, record.Invalid.Errorf("the range %.80q has no commits", revision).
			WithHint("A..B is the commits that B has and A lacks")
	}
	return commits, nil
}

// Committed makes a task's change of some commits, given oldest first. It has the files that they touched, from
// before the first to after the last, so another's edit to one of those in between is shown too.
func (t Trunk) Committed(task *record.Task, commits []string) (c workflow.Committed, _ error) {
	s := t.s
	head := t.firstWithAll(commits)
	if head == "" {
		return c, record.Invalid.Errorf("the commits of task %d are on branches that have diverged", task.ID).
			WithHint("git pull, and then stint task done %d --commit A..B", task.ID)
	}
	fork := s.Parent(commits[0])
	var touched []string
	for _, commit := range commits {
		if cutOff(s, commit) {
			return c, record.Invalid.Errorf("this clone lacks the parent of commit %.12s", commit).
				WithHint("git fetch --deepen 1")
		}
		fork = s.MergeBase(fork, s.Parent(commit))
		touched = append(touched, s.Diff(s.Parent(commit), commit).Paths()...)
	}
	changes := s.Diff(fork, head).Under(record.NewPaths(touched...))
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
