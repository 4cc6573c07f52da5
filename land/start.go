package land

import (
	"cmp"
	"fmt"

	"github.com/stint/stint/workflow"
)

// inheritTrailer marks the commit that brings a task's tree the work that it builds on.
const inheritTrailer = "Stint-Inherits:"

func inheritMessage(tasks []workflow.TaskID) string {
	return fmt.Sprintf("Start from unlanded work\n\n%s %s", inheritTrailer, workflow.List(tasks))
}

// inheritCommit returns the last commit with inherited work that the tips have and start lacks, or "".
func (s *session) inheritCommit(tips []string, start string, filters ...string) string {
	return s.feed(onLines(tips)+"^"+start+"\n", append([]string{"rev-list", "-1", "--grep=^" + inheritTrailer, "--stdin"}, filters...)...)
}

// Started says what a task's tree was given.
type Started struct {
	// Inherits lists the tasks whose unlanded work the tree has, and Elsewhere
	// those whose work it lacks because that is in another clone.
	Inherits  []workflow.TaskID `json:"inherits"`
	Elsewhere []workflow.TaskID `json:"elsewhere,omitempty"`
	// Restored is set if the task's last snapshot was put back.
	Restored bool `json:"restored,omitempty"`
	// Conflicts lists the files in which the task's work met newer work, and that now hold conflict markers.
	Conflicts []string `json:"conflicts,omitempty"`
}

// Start makes this worktree a task's own, or refreshes it. Its branch moves to
// the commit of source plus one commit with the work of upstream, which comes
// from [workflow.View.Upstream]. What was done in the tree is carried along; a
// tree that is new to the task gets its last snapshot.
func (w *Workspace) Start(source *Workspace, t *workflow.Task, upstream []*workflow.Task) (started Started, err error) {
	m, err := w.memo()
	if err := cmp.Or(err, t.CheckWork()); err != nil {
		return started, err
	}
	if m.Task != 0 && m.Task != t.ID {
		return started, workflow.Conflict.Errorf("%s is the worktree of task %d", w.Root(), m.Task)
	}
	handedOff := t.Status == workflow.InReview || t.Status == workflow.Done
	if handedOff && m.Task != 0 {
		return Started{Inherits: m.Inherits}, nil
	}
	s := w.begin()
	defer s.end(&err)
	restore := m.Task == 0 && t.Work != nil && s.resolve(t.Work.Commit) != ""
	next := memo{Task: t.ID}
	if next.Start, next.Trunk, err = source.ground(); err != nil {
		return started, err
	}
	if handedOff && restore {
		next.Start, next.Base, next.Inherits = cmp.Or(t.Work.Fork, t.Work.Base), t.Work.Base, t.Work.Inherits
	} else if started.Elsewhere, err = s.inherit(&next, upstream); err != nil {
		return started, err
	}
	if t.Work != nil && m.Task == 0 && !restore {
		started.Elsewhere = append(started.Elsewhere, t.ID)
	}
	started.Inherits, started.Restored = next.Inherits, restore
	started.Conflicts = s.moveOnto(m, next, t, restore)
	return started, nil
}

// inherit works out the commit that a task's tree should start from.
func (s *session) inherit(next *memo, upstream []*workflow.Task) (elsewhere []workflow.TaskID, err error) {
	// The branch keeps what it has taken from a trunk that is further on.
	next.Start = s.join(append([]string{next.Start}, s.mergeBases("HEAD", s.trunks(next.Trunk)...)...)...)
	var tasks []*workflow.Task
	for _, t := range upstream {
		switch err := t.CheckWork(); {
		case err != nil:
			return nil, err
		case s.carrier(next.Start, t, t.Work, false) != "":
		case s.resolve(t.Work.Commit) == "":
			elsewhere = append(elsewhere, t.ID)
		default:
			tasks, next.Inherits = append(tasks, t), append(next.Inherits, t.ID)
		}
	}
	tree, err := s.stack(s.treeOf(next.Start), nil, tasks)
	if err != nil {
		return nil, err
	}
	next.Base = s.extend(next.Start, tree, inheritMessage(next.Inherits))
	return elsewhere, nil
}

