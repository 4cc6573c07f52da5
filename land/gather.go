package land

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/workflow"
)

// A load is a phase's work, put together but not yet on disk.
type load struct {
	// head is empty before the first commit. files is the tree of the working files.
	head, files string
	// local tasks land as they stand in this tree, and gathered ones from their snapshots.
	local, gathered []*workflow.Task
	// carried holds the tasks whose work a linked commit has brought already.
	carried []*workflow.Task
	// standing are the paths that are taken from the working files.
	standing workflow.Paths
	// dirty is how the working files differ from head.
	dirty changes
	// ours is head with the standing paths, and tree is ours with the gathered work.
	ours, tree string
}

// gather puts a phase's work together. It changes nothing that a user can see.
func (s *session) gather(c *workflow.Cargo) (*load, error) {
	m, err := s.memo()
	if err != nil {
		return nil, err
	}
	l := &load{head: s.resolve("HEAD"), files: s.capture()}
	headTree := s.treeOf(l.head)
	l.dirty = s.diff(headTree, l.files).outside(m.Exclude)
	for _, t := range c.Tasks {
		if err := cmp.Or(t.CheckWork(), s.sort(l, t, m.Token, c.Plan.Strict())); err != nil {
			return nil, err
		}
	}
	l.ours = s.overlay(headTree, l.dirty.under(l.standing))
	l.tree, err = s.stack(l.ours, l.local, l.gathered)
	return l, err
}

// sort decides where a task's work comes from.
func (s *session) sort(l *load, t *workflow.Task, token string, strict bool) error {
	standing := t.Files()
	switch {
	case !t.Unlanded():
		return nil
	case t.Work == nil:
		l.local, standing = append(l.local, t), t.LateFiles()
	case t.Work.Origin == token:
		l.local = append(l.local, t)
	case s.carrier(l.head, t, t.Work, strict) != "":
		l.carried, standing = append(l.carried, t), t.LateFiles()
	case s.resolve(t.Work.Commit) != "":
		l.gathered, standing = append(l.gathered, t), t.LateFiles()
	case len(t.Work.Changes) > 0:
		return errElsewhere(t).WithHint("land it in that clone; or merge its commit here, then stint task link add %d --kind commit --value REV", t.ID)
	}
	l.standing = workflow.NewPaths(append(l.standing, standing...)...)
	return nil
}

// shares returns each task's part of a load. It is what the task handed off,
// except for files that it has since linked, or that were edited and are its alone.
func (s *session) shares(l *load, now time.Time) map[workflow.TaskID]*workflow.Work {
	tasks := slices.Concat(l.local, l.gathered)
	taken := s.measure(s.treeOf(l.head), l.ours)
	shares := map[workflow.TaskID]*workflow.Work{}
	for _, t := range tasks {
		work, standing := *cmp.Or(t.Work, &workflow.Work{At: now}), t.LateFiles()
		if t.Work != nil && slices.Contains(l.local, t) {
			standing = t.Files()
		}
		alone := taken.under(standing)
		for _, other := range l.local {
			if other != t && other.Work != nil {
				alone = alone.outside(changes(other.Work.Changes).set())
			}
		}
		work.Paths, work.Changes = t.Files(), slices.Concat(changes(work.Changes).under(t.Files()).outside(alone.set()), alone)
		slices.SortFunc(work.Changes, func(a, b workflow.FileDelta) int { return strings.Compare(a.Path, b.Path) })
		shares[t.ID] = &work
	}
	return shares
}

// PhaseSite returns where to test a phase: this worktree, or if some of its work
// is in others, a temporary checkout of what would land.
func (w *Workspace) PhaseSite(c *workflow.Cargo) (site *Site, err error) {
	s := w.begin()
	defer s.end(&err)
	l, err := s.gather(c)
	if err != nil {
		return nil, err
	}
	if len(s.incoming(l)) == 0 {
		return &Site{Root: w.Root(), Tested: workflow.Tested{Tree: l.files}}, nil
	}
	return s.checkOut(s.commit(l.tree, "Work of one phase", l.head), nil), nil
}
