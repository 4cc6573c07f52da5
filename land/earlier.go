package land

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/workflow"
)

// A share is one task's work.
type share struct {
	task workflow.TaskID
	work *workflow.Work
	// landed is the commit that holds it, if one does.
	landed string
}

// addEarlier finds what tasks that were done in this tree before have left in
// it, so that the next task is not taken for its author.
func (s *session) addEarlier(d *draft, t *workflow.Task, m memo, lookup Lookup) {
	// Where this task has changed a file before, later tasks built on it, not it on them.
	own := cmp.Or(t.Work, &workflow.Work{})
	ownFiles := changes(own.Changes).set()
	d.spent = slices.Clone(m.Handed)
	for _, share := range s.handedOff(m, t.ID, lookup) {
		left := s.leftBy(share, d, t, m)
		if share.landed == "" && !slices.Contains(own.Inherits, share.task) {
			left = left.outside(ownFiles)
		}
		for _, change := range left {
			d.owners[change.Path] = share.task
		}
		if d.base = s.overlay(d.base, left); share.landed == "" || len(left) > 0 {
			d.spent = slices.DeleteFunc(d.spent, func(id workflow.TaskID) bool { return id == share.task })
		}
	}
}

// handedOff lists the work that came from this tree, oldest first, without the
// unlanded work of one task.
func (s *session) handedOff(m memo, but workflow.TaskID, lookup Lookup) (shares []share) {
	for _, id := range m.Handed {
		t, err := lookup(id)
		if s.fail(err); t == nil {
			continue
		}
		for _, link := range t.Landings() {
			shares = append(shares, share{id, link.Landed, link.Value})
		}
		if t.Work != nil && id != but && t.Status != workflow.Abandoned {
			shares = append(shares, share{id, t.Work, ""})
		}
	}
	shares = slices.DeleteFunc(shares, func(sh share) bool { return sh.work.Origin != m.Token })
	slices.SortStableFunc(shares, func(a, b share) int { return a.work.At.Compare(b.work.At) })
	return shares
}

// leftBy lists the changes of a share that the files still have. One that went
// with a reset or a switch of branch must not count, or t would seem to undo it.
func (s *session) leftBy(sh share, d *draft, t *workflow.Task, m memo) changes {
	c := changes(sh.work.Changes)
	if sh.work.Fork != d.fork { // what has been committed since is in the base already
		base := s.list(d.base, c.paths()...)
		c = c.where(func(change workflow.FileDelta) bool { return base[change.Path] == change.Old })
		if len(c) > 0 && s.reaches(d.fork, s.resolve(sh.landed)) { // so it may have been reverted
			c = c.under(s.diff(s.treeOf(d.start), d.base).set())
		}
	}
	if c = s.available(c); len(c) == 0 || sh.task == t.ID && sh.work.Fork == d.fork {
		return c
	}
	gone, overwritten := s.traces(d.files, c)
	if len(overwritten) > 0 && d.head != "" && m.Branches[sh.task] != s.branch() {
		committed, _ := s.traces(d.head, overwritten)
		gone = append(gone, committed...)
	}
	// To link a file that is back as it was is to undo that change on purpose.
	files, linked := s.list(d.files, gone.paths()...), t.Files()
	gone = gone.where(func(change workflow.FileDelta) bool {
		return files[change.Path] != change.Old || !slices.Contains(linked, change.Path)
	})
	return c.outside(gone.set())
}

// traces looks for some changes in a tree, by undoing them. It lists those of
// which nothing is there, and those whose lines are neither as before nor as after.
func (s *session) traces(tree string, c changes) (gone, overwritten changes) {
	files := s.list(tree, c.paths()...)
	c = c.where(func(change workflow.FileDelta) bool { return files[change.Path] != change.New })
	if c = s.available(s.available(c).reversed()).reversed(); len(c) == 0 {
		return nil, nil
	}
	undone, collided := s.merge(s.overlay(tree, c), tree, s.overlay(tree, c.reversed()))
	overwritten = c.under(workflow.NewPaths(collided...))
	return c.outside(overwritten.set()).outside(s.diff(s.treeOf(tree), undone).set()), overwritten
}

// branch returns the ref that HEAD names, or "" if it is detached.
func (s *session) branch() string {
	ref, _ := s.ask(s.run, "symbolic-ref", "--quiet", "HEAD")
	return ref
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
