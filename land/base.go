package land

import (
	"github.com/stint/stint/workflow"
)

// A Lookup returns a task, or nil if there is none.
type Lookup func(workflow.TaskID) (*workflow.Task, error)

// A draft is a worktree's files, and what they were before a task touched them.
type draft struct {
	// head and fork are empty before the first commit.
	head, fork string
	// start is a commit of fork with the other people's work that the branch has, and that the tree was set up with.
	start    string
	inherits []workflow.TaskID
	// base is the tree of start with what other hand-offs left here, and owners says whose that is.
	base   string
	owners map[string]workflow.TaskID
	// spent lists the tasks that were handed off here, and no longer bear on the base.
	spent []workflow.TaskID
	// lacking lists the files that have lost what the task itself landed from here.
	lacking []string
	// files is the tree of the working files. Its listing is read only if there were earlier hand-offs.
	files   string
	listing listing
}

func (s *session) draft(t *workflow.Task, lookup Lookup) *draft {
	return s.draftBy(s.recall(), t, lookup)
}

func (s *session) draftBy(m memo, t *workflow.Task, lookup Lookup) *draft {
	head := s.resolve("HEAD")
	d := &draft{head: head, fork: head, start: head, files: s.capture(), inherits: m.Inherits, owners: map[string]workflow.TaskID{}}
	switch {
	case head == "":
		d.start = s.commit(s.treeOf(""), "Start with nothing")
	case s.linked():
		d.fork, d.start = s.fork(head, m)
		d.start = s.withInherited(d, m)
	}
	d.base = s.treeOf(d.start)
	if !s.linked() && head != "" && t.ClaimedAt != nil && (t.Work == nil || t.Work.Origin == m.Token) {
		d.base = s.beforeWriting(head, *t.ClaimedAt)
	}
	s.addEarlier(d, t, m, lookup)
	return d
}

// withInherited returns a draft's start with the work that its tree was set up with. It
// leaves out what a reset has taken off the branch, or the task would seem to undo that.
func (s *session) withInherited(d *draft, m memo) string {
	if m.Task == 0 || m.Base == m.Start {
		return d.start
	}
	tree := s.apply(m.Start, d.start, m.Base)
	if s.inheritCommit([]string{d.head}, d.fork) == "" {
		tree = s.overlay(tree, s.gone(d.files, s.diff(d.start, tree)).reversed())
	}
	if d.start == m.Start && tree == s.treeOf(m.Base) {
		return m.Base
	}
	return s.extend(d.start, tree, inheritMessage(m.Inherits))
}

// own lists the difference between a draft's base and its files.
func (s *session) own(d *draft) changes { return s.diff(d.base, d.files).outside(s.recall().Exclude) }

// Changed lists the files that this worktree has changed for a task, committed or not.
func (w *Workspace) Changed(t *workflow.Task, lookup Lookup) (files []string, err error) {
	if err := w.checkSettled(); err != nil {
		return nil, err
	}
	s := w.begin()
	defer s.end(&err)
	return s.own(s.draft(t, lookup)).paths(), nil
}

// only returns a lookup that knows one task.
func only(t *workflow.Task) Lookup {
	return func(id workflow.TaskID) (*workflow.Task, error) {
		if id != t.ID {
			return nil, nil
		}
		return t, nil
	}
}

// homeOf returns the worktree that has a task's work in progress: its own if
// anything was done there, else this one.
func (w *Workspace) homeOf(t *workflow.Task) (*Workspace, error) {
	own := w.TreeOf(t.ID)
	if own == nil || own == w || t.Status.Finished() {
		return w, nil
	}
	if underWay := own.checkSettled() != nil; underWay {
		return own, nil
	}
	changed, err := own.Changed(t, only(t))
	if len(changed) == 0 {
		return w, err
	}
	return own, err
}