// Ground returns the commit that new trees start from: HEAD, or in a task's tree the branch that it was set up from.
func (w *Workspace) Ground() (string, error) {
	commit, _, err := w.ground()
	return commit, err
}

func (w *Workspace) ground() (commit, branch string, err error) {
	s := w.begin()
	defer s.end(&err)
	if m := s.recall(); m.Task == 0 {
		commit, branch = s.resolve("HEAD"), s.branch()
	} else if commit, branch = s.resolve(m.Trunk), m.Trunk; commit == "" {
		if commit = s.resolve("main-worktree/HEAD"); !s.reaches(commit, m.Start) {
			commit = m.Start
		}
	}
	if commit == "" {
		err = workflow.Invalid.Errorf("the repository has no commit for a worktree to start from").WithHint("git commit")
	}
	return commit, branch, err
}

// adopt returns the memo for a tree that is new to a task. Its branch may be from an earlier tree.
func (s *session) adopt(m, next memo, t *workflow.Task) memo {
	m.Task, m.Trunk, m.Start, m.Base = t.ID, next.Trunk, next.Start, next.Start
	m.Handed = []workflow.TaskID{t.ID}
	// The reflog has the commit as it was made, before any rebase or amend.
	if found := s.inheritCommit(append(targets(s.branchLog()), "HEAD"), next.Start, "--committer="+committer); found != "" {
		m.Start, m.Base = s.resolve(found+"^"), found
	} else if work := t.LastWork(); work != nil && s.resolve(work.Fork) != "" && !s.reaches(next.Start, work.Fork) {
		m.Start, m.Base = work.Fork, work.Fork
	}
	return m
}

// moveOnto takes the tree's commits and files from their old base to a new one.
func (s *session) moveOnto(old, next memo, t *workflow.Task, restore bool) (conflicts []string) {
	s.fail(s.checkSettled())
	if old.Task == 0 {
		old = s.adopt(old, next, t)
	}
	d := s.draftBy(old, t, only(t))
	if old.Start == next.Start && s.treeOf(d.start) == s.treeOf(next.Base) && s.reaches(d.head, d.start) {
		next.Base = d.start
	}
	files, conflicts := s.merge(d.base, d.files, next.Base)
	if restore {
		since := t.Work.Base
		if t.Work.Head != t.Work.Fork && !s.reaches(t.Work.Base, s.resolve(t.Work.Head)) && s.reaches(d.head, s.resolve(t.Work.Head)) {
			since = t.Work.Head // the branch has the part that was committed
		}
		var more []string
		files, more = s.merge(since, files, t.Work.Commit)
		conflicts = workflow.NewPaths(append(conflicts, more...)...)
	}
	head := s.headOn(d, next.Base)
	s.rewrite(s.diff(d.files, files))
	if head != d.head {
		s.git("update-ref", "-m", "stint: start task", "HEAD", head, d.head)
		s.follow(s.diff(s.treeOf(d.head), head).paths())
	}
	if s.err == nil {
		_, err := s.remember(func(m *memo) {
			m.Task, m.Trunk, m.Start, m.Base, m.Inherits = next.Task, next.Trunk, next.Start, next.Base, next.Inherits
		})
		s.fail(err)
	}
	return conflicts
}

// headOn returns the commit for a branch whose base moves. Commits of its own stay in its history.
func (s *session) headOn(d *draft, base string) string {
	if d.head == "" || d.head == d.start || d.head == d.fork {
		return base
	}
	// Landed work that the branch has committed is part of what it started from.
	landed := s.diff(d.start, d.base).outside(s.diff(d.head, d.files).set())
	tree, collided := s.merge(s.overlay(d.start, landed), d.head, base)
	tree = s.takeFrom(base, tree, collided) // the markers belong in the files, not in a commit
	if tree == s.treeOf(d.head) && s.reaches(d.head, base) {
		return d.head
	}
	return s.commit(tree, "Take up newer work", d.head, base)
}
