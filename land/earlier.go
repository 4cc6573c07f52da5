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
	s.dropCommitted(shares, d)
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
		if sh.task != t.ID || sh.work.Fork != d.fork { // a rework may undo what it landed
			left = left.outside(s.gone(left, files, d, t, m.Branches[sh.task]).set())
		}
		for _, change := range left {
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

// dropCommitted takes from the shares what the draft's base has got since they were made.
func (s *session) dropCommitted(shares []share, d *draft) {
	base := s.list(d.base)
	for i := range shares {
		sh := &shares[i]
		if sh.work.Fork != d.fork {
			sh.changes = sh.changes.where(func(c workflow.FileDelta) bool { return base[c.Path] == c.Old })
			if len(sh.changes) > 0 && s.reaches(d.fork, s.resolve(sh.landed)) { // so it may have been reverted
				sh.changes = sh.changes.under(s.diff(s.treeOf(d.start), d.base).set())
			}
		}
		for _, change := range sh.changes {
			base[change.Path] = change.New
		}
	}
}

// gone lists the changes, made on a branch, that have left the files with a reset
// or a switch of branch. They must not count, or t would seem to undo them.
func (s *session) gone(c changes, files listing, d *draft, t *workflow.Task, branch string) changes {
	linked := t.Files()
	c = c.where(func(change workflow.FileDelta) bool {
		undoneOnPurpose := files[change.Path] == change.Old && slices.Contains(linked, change.Path)
		return files[change.Path] != change.New && !undoneOnPurpose
	})
	gone, overwritten := s.traces(d.files, c)
	if len(overwritten) > 0 && d.head != "" && branch != s.branch() {
		uncommitted, _ := s.traces(d.head, overwritten)
		gone = append(gone, uncommitted...)
	}
	return gone
}

// traces looks for some changes in a tree, by undoing them. It lists those of
// which nothing is there, and those whose lines are neither as before nor as after.
func (s *session) traces(tree string, c changes) (gone, overwritten changes) {
	if len(c) == 0 {
		return nil, nil
	}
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
