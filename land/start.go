package land

import (
	"cmp"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/land/worktree"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

const inheritMessage = "Start from unlanded work"

// A TreeOrder asks for a worktree.
type TreeOrder struct {
	// Name is both its directory and its branch. The tree of a task needs none.
	Name    string
	Task    record.TaskID
	Consent worktree.Consent
	DryRun  bool
}

// Start makes a managed worktree. A task's tree gets a recorded base: the trunk's tip,
// plus the changes of the task's dependencies that it lacks. If the task has
// a tree, Start refreshes that base, and carries along what was done there.
func (w *Workspace) Start(order TreeOrder) (_ *worktree.Setup, err error) {
	openManager := w.trustedWorktrees
	if order.DryRun {
		openManager = w.Farm
	}
	worktrees, err := openManager()
	if err != nil {
		return nil, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	request := worktree.Request{Name: order.Name, From: w.trunk(s), Consent: order.Consent, DryRun: order.DryRun}
	request.Runner, err = w.runner(Limits{}, nil)
	if err != nil {
		return nil, err
	}
	if order.Task != 0 {
		request.Task, err = w.task(order.Task)
		if err != nil {
			return nil, err
		}
		request.Start = func(tree *checkout.Checkout, was checkout.Anchor) (worktree.Started, error) {
			return w.startTask(tree, request.Task, request.From, was)
		}
	}
	if s.Err() != nil {
		return nil, s.Err()
	}
	setup, err := worktrees.Setup(w.Access.Context, request)
	if err != nil {
		return setup, err
	}
	w.notifyOf(setup.MissingSubmodules,
		"the tree lacks these submodules, because this clone does not have their commits; "+
			"git submodule update --init gets them")
	if setup.Started != nil && len(setup.Elsewhere) > 0 {
		w.notify("the tree lacks the work of tasks %s, which is in another clone; "+
			"git pull on the trunk if it has landed, and run this again", record.List(setup.Elsewhere))
	}
	return setup, nil
}

// startTask moves a task's tree onto a new base. was is the base of its branch, if that is from an earlier tree.
func (w *Workspace) startTask(
	tree *checkout.Checkout, t *record.Task, next, was checkout.Anchor,
) (started worktree.Started, err error) {
	s := tree.Begin()
	defer s.End(&err)
	m := s.ReadMemo()
	fresh := m.Task == 0
	if !fresh && !m.IsFor(t) {
		return started, record.Conflict.Errorf("%s is the worktree of another task", tree.Root())
	}
	_, head := s.Head()
	if t.Frozen() && !fresh { // its files stay as they were handed off
		return worktree.Started{Inherits: m.Inherits, Before: head, Files: head}, nil
	}
	if err := tree.CheckSettled(); err != nil {
		return started, err
	}
	if fresh {
		if err := adopt(s, t, next, was); err != nil {
			return started, err
		}
	}
	var last history.Change
	if fresh && t.Work != nil {
		last, err = w.requireChange(s, t, t.Work)
		if err != nil {
			started.Elsewhere = append(started.Elsewhere, t.ID)
		}
		started.Restored = err == nil
	}
	if t.Frozen() && started.Restored {
		next.Start = cmp.Or(t.Work.Fork, last.Base)
		next.Base = last.Base
		next.Inherits = t.Work.Inherits
	} else {
		// The branch keeps what it has taken from an upstream that is further on.
		next.Start = s.Join(next.Start, s.MergeBase(head, s.Tips(next.Trunk)...))
		if err := w.inherit(s, t, &next, &started); err != nil {
			return started, err
		}
	}
	started.Inherits = next.Inherits
	return started, w.moveOnto(s, t, next, last, &started)
}

// adopt marks a new tree as a task's own. It records the base that the branch had in an earlier tree, or else
// the trunk's tip.
func adopt(s *checkout.Session, t *record.Task, next, was checkout.Anchor) error {
	if was.Base == "" {
		was = checkout.Anchor{Trunk: next.Trunk, Start: next.Start, Base: next.Start}
	}
	_, err := s.UpdateMemo(func(m *checkout.Memo) {
		m.Task = t.ID
		m.TaskUID = t.UID
		m.Anchor = was
	})
	return err
}

// inherit sets next.Base to next.Start plus the changes of the task's dependencies that next.Start lacks.
// Tasks whose changes this clone does not have are added to started.Elsewhere.
func (w *Workspace) inherit(s *checkout.Session, t *record.Task, next *checkout.Anchor, started *worktree.Started) error {
	upstream, head, err := readAtHead(w, s, func(v *workflow.View) ([]*record.Task, error) {
		if w.Side == nil {
			return judge.Upstream(v, t.ID)
		}
		neighbours, err := schedule.BuildsOn(v, t) // no person is there to order the tasks that share files
		if err != nil {
			return nil, err
		}
		return judge.Upstream(v, t.ID, neighbours...)
	})
	if err != nil {
		return err
	}
	if err := checkWork(upstream); err != nil {
		return err
	}
	if w.Side != nil { // one of them may have landed since the branch was read
		next.Start = s.Join(next.Start, head.Start)
	}
	trunk := history.Of(s, next.Trunk, next.Start)
	changes, _ := trunk.Lacks(append(upstream, t))
	changes = slices.DeleteFunc(changes, func(h history.HandOff) bool {
		return h.Work == t.Work || history.HasFiles(s, next.Start, h.Work)
	})
	w.fetchMissing(s, changes)
	changes = slices.DeleteFunc(changes, func(h history.HandOff) bool {
		_, found := history.Open(s, h.Task, h.Work)
		if !found {
			started.Elsewhere = append(started.Elsewhere, h.Task.ID)
		}
		return !found
	})
	tree, err := w.applyChanges(s, next.Start, changes)
	if err != nil {
		return err
	}
	for _, h := range changes {
		if h.Task != t && !slices.Contains(next.Inherits, h.Task.ID) {
			next.Inherits = append(next.Inherits, h.Task.ID)
		}
	}
	for _, h := range trunk.Behind(upstream) {
		if !slices.Contains(changes, h) && !history.Holds(s, tree, h) {
			started.Elsewhere = append(started.Elsewhere, h.Task.ID)
		}
	}
	started.Elsewhere = slices.Compact(slices.Sorted(slices.Values(started.Elsewhere)))
	next.Base = s.Extend(next.Start, tree, inheritMessage)
	return s.Err()
}

// moveOnto moves a tree's commits and uncommitted edits from their old base to a new one. If last is set, it
// also restores that change, which is how a new tree gets the work that its task handed off before.
func (w *Workspace) moveOnto(
	s *checkout.Session, t *record.Task, next checkout.Anchor, last history.Change, started *worktree.Started,
) error {
	d, err := w.draftIn(s, t)
	if err != nil {
		return err
	}
	// Only what landed from here is part of the old base: any other hand-off is still to be carried along.
	landed := d.chain.changes(s, d.base).Where(func(c record.FileDelta) bool { return d.chain[c.Path].by.Landed() })
	was := s.Overlay(d.base.commit, landed)
	mine := d.files.Tree
	files, conflicts := s.Merge(was, mine, next.Base)
	if last.Commit != "" {
		since := last.Base
		if committed := s.Existing(t.Work.Head); s.Reaches(d.files.Head, committed) && !s.Reaches(last.Base, committed) {
			since = committed // the branch has that part of it
		}
		var more []string
		files, more = s.Merge(since, files, last.Commit)
		conflicts = append(conflicts, more...)
		was = since
		mine = last.Commit
	}
	incoming := s.Diff(d.files.Tree, files)
	if blocked := inTheWay(s, d.files, incoming); len(blocked) > 0 {
		return refuse(blocked, "files of %s that no change holds are where newer work goes", s.Root()).
			WithHint("move them away")
	}
	head := headOnNewBase(d, landed, next.Base)
	s.Rewrite(d.files, incoming)
	if head != d.files.Head {
		s.Git("update-ref", "-m", "stint: start task", "HEAD", head, d.files.Head)
		s.Follow(s.Diff(d.files.Head, head).Paths())
	}
	// A conflict that no marker shows, as in a binary or a deleted file, must not pass for resolved.
	marked := record.NewPaths(s.ConflictMarkers(incoming.Under(record.NewPaths(conflicts...)))...)
	s.MarkUnmerged(slices.DeleteFunc(slices.Clone(conflicts), marked.Cover), was, mine, next.Base)
	if s.Err() != nil {
		return s.Err()
	}
	started.Conflicts = record.NewPaths(append(conflicts, d.files.Unmerged...)...)
	started.Before = d.files.Tree
	started.Files = files
	_, err = s.UpdateMemo(func(m *checkout.Memo) {
		m.Task = t.ID
		m.TaskUID = t.UID
		m.Anchor = next
	})
	return err
}

// headOnNewBase returns the commit that a task's branch should point at once its base has moved. That is the
// new base, or a merge with it if the branch has commits of its own.
func headOnNewBase(d *draft, landed checkout.Changes, base string) string {
	head := d.files.Head
	if head == d.base.commit || head == d.base.fork {
		return base
	}
	// Landed work that the branch has committed is part of what it started from.
	committed := landed.Outside(d.Diff(head, d.files.Tree).Set())
	tree, collided := d.Merge(d.Overlay(d.base.commit, committed), head, base)
	tree = d.TakeFrom(base, tree, collided) // the markers belong in the files, not in a commit
	if tree == d.TreeOf(head) && d.Reaches(head, base) {
		return head
	}
	return d.Commit(tree, "Take up newer work", head, base)
}

// inTheWay lists the new files among some changes that would replace something that git does not track.
func inTheWay(s *checkout.Session, files checkout.Files, incoming checkout.Changes) []string {
	removed := incoming.Where(func(c record.FileDelta) bool { return c.New == "" }).Set()
	return incoming.Where(func(c record.FileDelta) bool {
		return c.Old == "" && !checkout.IsSubmodule(c.New) && s.Occupied(s.SpellingIn(files.Tree, c.Path), removed)
	}).Paths()
}
