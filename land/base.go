package land

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/workflow"
)

// A Lookup returns a task, or nil if there is none.
type Lookup func(workflow.TaskID) (*workflow.Task, error)

// A draft is a worktree's files, and what they were before a task touched them.
type draft struct {
	// head and fork are empty before the first commit.
	head, fork string
	// start is the commit of fork with the work that the tree was set up with.
	start    string
	inherits []workflow.TaskID
	// base is the tree of start with what other hand-offs left here, and owners says whose that is.
	base   string
	owners map[string]workflow.TaskID
	// spent lists the tasks that were handed off here, and no longer bear on the base.
	spent []workflow.TaskID
	files string
}

// fork returns the last commit of head that is not the worktree's own work. In
// the main worktree that is head itself.
func (s *session) fork(head string, m memo) string {
	if !s.linked() || head == "" {
		return head
	}
	origins := []string{s.resolve("main-worktree/HEAD"), s.resolve(m.Start)}
	if m.Task == 0 {
		visited, _ := s.try(s.run, "rev-list", "--walk-reflogs", "HEAD", "--") // there may be no reflog
		// The branch may have been rebased on a remote that the main worktree lags behind.
		upstream, _ := s.try(s.repo.Git().WithEnv("GIT_DIR="+s.repo.CommonDir), "rev-parse", "--verify", "--quiet", "@{upstream}")
		origins = append(origins, visited[strings.LastIndexByte(visited, '\n')+1:], upstream)
	}
	if origins = slices.DeleteFunc(origins, func(id string) bool { return id == "" }); len(origins) == 0 {
		return head
	}
	fork, _ := s.ask(s.run, append([]string{"merge-base", head}, origins...)...)
	return cmp.Or(fork, head)
}

func (s *session) draft(t *workflow.Task, lookup Lookup) *draft {
	m, err := s.memo()
	s.fail(err)
	d := &draft{head: s.resolve("HEAD"), files: s.capture(), inherits: m.Inherits, owners: map[string]workflow.TaskID{}}
	d.fork = s.fork(d.head, m)
	switch d.start = d.fork; {
	case d.fork == "":
		d.start = s.commit(s.treeOf(""), "Start with nothing")
	case m.Task == 0 || m.Base == m.Start:
	case d.fork == m.Start:
		d.start = m.Base
	default: // the branch has been brought up to date by hand
		if tree, collided := s.merge(m.Start, d.fork, m.Base); len(collided) == 0 {
			d.start = s.commit(tree, inheritMessage(m.Inherits), d.fork)
		}
	}
	if m.Task != 0 && d.start != d.fork && d.fork != "" {
		s.forgetReset(d)
	}
	d.base = s.treeOf(d.start)
	if !s.linked() && d.head != "" && t.ClaimedAt != nil && (t.Work == nil || t.Work.Origin == m.Token) {
		d.base = s.beforeCommits(d.head, *t.ClaimedAt)
	}
	s.addEarlier(d, t, m, lookup)
	return d
}

// forgetReset takes out of a task's start the inherited work that a reset has
// taken off its branch, or the task would seem to undo that work.
func (s *session) forgetReset(d *draft) {
	if s.inheritCommit(d.head, d.fork) != "" {
		return
	}
	gone, _ := s.traces(d.files, s.diff(d.fork, d.start))
	if tree := s.overlay(d.start, gone.reversed()); tree == s.treeOf(d.fork) {
		d.start = d.fork
	} else if len(gone) > 0 {
		d.start = s.commit(tree, inheritMessage(d.inherits), d.fork)
	}
}

// beforeCommits returns the tree of head without what was committed in this
// worktree since a time. Landings, merges and pulled commits stay in it.
func (s *session) beforeCommits(head string, since time.Time) string {
	tree, after := s.treeOf(head), fmt.Sprintf("--max-age=%d", since.Unix()+1)
	made, _ := s.try(s.run, "rev-list", "--walk-reflogs", after, "--grep-reflog=^commit", "--grep-reflog=(pick)", "--basic-regexp", "HEAD", "--") // there may be no reflog
	if made == "" {
		return tree
	}
	for line := range strings.Lines(s.git("rev-list", "--parents", "--no-merges", after, "--invert-grep", "--grep=^"+landingTrailer, head, "--")) {
		commit, parent, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !strings.Contains(made, commit) {
			continue
		}
		undone, collided := s.merge(commit, tree, parent)
		tree = s.overlay(undone, s.diff(undone, s.treeOf(parent)).under(workflow.NewPaths(collided...)))
	}
	return tree
}

// own lists the difference between a draft's base and its files.
func (s *session) own(d *draft) changes { return s.diff(d.base, d.files).outside(s.excluded()) }

// Changed lists the files that this worktree has changed for a task, committed or not.
func (w *Workspace) Changed(t *workflow.Task, lookup Lookup) (files []string, err error) {
	s := w.begin()
	defer s.end(&err)
	return s.own(s.draft(t, lookup)).paths(), nil
}

func noTasks(workflow.TaskID) (*workflow.Task, error) { return nil, nil }

// homeOf returns the worktree that has a task's work in progress: its own if
// anything was done there, else this one.
func (w *Workspace) homeOf(t *workflow.Task) (*Workspace, error) {
	own := w.TreeOf(t.ID)
	if own == nil || own == w || t.Status.Finished() {
		return w, nil
	}
	changed, err := own.Changed(t, noTasks)
	if len(changed) == 0 {
		return w, err
	}
	return own, err
}
