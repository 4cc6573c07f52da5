package land

import (
	"cmp"
	"slices"
	"strings"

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
	// earlier is what other hand-offs from this tree changed, and owners says whose it is.
	earlier changes
	owners  map[string]workflow.TaskID
	// base is the tree of start with earlier.
	base  string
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
		origins = append(origins, visited[strings.LastIndexByte(visited, '\n')+1:])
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
	if m.Fork == d.fork {
		s.addEarlier(d, t, m, lookup)
	}
	d.base = s.overlay(d.start, d.earlier)
	return d
}

// addEarlier finds what tasks that were done in this tree before have left in
// it, so that the next task is not taken for its author.
func (s *session) addEarlier(d *draft, t *workflow.Task, m memo, lookup Lookup) {
	// Where this task has changed a file before, later tasks built on it, not it on them.
	own := cmp.Or(t.Work, &workflow.Work{})
	ownFiles := changes(own.Changes).set()
	latest := map[string]workflow.FileDelta{}
	for _, share := range s.handedOff(m, t.ID, lookup) {
		for _, change := range share.work.Changes {
			if share.landed || !ownFiles.Cover(change.Path) || slices.Contains(own.Inherits, share.task) {
				latest[change.Path], d.owners[change.Path] = change, share.task
			}
		}
	}
	for _, change := range latest {
		d.earlier = append(d.earlier, change)
	}
	d.earlier = s.available(d.earlier)
}

// A share is one task's work.
type share struct {
	task   workflow.TaskID
	work   *workflow.Work
	landed bool
}

// handedOff lists the work that came from this tree since it forked, oldest
// first, without the unlanded work of one task.
func (s *session) handedOff(m memo, but workflow.TaskID, lookup Lookup) (shares []share) {
	for _, id := range m.Handed {
		t, err := lookup(id)
		if s.fail(err); t == nil {
			continue
		}
		for _, link := range t.Landings() {
			shares = append(shares, share{id, link.Landed, true})
		}
		if t.Work != nil && id != but && t.Status != workflow.Abandoned {
			shares = append(shares, share{id, t.Work, false})
		}
	}
	shares = slices.DeleteFunc(shares, func(sh share) bool { return sh.work.Origin != m.Token || sh.work.Fork != m.Fork })
	slices.SortStableFunc(shares, func(a, b share) int { return a.work.At.Compare(b.work.At) })
	return shares
}

// available drops the changes whose new content this clone does not have.
func (s *session) available(c changes) changes {
	var ids strings.Builder
	for _, change := range c {
		if mode, id, _ := strings.Cut(change.New, " "); id != "" && mode != submoduleMode {
			ids.WriteString(id + "\n")
		}
	}
	if ids.Len() == 0 {
		return c
	}
	missing := map[string]bool{}
	for line := range strings.Lines(s.with(s.run.WithInput(strings.NewReader(ids.String())), "cat-file", "--batch-check")) {
		id, kind, _ := strings.Cut(line, " ")
		missing[id] = !strings.HasPrefix(kind, "blob")
	}
	return c.where(func(change workflow.FileDelta) bool {
		_, id, _ := strings.Cut(change.New, " ")
		return !missing[id]
	})
}

// own lists the difference between a draft's base and its files.
func (s *session) own(d *draft) changes { return s.diff(d.base, d.files).outside(s.excluded()) }

// changed is own without the changes of earlier tasks that were only undone.
func (s *session) changed(d *draft) changes {
	if len(d.earlier) == 0 {
		return s.own(d)
	}
	return s.own(d).under(s.diff(d.start, d.files).set())
}

// Changed lists the files that this worktree has changed for a task, committed or not.
func (w *Workspace) Changed(t *workflow.Task, lookup Lookup) (files []string, err error) {
	s := w.begin()
	defer s.end(&err)
	return s.changed(s.draft(t, lookup)).paths(), nil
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
