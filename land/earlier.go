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
	d.spent = slices.Clone(m.Handed)
	if len(shares) == 0 {
		return
	}
	d.listing = s.list(d.files)
	s.rebase(shares, d)
	// Where this task has changed a file before, later tasks built on it, not it on them.
	own := cmp.Or(t.Work, &workflow.Work{})
	ownFiles := changes(own.Changes).set()
	var earlier changes
	for _, sh := range slices.Backward(shares) {
		if sh.landed == "" || len(sh.changes) > 0 {
			d.spent = slices.DeleteFunc(d.spent, func(id workflow.TaskID) bool { return id == sh.task })
		}
		left := sh.changes.where(func(c workflow.FileDelta) bool { return d.owners[c.Path] == 0 })
		if sh.landed == "" && !slices.Contains(own.Inherits, sh.task) {
			left = left.outside(ownFiles)
		}
		kept := s.kept(left, sh, t, d, m)
		if sh.task == t.ID {
			intact := versions{}
			intact.add(kept)
			d.lacking = workflow.NewPaths(append(d.lacking, intact.lacks(left).paths()...)...)
		}
		for _, change := range kept {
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
	shares = slices.DeleteFunc(shares, func(sh share) bool {
		return sh.work.Origin != m.Token && sh.task != m.Task // a task's branch outlives its tree
	})
	slices.SortStableFunc(shares, func(a, b share) int { return a.work.At.Compare(b.work.At) })
	return shares
}

// rebase brings the shares up to date with what the draft's base has got since they were made.
func (s *session) rebase(shares []share, d *draft) {
	base := s.list(d.base)
	for i := range shares {
		sh := &shares[i]
		if sh.work.Fork != d.fork {
			// A file that is as in the base is nobody's change.
			sh.changes = sh.changes.where(func(c workflow.FileDelta) bool {
				return base[c.Path] == c.Old || base[c.Path] != c.New && base[c.Path] != d.listing[c.Path]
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

// kept returns the changes of a share that t starts from. What a reset, a stash or a switch
// of branch has taken out of the files must not count, or t would seem to undo it.
func (s *session) kept(c changes, sh share, t *workflow.Task, d *draft, m memo) changes {
	doubtful := c.differingFrom(d.listing)
	if len(doubtful) == 0 {
		return c
	}
	switched := m.Branches[sh.task] != s.branch()
	wasReset := !switched && (sh.work.At.Before(m.Calm) || m.Resets != nil && *m.Resets != s.resets()) && !s.outlived(c, d)
	if sh.landed != "" {
		doubtful = s.neverCommitted(doubtful, d)
	}
	if !switched && !wasReset && (sh.landed == "" || !s.allRestored(c, d)) { // to link a file by name is to mean what was done to it
		linked := t.Files()
		doubtful = doubtful.where(func(c workflow.FileDelta) bool { return d.listing[c.Path] != c.Old || !slices.Contains(linked, c.Path) })
	}
	// A reset spares a new file.
	exposed := func(c workflow.FileDelta) bool { return switched || wasReset && c.Old != "" }
	return append(c.outside(doubtful.set()), s.surviving(doubtful, d, exposed)...)
}

// outlived reports whether some changes have come through a reset. The reflog shows a hard one just like
// an unstaging, or a stash that was popped, but only after those are the files nearer to the changes than to HEAD.
func (s *session) outlived(c changes, d *draft) bool {
	head := s.treeOf(d.head)
	committed := s.list(head, c.paths()...)
	if c = c.differingFrom(committed).from(committed); len(c.ofOldFiles()) == 0 { // git removes new files all at once
		return slices.ContainsFunc(c, func(c workflow.FileDelta) bool { return d.listing[c.Path] != "" })
	}
	c = s.available(c.ofOldFiles())
	distance := func(tree string) (lines int) {
		for _, change := range s.measure(tree, d.files).under(c.set()) {
			lines += max(change.Added+change.Deleted, 1)
		}
		return lines
	}
	return len(c) > 0 && distance(s.overlay(d.files, c)) <= distance(head)
}

// allRestored reports whether changes to several files have all gone, as by "git restore .", which no reflog shows.
func (s *session) allRestored(c changes, d *draft) bool {
	c = c.ofOldFiles()
	return len(c) > 1 && len(s.gone(d.files, c)) == len(c)
}

// neverCommitted drops the changes that the branch has had. Discarding
// edits does not touch those, so whoever undid them meant to.
func (s *session) neverCommitted(c changes, d *draft) changes {
	for _, r := range append(s.log([]string{d.head}, d.fork), revision{id: s.treeOf(d.head)}) {
		if len(c) > 0 {
			c = c.differingFrom(s.list(r.id, c.paths()...))
		}
	}
	return c
}

// surviving cuts down to what HEAD has of them the changes that seem to have been discarded: the files
// have no more of them than that, or have other lines in their place and git has had the occasion.
func (s *session) surviving(c changes, d *draft, exposed func(workflow.FileDelta) bool) (left changes) {
	inFiles := s.remains(d.files, c)
	if c = c.outside(c.absentFrom(inFiles).set()); len(c) == 0 {
		return nil
	}
	if all := c.from(s.list(d.base, c.paths()...)); !slices.Equal(all, c) { // with the earlier changes that they were made on
		c, inFiles = all, s.remains(d.files, all)
	}
	inHead := s.remains(s.treeOf(d.head), c)
	for _, change := range c {
		entry, found := inFiles[change.Path]
		if committed, known := inHead[change.Path]; known && (found && entry == committed || !found && exposed(change)) {
			change.New = committed
		}
		if change.New != change.Old {
			left = append(left, change)
		}
	}
	return left
}
