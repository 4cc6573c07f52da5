package land

import (
	"cmp"
	"slices"

	"github.com/stint/stint/workflow"
)

// A share is one task's work.
type share struct {
	task workflow.TaskID
	work *workflow.Work
	// landed is the commit that holds it, if one does.
	landed string
	// changes are those of work that may bear on a draft.
	changes changes
}

// addEarlier finds what tasks that were done in this tree before have left in
// it, so that the next task is not taken for its author. Work that is still as it
// was handed off costs no process of its own, since there may be hundreds of tasks.
func (s *session) addEarlier(d *draft, t *workflow.Task, m memo, lookup Lookup) {
	shares := s.handedOff(m, t.ID, lookup)
	if d.spent = slices.Clone(m.Handed); len(shares) == 0 {
		return
	}
	s.rebase(shares, d)
	// Where this task has changed a file before, later tasks built on it, not it on them.
	own := cmp.Or(t.Work, &workflow.Work{})
	ownFiles, files := changes(own.Changes).set(), s.list(d.files)
	var earlier changes
	for _, sh := range slices.Backward(shares) {
		if sh.landed == "" || len(sh.changes) > 0 {
			d.spent = slices.DeleteFunc(d.spent, func(id workflow.TaskID) bool { return id == sh.task })
		}
		left := sh.changes.where(func(c workflow.FileDelta) bool { return d.owners[c.Path] == 0 })
		if sh.landed == "" && !slices.Contains(own.Inherits, sh.task) {
			left = left.outside(ownFiles)
		}
		edited := left.differingFrom(files)
		if sh.landed != "" {
			edited = s.neverCommitted(edited, d)
		} else { // to link a file by name is to mean what was done to it
			edited = edited.where(func(c workflow.FileDelta) bool { return files[c.Path] != c.Old || !slices.Contains(t.Files(), c.Path) })
		}
		gone := s.gone(edited, sh, d, m)
		if sh.task == t.ID {
			d.lacking = workflow.NewPaths(append(d.lacking, gone...)...)
		}
		for _, change := range left.outside(gone) {
			earlier, d.owners[change.Path] = append(earlier, change), sh.task
		}
	}
	d.base = s.overlay(d.base, s.available(earlier))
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
			shares = append(shares, share{id, link.Landed, link.Value, link.Landed.Changes})
		}
		if t.Work != nil && id != but && t.Status != workflow.Abandoned {
			shares = append(shares, share{id, t.Work, "", t.Work.Changes})
		}
	}
	shares = slices.DeleteFunc(shares, func(sh share) bool { return sh.work.Origin != m.Token })
	slices.SortStableFunc(shares, func(a, b share) int { return a.work.At.Compare(b.work.At) })
	return shares
}

// rebase brings the shares up to date with what the draft's base has got since they were made.
func (s *session) rebase(shares []share, d *draft) {
	base, files := s.list(d.base), s.list(d.files)
	for i := range shares {
		sh := &shares[i]
		if sh.work.Fork != d.fork {
			// A file that is as in the base is nobody's change.
			sh.changes = sh.changes.where(func(c workflow.FileDelta) bool {
				return base[c.Path] == c.Old || base[c.Path] != c.New && base[c.Path] != files[c.Path]
			})
			if len(sh.changes) > 0 && s.reaches(d.fork, s.resolve(sh.landed)) { // so it may have been reverted
				sh.changes = sh.changes.under(s.diff(s.treeOf(d.start), d.base).set())
			}
			sh.changes = s.onto(base, sh.changes)
		}
		for _, change := range sh.changes {
			base[change.Path] = change.New
		}
	}
}

// onto returns some changes as they would be made to other versions of their files. Those that collide are dropped.
func (s *session) onto(base listing, c changes) changes {
	moved := c.where(func(c workflow.FileDelta) bool { return base[c.Path] != c.Old })
	c = c.outside(moved.set())
	if moved = s.whole(moved); len(moved) == 0 {
		return c
	}
	ours := s.overlay(s.treeOf(""), moved.from(base).reversed())
	return append(c, s.diff(ours, s.apply(s.overlay(ours, moved.reversed()), ours, s.overlay(ours, moved)))...)
}

// neverCommitted drops the changes that the branch has had. Git's commands
// that discard edits do not touch those, so whoever undid them meant to.
func (s *session) neverCommitted(c changes, d *draft) changes {
	if len(c) == 0 || d.head == "" {
		return c
	}
	for _, r := range append(s.log([]string{d.head}, d.fork), revision{id: d.head}) {
		if c = c.differingFrom(s.list(r.id, c.paths()...)); len(c) == 0 {
			break
		}
	}
	return c
}

// gone lists the files that some changes of a share have left, as with a reset
// or a switch of branch. They must not count, or the task would seem to undo them.
func (s *session) gone(c changes, sh share, d *draft, m memo) workflow.Paths {
	if len(c) == 0 {
		return nil
	}
	gone, overwritten := s.traces(d.files, c)
	if len(overwritten) == 0 {
		return gone.set()
	}
	// They may have gone together with the earlier changes that they were made on.
	goneToo, overwritten := s.traces(d.files, overwritten.from(s.list(d.base, overwritten.paths()...)))
	// Other lines in their place are a rework of them, unless git has had occasion to discard them first.
	if m.Branches[sh.task] == s.branch() {
		wasReset := sh.work.At.Before(m.Calm) || s.resets() != m.Resets
		overwritten = overwritten.where(func(c workflow.FileDelta) bool { return wasReset && c.Old != "" })
	}
	discarded, _ := s.traces(s.treeOf(d.head), overwritten)
	return slices.Concat(gone, goneToo, discarded).set()
}
